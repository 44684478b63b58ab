from typing import Any
from urllib.parse import urlsplit

from channels.middleware import BaseMiddleware
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class OwnPagesOnly(BaseMiddleware):
    """Refuses a socket that another site's page opens with the user's cookie.

    Channels' own validator would let in a page from any other port of localhost.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin", "")
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        if known_host and origin and (urlsplit(origin).netloc == host or origin == settings.URL):
            return await super().__call__(scope, receive, send)
        return await send({"type": "websocket.close"})
