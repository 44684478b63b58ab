"""The links that let someone in. Each expires, and works once."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from sesame.utils import get_query_string

from project.accounts.models import Invitation, ResetLink

ADDRESS_FILE = settings.HOME / "address"

signer = Signer(salt="invitation", sep=".")


def sign_in(user: User) -> str:
    return f"{_site()}{reverse('enter')}{get_query_string(user)}"


class ResetTokens(PasswordResetTokenGenerator):
    """Django's reset tokens, salted with one link so that they are void once it is deleted."""

    def __init__(self, link: ResetLink) -> None:
        super().__init__()
        self.key_salt = f"reset.{link.pk}"


@transaction.atomic
def reset_path(user: User) -> str:
    """Make a link with which `user` can choose a new password. It voids the one before."""
    ResetLink.objects.filter(user=user).delete()
    token = ResetTokens(ResetLink.objects.create(user=user)).make_token(user)
    return reverse("reset", args=[urlsafe_base64_encode(str(user.pk).encode()), token])


def invitation_path(invitation: Invitation) -> str:
    return reverse("join", args=[signer.sign(invitation.pk.hex)])


def open_invitation(token: str) -> Invitation | None:
    try:
        return Invitation.objects.open().filter(pk=signer.unsign(token)).first()
    except BadSignature:
        return None


def remember_address(address: str) -> None:
    """Note where the server listens, so that `longthread link` can name its port."""
    ADDRESS_FILE.write_text(address)


def _site() -> str:
    if settings.URL:
        return settings.URL
    return ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
