"""Django's ASGI handler, made cheap for synchronous views."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from channels.db import DatabaseSyncToAsync
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from project.server import limits

THREADS = 16


class Handler(ASGIHandler):
    """Runs the middleware and the view in one go, on a thread that keeps its connection.

    The stock handler changes threads twice for each middleware, and connects for each request.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(THREADS, "request")
        self.respond = DatabaseSyncToAsync(
            self.get_response, thread_sensitive=False, executor=threads
        )

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        await super().handle(*await limits.without_excess(scope, receive), send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self.respond(request)
        return response
