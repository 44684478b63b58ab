from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from zoneinfo import available_timezones

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from chat.errors import Refusal
from chat.views.responses import from_htmx, notice

known_zones = cache(available_timezones)


def zone_of(cookies: Mapping[str, str]) -> str:
    """The browser's time zone, which static/js/zone.js keeps in a cookie."""
    name = cookies.get("zone", "")
    return name if name and name in known_zones() else settings.TIME_ZONE


class TimeZoneMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        timezone.activate(zone_of(request.COOKIES))


class RefusalMiddleware(MiddlewareMixin):
    """Shows a `Refusal` from any view to the user, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        status = HTTPStatus.UNPROCESSABLE_ENTITY
        if from_htmx(request):
            return notice(request, str(error), "error", status)
        return render(request, "refusal.html", {"text": str(error)}, status=status)
