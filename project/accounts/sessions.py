"""Django's database sessions, with the query that starts every request compiled."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from chat.models.compiled import compiled


class SessionStore(db.SessionStore):
    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can hold a NUL, which PostgreSQL refuses to look up."""
        return bool(key and key.isalnum() and len(key) >= 8)

    def _get_session_from_db(self) -> Session | None:
        for session in _with_key(self.session_key or ""):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None


@compiled
def _with_key(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)
