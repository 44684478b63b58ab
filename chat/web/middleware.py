from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from zoneinfo import available_timezones

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal
from chat.web.views.responses import refuse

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
        if isinstance(error, ObjectDoesNotExist):  # It was there when the view looked it up.
            error = Refusal(
                _("That has just been erased, perhaps in another tab. Reload the page.")
            )
        if not isinstance(error, Refusal):
            return None
        return refuse(request, str(error), HTTPStatus.UNPROCESSABLE_ENTITY)
