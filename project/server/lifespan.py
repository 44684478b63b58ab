"""What a web process does beside answering requests."""

import asyncio
import gc
import threading
import time
from typing import Any

from django.conf import settings
from django.db import close_old_connections

from chat import connections, tasks
from chat.replies import runner
from chat.runtime import loop
from chat.runtime.background import Backoff
from knowledge import tokens
from project.celery import app
from project.server import worker

SWEEP_SECONDS = 5
FIRST_PAGE_SECONDS = 0.3
LAST_SECONDS = 3


async def application(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    loop.adopt()
    app.conf.task_always_eager = False
    stopping = threading.Event()
    if not settings.SCALED:
        worker.start()
    threading.Thread(target=_sweep, args=[stopping], name="sweep", daemon=True).start()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    await send({"type": "lifespan.startup.complete"})

    await receive()
    stopping.set()
    runner.cancel_all()
    await asyncio.to_thread(loop.settle, LAST_SECONDS)
    await send({"type": "lifespan.shutdown.complete"})


def _sweep(stopping: threading.Event) -> None:
    """Run the sweep every few seconds. Celery's beat would need another process, and the broker."""
    backoff = Backoff()
    while not stopping.is_set():
        with backoff.sweeping():
            tasks.sweep()
        close_old_connections()
        stopping.wait(SWEEP_SECONDS)


def _warm_up() -> None:
    connections.warm_up()
    time.sleep(FIRST_PAGE_SECONDS)  # Loading the vocabulary holds the GIL.
    tokens.encoding()
    gc.freeze()  # Or each full collection would stop every reply to look through all the modules.
    gc.set_threshold(5_000)  # At the usual 700, one turn sets off many collections.
