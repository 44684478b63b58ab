"""The answer to a request that raised an error."""

import errno
import sqlite3
import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.defaults import server_error

from chat.web.views.responses import refuse

POSTGRESQL_DISK_FULL = "53100"


def view(request: HttpRequest) -> HttpResponse:
    if not _is_full_disk(sys.exception()):
        return server_error(request)
    text = _(
        "The server's disk is full, so that was not saved. "
        "Free some space there, or ask the owner to, then try again."
    )
    return refuse(request, text, HTTPStatus.INSUFFICIENT_STORAGE)


def _is_full_disk(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        or _is_full_disk(error.__cause__)
    )
