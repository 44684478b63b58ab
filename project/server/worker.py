"""The Celery worker, which runs in a thread of the web process or as `longthread worker`."""

from collections.abc import Iterable
from threading import Thread

from project.celery import QUEUES, app


def start(queues: Iterable[str] = QUEUES) -> Thread:
    thread = Thread(target=_work, args=[queues], name="worker", daemon=True)
    thread.start()
    return thread


def _work(queues: Iterable[str]) -> None:
    worker = app.WorkController(
        pool_cls="solo",  # Each task hands itself to the threads of its queue.
        queues=list(queues),
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
