"""Routes each connection. `longthread` serves this once Django is set up."""

from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.conf import settings

from chat.web import consumers
from project.server import http, lifespan, sockets, static

socket_routes = URLRouter(consumers.urlpatterns)  # type: ignore[arg-type]
PROTOCOLS: dict[str, Any] = {
    "http": http.Handler(),
    "websocket": sockets.OwnPagesOnly(AuthMiddlewareStack(socket_routes)),
    "lifespan": lifespan.application,
}
static_files = static.application()


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "http" and scope["path"].startswith(settings.STATIC_URL):
        await static_files(scope, receive, send)
    else:
        await PROTOCOLS[scope["type"]](scope, receive, send)
