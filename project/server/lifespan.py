"""What a web process does beside answering requests."""

import logging
import threading
from typing import Any

from django.conf import settings
from django.db import close_old_connections

from chat import connections, loop
from knowledge import tokens
from project.celery import app
from project.server import worker

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 5


async def application(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    loop.adopt()
    app.conf.task_always_eager = False
    stopping = threading.Event()
    if not settings.SCALED:
        worker.start()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    await send({"type": "lifespan.startup.complete"})

    await receive()
    stopping.set()
    await send({"type": "lifespan.shutdown.complete"})


def _warm_up() -> None:
    connections.warm_up()
    close_old_connections()
    tokens.encoding()
