from collections.abc import Callable
from http import HTTPStatus
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from chat.web.views.access import View

T = TypeVar("T")


def done() -> HttpResponse:
    """Answer an action with 204. The tab that asked is updated over its socket, like any other."""
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def acting(load: Callable[[HttpRequest, Any], T], action: Callable[[T], object]) -> View:
    """Make the view of an action that needs only the record which its URL names."""

    @require_POST
    def view(request: HttpRequest, id: object) -> HttpResponse:
        action(load(request, id))
        return done()

    return view


def notice(
    request: HttpRequest, text: str, kind: str = "success", status: int = HTTPStatus.OK
) -> HttpResponse:
    """Answers an htmx request with a line at the top of the page."""
    response = render(request, "notice.html", {"text": text, "kind": kind}, status=status)
    return reswap(retarget(response, "#notices"), "innerHTML")


def refuse(request: HttpRequest, text: str, status: int) -> HttpResponse:
    if from_htmx(request):
        return notice(request, text, "error", status)
    return render(request, "refusal.html", {"text": text}, status=status)


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if from_htmx(request) else redirect(url)


def from_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers
