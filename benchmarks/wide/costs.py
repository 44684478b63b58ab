import time
from dataclasses import dataclass

from django.db import connection


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    queries: int

    def __str__(self):
        shown = f"{1000 * self.seconds:,.{int(self.seconds < 0.01)}f} ms"
        return f"{shown} ({self.queries})" if self.queries else shown


def once(action):
    queries = []

    def counted(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(counted):
        started = time.perf_counter()
        action()
        return Cost(time.perf_counter() - started, len(queries))


def middle(costs):
    return sorted(costs)[len(costs) // 2]


def repeated(action):
    return middle([once(action) for _ in range(5)])
