"""The one way from the event loop to the database: a pool of threads behind a priority queue.

Threads share the GIL. Fifty jobs side by side would all end late, and take longer in all than
they do one after another.
"""

import asyncio
import heapq
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from itertools import count
from typing import TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

from channels.db import DatabaseSyncToAsync
from django.conf import settings
from django.db import OperationalError

T = TypeVar("T")
Args = TypeVarTuple("Args")

THREADS = 32
# While one job waits for a database server, another can run.
AT_ONCE = 4 if settings.DATABASE_URL else 1
# A job that takes longer is slow or blocked, and the next starts beside it.
SLOW_SECONDS = 0.02
RETRY_SECONDS = 1
LONGEST_OUTAGE_SECONDS = 600

logger = logging.getLogger(__name__)


class Priority(float, Enum):
    """For how many seconds a job of the highest priority may overtake it."""

    LEASE = float("-inf")  # Nothing overtakes it, or a lease could run out in the queue.
    FIRST_WORD = 0.0  # what stands between a stored question and the start of its reply
    ORDINARY = 0.5
    SURROUNDINGS = 1.5  # the meter, the panel and the list


async def in_database(
    job: Callable[[*Args], T], *args: *Args, priority: Priority = Priority.ORDINARY
) -> T:
    """Run `job` in a thread, and retry it while the database is away or full.

    A job must therefore be safe to run again after an `OperationalError`, as a transaction is.
    """
    queue = _queue()
    in_thread = DatabaseSyncToAsync(lambda: job(*args), thread_sensitive=False, executor=_threads)
    deadline = None
    while True:
        ticket = queue.join(priority)
        queue.backlog += 1
        try:
            await ticket
            result: T = await in_thread()
            return result
        except OperationalError as error:
            if deadline is None:
                deadline = time.monotonic() + LONGEST_OUTAGE_SECONDS
                logger.warning("Waiting for the database: %s", str(error).partition("\n")[0])
            if time.monotonic() >= deadline:
                raise
        finally:
            queue.backlog -= 1
            queue.leave(ticket)
        await asyncio.sleep(RETRY_SECONDS)


def backlog() -> int:
    """The number of jobs that are queued or running."""
    return _queue().backlog


class Queue:
    def __init__(self) -> None:
        self.waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self.running: set[asyncio.Future[None]] = set()
        self.arrivals = count()
        self.backlog = 0

    def join(self, priority: Priority) -> asyncio.Future[None]:
        """Return a ticket, which is done when its job may start."""
        ticket = asyncio.get_running_loop().create_future()
        heapq.heappush(self.waiting, (time.monotonic() + priority, next(self.arrivals), ticket))
        self._start_next()
        return ticket

    def leave(self, ticket: asyncio.Future[None]) -> None:
        self.running.discard(ticket)
        self._start_next()

    def _start_next(self) -> None:
        while self.waiting and len(self.running) < AT_ONCE:
            *_, ticket = heapq.heappop(self.waiting)
            if not ticket.cancelled():
                self.running.add(ticket)
                ticket.set_result(None)
                ticket.get_loop().call_later(SLOW_SECONDS, self.leave, ticket)


_threads = ThreadPoolExecutor(THREADS, "database")
_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, Queue] = WeakKeyDictionary()


def _queue() -> Queue:
    return _queues.setdefault(asyncio.get_running_loop(), Queue())
