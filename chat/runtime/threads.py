"""Blocking work from the event loop, a piece at a time and the most urgent first.

Threads share one interpreter. Fifty turns side by side would all end late, and take longer
in all than they do one after another.
"""

import asyncio
import heapq
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from itertools import count
from typing import TypeVar
from weakref import WeakKeyDictionary

from channels.db import DatabaseSyncToAsync
from django.conf import settings

T = TypeVar("T")

# Work that takes longer is slow or blocked, and the next piece starts beside it.
TURN_SECONDS = 0.02
# While one piece waits for a database server, another can run.
AT_ONCE = 4 if settings.DATABASE_URL else 1


class Urgency(float, Enum):
    """For how many seconds more urgent work may overtake it."""

    FIRST_WORD = 0.0  # what stands between a stored question and the start of its reply
    ORDINARY = 0.5
    SURROUNDINGS = 1.5  # the meter, the panel and the list


class Queue:
    def __init__(self) -> None:
        self.waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self.running: set[asyncio.Future[None]] = set()
        self.arrivals = count()

    def join(self, urgency: Urgency) -> asyncio.Future[None]:
        """The ticket is done when its turn has come."""
        ticket = asyncio.get_running_loop().create_future()
        heapq.heappush(self.waiting, (time.monotonic() + urgency, next(self.arrivals), ticket))
        self._call_next()
        return ticket

    def leave(self, ticket: asyncio.Future[None]) -> None:
        self.running.discard(ticket)
        self._call_next()

    def _call_next(self) -> None:
        while self.waiting and len(self.running) < AT_ONCE:
            *_, ticket = heapq.heappop(self.waiting)
            if not ticket.cancelled():
                self.running.add(ticket)
                ticket.set_result(None)
                ticket.get_loop().call_later(TURN_SECONDS, self.leave, ticket)


_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, Queue] = WeakKeyDictionary()


async def in_turn(threads: ThreadPoolExecutor, urgency: Urgency, work: Callable[[], T]) -> T:
    queue = _queues.setdefault(asyncio.get_running_loop(), Queue())
    ticket = queue.join(urgency)
    try:
        await ticket
        return await at_once(threads, work)
    finally:
        queue.leave(ticket)


async def at_once(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    """Not on Channels' one shared thread, where all else would queue behind."""
    result: T = await DatabaseSyncToAsync(work, thread_sensitive=False, executor=threads)()
    return result
