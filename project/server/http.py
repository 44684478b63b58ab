"""Django's ASGI handler, made cheap for synchronous views."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http.response import HttpResponseBase

from chat.runtime.threads import Urgency, in_turn
from project.server import limits

THREADS = 16


class Handler(ASGIHandler):
    """Runs the middleware and the view in one go, on a thread that keeps its connection.

    The stock handler starts a thread and a connection for each request, and changes threads twice
    for each middleware.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(THREADS, "request")

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        scope, receive = await limits.without_excess(scope, receive)
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await in_turn(
                self.threads, Urgency.ORDINARY, lambda: self.respond(scope, body)
            )
            if response.streaming:
                await self.stream(response, receive, send)
            else:
                await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if not response.streaming:
            response.close()
        return response

    async def stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        """Until its end, or until the browser leaves."""
        sending = asyncio.create_task(self.send_response(response, send))
        leaving = asyncio.create_task(receive())
        leaving.add_done_callback(lambda _: sending.cancel())
        try:
            await asyncio.wait([sending])
        finally:
            leaving.cancel()
            await sync_to_async(response.close)()
        if not sending.cancelled():
            sending.result()
