from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from sesame.utils import get_query_string


def sign_in(user: User) -> str:
    return _site() + reverse("enter") + get_query_string(user)


def remember_address(address: str) -> None:
    """So that `longthread link` names the port of the server that ran last."""
    (settings.HOME / "address").write_text(address)


def _site() -> str:
    last = settings.HOME / "address"
    return settings.URL or (last.read_text() if last.exists() else "http://127.0.0.1:8000")
