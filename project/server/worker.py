"""The Celery worker, which runs in a thread of the web process or as `longthread worker`."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Thread
from typing import Any

from celery.concurrency.base import BasePool, apply_target

from project.celery import QUEUES, app


class PoolPerQueue(BasePool):
    """Each queue has threads of its own, so that an import cannot hold up a summary."""

    body_can_be_buffer = True
    signal_safe = False

    def on_start(self) -> None:
        self.threads = {queue: ThreadPoolExecutor(size, queue) for queue, size in QUEUES.items()}

    def on_apply(  # type: ignore[override]
        self,
        target: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        callback: Callable[..., Any],
        accept_callback: Callable[..., Any],
        **options: Any,
    ) -> Future[Any]:
        _name, _id, request, *_ = args
        threads = self.threads[request["delivery_info"]["routing_key"]]
        return threads.submit(apply_target, target, args, kwargs, callback, accept_callback)


def start(queues: Iterable[str] = QUEUES) -> Thread:
    thread = Thread(target=_work, args=[queues], name="worker", daemon=True)
    thread.start()
    return thread


def _work(queues: Iterable[str]) -> None:
    worker = app.WorkController(
        pool_cls=PoolPerQueue,
        queues=list(queues),
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
