from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    """Django's database sessions, which ignore a cookie with a NUL, as PostgreSQL refuses one."""

    def __init__(self, session_key: str | None = None) -> None:
        super().__init__(None if "\0" in (session_key or "") else session_key)
