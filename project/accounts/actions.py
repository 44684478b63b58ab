from axes.utils import reset as lift_lockout
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils.translation import gettext as _

from chat.actions import erasure
from chat.actions.owners import find_owner
from chat.runtime.errors import Refusal
from knowledge.erasure import scrub
from project.accounts.models import Invitation, ResetLink


def owner() -> User:
    """Return the owner, or create one who has no password and signs in by link."""
    return find_owner() or User.objects.create_superuser("owner")


@transaction.atomic
def accept(invitation: Invitation, form: "UserCreationForm[User]") -> User:
    spent, _kinds = Invitation.objects.open().filter(pk=invitation.pk).delete()
    if not spent:
        raise Refusal(_("This invitation has just been used. Ask the owner for a new one."))
    return form.save()


def password_changed(user: User) -> None:
    lift_lockout(username=user.username)


@transaction.atomic
def deactivate(user: User) -> None:
    if user.is_superuser:
        raise Refusal(_("The owner's account cannot be deactivated or erased."))
    user.is_active = False
    user.save(update_fields=["is_active"])
    # Or they would be good again after a reactivation.
    Session.objects.filter(pk__in=_session_keys(user)).delete()
    ResetLink.objects.filter(user=user).delete()


def reactivate(user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])


def erase(user: User) -> None:
    """Erase an account with all its chats.

    Each chat is a transaction, so that others can write meanwhile. If cut short, run it again.
    """
    deactivate(user)
    for conversation in user.conversations.all():
        erasure.delete(conversation)
    with transaction.atomic():
        lift_lockout(username=user.username)
        user.delete()
        scrub()


def _session_keys(user: User) -> list[str]:
    return [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
