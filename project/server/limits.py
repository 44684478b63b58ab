"""Limits on the size and the rate of requests."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from channels.auth import get_user
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.template.defaultfilters import filesizeformat
from django.urls import is_valid_path
from django.utils.translation import gettext as _

from chat.web.views.responses import refuse
from project.accounts.sessions import SessionStore

FORM_OVERHEAD = 2**16


async def without_excess(scope: Any, receive: Any) -> tuple[Any, Any]:
    """Withholds a body that is too large, since Django would store it before any check."""
    headers = dict(scope["headers"])
    size = int(headers.get(b"content-length", 0))
    unstated = b"transfer-encoding" in headers
    if size <= settings.MAX_ANONYMOUS_BYTES and not unstated:
        return scope, receive

    cookies = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
    session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    signed_in = (await get_user({"session": session})).is_authenticated  # type: ignore[typeddict-item]
    limit = _body_limit(scope["path"], headers.get(b"content-type", b""))
    if signed_in and size <= limit + FORM_OVERHEAD and not unstated:
        return scope, receive

    nothing: asyncio.Queue[dict[str, str]] = asyncio.Queue()
    nothing.put_nowait({"type": "http.request"})
    return {**scope, "withheld": (None if unstated else size, limit)}, nothing.get


def _body_limit(path: str, content_type: bytes) -> int:
    route = is_valid_path(path)
    if route and route.url_name == "import":
        return int(settings.MAX_IMPORT_BYTES)
    if content_type.startswith(b"multipart/"):
        return int(settings.MAX_UPLOAD_BYTES)
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE) - FORM_OVERHEAD


class LimitRequests:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if withheld := getattr(request, "scope", {}).get("withheld"):
            return _too_large(request, *withheld)
        if _too_often(request):
            text = _("That is too many requests. Wait a minute, then try again.")
            response = refuse(request, text, HTTPStatus.TOO_MANY_REQUESTS)
            response["Retry-After"] = "60"
            return response
        return self.get_response(request)


def _too_large(request: HttpRequest, size: int | None, limit: int) -> HttpResponse:
    if size is None:
        text = _("The request does not state its size. Send it with a Content-Length header.")
        return refuse(request, text, HTTPStatus.LENGTH_REQUIRED)
    if request.user.is_authenticated:
        text = _("That is %(size)s, and the limit is %(limit)s. Send it in smaller parts.")
        text %= {"size": filesizeformat(size), "limit": filesizeformat(limit)}
    else:
        text = _("You are signed out. Sign in, then send it again.")
    return refuse(request, text, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


def _too_often(request: HttpRequest) -> bool:
    """Count the request, and return whether it is over this web process's rate limit."""
    if request.user.is_authenticated:
        who, limit = str(request.user.pk), settings.MAX_REQUESTS_A_MINUTE
    elif request.method == "POST":  # Checking a password is costly.
        who, limit = request.META["REMOTE_ADDR"], settings.MAX_ANONYMOUS_POSTS_A_MINUTE
    else:
        return False
    key = f"requests:{who}:{time.time() // 60}"
    cache.add(key, 0, timeout=120)
    return bool(cache.incr(key) > limit)
