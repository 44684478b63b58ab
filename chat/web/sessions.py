import time
from collections.abc import Mapping
from datetime import datetime
from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone

RECHECK_SECONDS = 5


class SocketSession:
    """The session that a socket was opened with, which is checked before any words are sent.

    An event closes the socket when the session ends. None comes if it runs out, or if another
    process of an embedded site ends it, which then touches `settings.ACCESS_ENDED_FILE`.
    """

    def __init__(self, cookies: Mapping[str, str]) -> None:
        self.key = cookies.get(settings.SESSION_COOKIE_NAME)
        self.expires_at: datetime | None = None
        self.checked_at = 0.0
        self.last_ending = 0

    @property
    def needs_check(self) -> bool:
        """Whether it may have ended since it was last checked. This makes no query."""
        return (
            self._may_have_expired()
            or _last_ending() != self.last_ending
            or time.monotonic() - self.checked_at >= RECHECK_SECONDS
        )

    def check(self) -> None:
        """Raise PermissionDenied if it has ended. Asks the database only if it `needs_check`."""
        if not self.needs_check:
            return
        last_ending, request = _last_ending(), HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.key)
        if not get_user(request).is_authenticated:
            raise PermissionDenied
        if self._may_have_expired():
            stored = Session.objects.filter(pk=self.key)
            self.expires_at = stored.values_list("expire_date", flat=True).first()
        self.checked_at, self.last_ending = time.monotonic(), last_ending

    def _may_have_expired(self) -> bool:
        return self.expires_at is None or self.expires_at <= timezone.now()


def _last_ending() -> int:
    """Return when a process on this data folder last ended someone's session, in nanoseconds."""
    try:
        return settings.ACCESS_ENDED_FILE.stat().st_mtime_ns
    except OSError:
        return 0
