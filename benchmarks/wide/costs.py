import time
from dataclasses import dataclass

from django.db import connection


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    processor: float
    queries: int

    def __str__(self):
        return f"{1000 * self.seconds:,.0f} ({1000 * self.processor:,.0f}), {self.queries}"


def once(action):
    queries = []

    def counted(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(counted):
        clock, processor = time.perf_counter(), time.thread_time()
        action()
        return Cost(time.perf_counter() - clock, time.thread_time() - processor, len(queries))


def repeated(action):
    """The median of five."""
    return sorted(once(action) for _ in range(5))[2]
