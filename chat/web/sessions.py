import time
from collections.abc import Mapping
from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

RECHECK_SECONDS = 5


class SocketSession:
    """The session that a socket was opened with.

    An event closes the socket when that ends, but none comes if it runs out, or if another process
    of an embedded site ends it. So it is also checked before the socket is sent anything.
    """

    def __init__(self, cookies: Mapping[str, str]) -> None:
        self.key = cookies.get(settings.SESSION_COOKIE_NAME)
        self.checked_at = time.monotonic()

    def check(self) -> None:
        """Raise PermissionDenied if it has ended. Asks the database once in `RECHECK_SECONDS`."""
        if time.monotonic() - self.checked_at >= RECHECK_SECONDS:
            request = HttpRequest()
            request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.key)
            if not get_user(request).is_authenticated:
                raise PermissionDenied
            self.checked_at = time.monotonic()
