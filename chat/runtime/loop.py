"""The process's one event loop, on which replies, model clients and the channel layer live.

A web process lends its own. Commands and workers get one in a thread.
"""

import asyncio
import contextvars
import logging
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")

logger = logging.getLogger(__name__)

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_unfinished: set[Future[Any]] = set()  # asyncio itself holds tasks only weakly


def adopt() -> None:
    global _loop
    _loop = asyncio.get_running_loop()


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Schedule `coroutine` from any thread, free of the request that asked for it."""
    return contextvars.Context().run(asyncio.run_coroutine_threadsafe, coroutine, _current())


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    return submit(coroutine).result()


def spawn(coroutine: Coroutine[Any, Any, None]) -> Future[None]:
    """Like `submit`, for work that nobody waits for."""
    future = submit(coroutine)
    _unfinished.add(future)
    future.add_done_callback(_report)
    return future


def settle(seconds: float) -> None:
    """Before the process ends, give what was spawned a moment to finish. Not from the loop."""
    wait(_unfinished.copy(), seconds)


def _report(future: Future[None]) -> None:
    _unfinished.discard(future)
    if not future.cancelled() and (error := future.exception()):
        logger.error("Background work failed", exc_info=error)


def _current() -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if _loop is None or _loop.is_closed():
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="event-loop", daemon=True).start()
        return _loop
