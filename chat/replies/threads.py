"""The threads on which replies use the database."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import OperationalError

from chat.runtime.threads import Urgency, at_once, in_turn

P = ParamSpec("P")
T = TypeVar("T")

RETRY_SECONDS = 1
LONGEST_OUTAGE_SECONDS = 600

logger = logging.getLogger(__name__)

_working = ThreadPoolExecutor(4, "reply")
_saving = ThreadPoolExecutor(1, "reply-saving")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _patiently(Urgency.ORDINARY, partial(work, *args, **kwargs))


async def urgently(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _patiently(Urgency.FIRST_WORD, partial(work, *args, **kwargs))


async def _patiently(urgency: Urgency, work: Callable[[], T]) -> T:
    """Waits for a database that is away or full, so that what the model has said is not lost."""
    deadline = time.monotonic() + LONGEST_OUTAGE_SECONDS
    warned = False
    while True:
        try:
            return await in_turn(_working, urgency, work)
        except OperationalError as error:
            if time.monotonic() > deadline:
                raise
            if not warned:
                logger.warning("A reply waits for the database: %s", str(error).partition("\n")[0])
            warned = True
        await asyncio.sleep(RETRY_SECONDS)


async def in_order(save: Callable[[], T]) -> T:
    """On a thread that does nothing slow, so that no lease runs out behind another chat's work."""
    return await at_once(_saving, save)
