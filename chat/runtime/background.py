"""Declaring Celery tasks, and how often the sweep enqueues the same one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, Protocol, cast

from celery import shared_task
from celery.app.task import Context

P = ParamSpec("P")

MOST_SWEEPS_BETWEEN_TRIES = 128


class Task(Protocol[P]):
    request: Context

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None: ...

    def delay_on_commit(self, *args: P.args, **kwargs: P.kwargs) -> None: ...


def task(function: Callable[P, None]) -> Task[P]:
    """Celery's `shared_task`, typed with the method that its stubs lack."""
    return cast(Task[P], shared_task(function))


class Backoff:
    """Doubles the wait before enqueueing work that sweep after sweep finds untouched.

    Its task is then waiting already, for a worker that is down or busy.
    """

    current: "ContextVar[Backoff | None]" = ContextVar("backoff", default=None)

    def __init__(self) -> None:
        self.before: Counter[Hashable] = Counter()
        self.found: Counter[Hashable] = Counter()  # in how many sweeps in a row

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        self.before, self.found = self.found, Counter()
        token = self.current.set(self)
        try:
            yield
        finally:
            self.current.reset(token)

    def is_due(self, work: Hashable) -> bool:
        sweeps = self.found[work] = self.before[work] + 1
        return sweeps.bit_count() == 1 or sweeps % MOST_SWEEPS_BETWEEN_TRIES == 0

    def reset(self, work: Hashable) -> None:
        del self.found[work]
