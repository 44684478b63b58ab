"""The Celery app.

The database holds all work that is due, and the sweep enqueues whatever nobody is doing. So the
broker is only a doorbell: a task that is lost is late, and nothing worse.
"""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from celery import Celery, Task
from django.conf import settings
from django.db import close_old_connections, transaction
from kombu.exceptions import OperationalError

from chat.runtime.background import Backoff

logger = logging.getLogger(__name__)

# The threads that a worker gives to each queue.
QUEUES = {"quick": 4, "summaries": 8, "files": 2, "imports": 1}
# Any other task is quick.
ROUTES = {
    "chat.compaction.summary_jobs.write_pieces": "summaries",
    "chat.compaction.warming.warm_cache": "summaries",
    "chat.replies.titles.name_chat": "summaries",
    "chat.actions.reading.read_file": "files",
    "chat.recall.indexing.index_chat": "files",
    "chat.recall.indexing.embed_chat": "imports",
    "chat.transfer.jobs.run_import": "imports",
}

_threads = {queue: ThreadPoolExecutor(size, queue) for queue, size in QUEUES.items()}


class DatabaseTask(Task):  # type: ignore[type-arg]
    def __call__(self, *args: Any, **kwargs: Any) -> None:
        """Run the task: in a worker on its queue's own threads, so that no queue blocks another."""
        if self.request.called_directly or self.request.is_eager:
            self.run(*args, **kwargs)
        else:
            _threads[ROUTES.get(self.name, "quick")].submit(self._work, *args, **kwargs)

    def _work(self, *args: Any, **kwargs: Any) -> None:
        try:
            self.run(*args, **kwargs)
        except Exception:
            logger.exception("Task %s failed.", self.name)
        finally:
            close_old_connections()

    def delay_on_commit(self, *args: Any, **kwargs: Any) -> None:
        transaction.on_commit(partial(self._enqueue, *args, **kwargs))

    def _enqueue(self, *args: Any, **kwargs: Any) -> None:
        backoff, work = Backoff.current.get(), (self.name, args)
        try:
            if not backoff or backoff.is_due(work):
                self.delay(*args, **kwargs)
        except OperationalError:
            if backoff:
                backoff.reset(work)
            logger.warning("Redis is out of reach; %s waits for the sweep.", self.name)


# Celery's Django fix-up would put the current folder on sys.path, and run the checks at each start.
app = Celery("longthread", task_cls=DatabaseTask, fixups=[], include=["chat.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options=(
        {"socket_connect_timeout": 1, "max_retries": 0}
        if settings.SCALED
        else {"polling_interval": 0.02}
    ),
    broker_connection_max_retries=None,
    # Commands do their own work. The server and the worker turn this off.
    task_always_eager=True,
    task_eager_propagates=True,
    task_default_queue="quick",
    task_routes={task: {"queue": queue} for task, queue in ROUTES.items()},
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    # Any limit would be shared by the queues, so that one could fill it.
    worker_prefetch_multiplier=0,
)
