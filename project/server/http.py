"""Django's ASGI handler, made cheap for synchronous views."""

import asyncio
from contextlib import suppress
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http.response import HttpResponseBase

from chat.runtime.threads import in_database
from project.server import limits


class Handler(ASGIHandler):
    """Runs the middleware and the view as one job of `in_database`.

    The stock handler starts a thread and a connection for each request, so a burst of requests
    competes for the GIL and for SQLite's lock. This overrides undocumented methods of Django's.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        scope, receive = await limits.without_excess(scope, receive)
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await in_database(self.respond, scope, body)
            if response.streaming:
                await self.stream(response, receive, send)
            else:
                await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if not response.streaming:
            response.close()
        return response

    async def stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        """Send a streaming response until it ends or the browser leaves."""
        sending = asyncio.create_task(self.send_response(response, send))
        leaving = asyncio.create_task(receive())
        leaving.add_done_callback(lambda _: sending.cancel())
        try:
            await asyncio.wait([sending])
        finally:
            leaving.cancel()
            await in_database(response.close)
        if not sending.cancelled():
            sending.result()
