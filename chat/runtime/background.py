"""Celery's `shared_task`, typed with the method that its stubs lack."""

from collections.abc import Callable
from typing import ParamSpec, Protocol, cast

from celery import shared_task
from celery.app.task import Context

P = ParamSpec("P")


class Task(Protocol[P]):
    request: Context

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None: ...

    def delay_on_commit(self, *args: P.args, **kwargs: P.kwargs) -> None: ...


def task(function: Callable[P, None]) -> Task[P]:
    return cast(Task[P], shared_task(function))
