from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, close_old_connections, connection
from django.http import HttpRequest, JsonResponse
from kombu.exceptions import OperationalError

from project.celery import app


@login_not_required
def view(request: HttpRequest) -> JsonResponse:
    found = states()
    status = HTTPStatus.OK if is_well(found) else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse(found, status=status)


def states() -> dict[str, str]:
    found = {"database": _state(_ask_database)}
    if settings.SCALED:
        found["redis"] = _state(_ask_redis)
    return found


def is_well(found: dict[str, str]) -> bool:
    return "down" not in found.values()


def _state(ask: Callable[[], None]) -> str:
    try:
        ask()
    except (DatabaseError, OperationalError):
        return "down"
    return "ok"


def _ask_database() -> None:
    close_old_connections()
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def _ask_redis() -> None:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
