"""The links that let someone in. Each expires, and works once."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.signing import BadSignature, Signer
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from sesame.utils import get_query_string

from project.accounts.models import Invitation

ADDRESS_FILE = settings.HOME / "address"

signer = Signer(salt="invitation", sep=".")


def sign_in(user: User) -> str:
    return f"{_site()}{reverse('enter')}{get_query_string(user)}"


def reset_path(user: User) -> str:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset", args=[uid, default_token_generator.make_token(user)])


def invitation_path(invitation: Invitation) -> str:
    return reverse("join", args=[signer.sign(invitation.pk.hex)])


def open_invitation(token: str) -> Invitation | None:
    try:
        return Invitation.objects.open().filter(pk=signer.unsign(token)).first()
    except BadSignature:
        return None


def remember_address(address: str) -> None:
    """So that `longthread link` names the port of the server that ran last."""
    ADDRESS_FILE.write_text(address)


def _site() -> str:
    if settings.URL:
        return settings.URL
    return ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
