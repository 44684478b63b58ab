from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from kombu.exceptions import OperationalError

from project.celery import app


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    states = {"database": _state(_ask_database)}
    if settings.SCALED:
        states["redis"] = _state(_ask_redis)
    status = HTTPStatus.SERVICE_UNAVAILABLE if "down" in states.values() else HTTPStatus.OK
    return JsonResponse(states, status=status)


def _state(ask: Callable[[], None]) -> str:
    try:
        ask()
    except (DatabaseError, OperationalError):
        return "down"
    return "ok"


def _ask_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def _ask_redis() -> None:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
