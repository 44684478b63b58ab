"""Closes a person's open tabs whenever one of their sessions ends.

These are signals because Django's own views and commands end sessions too, as the admin's do.
"""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from chat.runtime import events


@receiver(post_delete, sender=Session)
def session_deleted(instance: Session, **details: Any) -> None:
    if user_id := instance.get_decoded().get(SESSION_KEY):
        _close_tabs(int(user_id))


@receiver(post_save, sender=User)
def user_saved(instance: User, created: bool, update_fields: Any, **details: Any) -> None:
    """Close the tabs after a new password or a deactivation, which delete no session."""
    if not created and (update_fields is None or "is_active" in update_fields):
        _close_tabs(instance.pk)


def _close_tabs(user_id: int) -> None:
    events.access_ended(user_id)
    transaction.on_commit(_tell_other_processes)


def _tell_other_processes() -> None:
    """Have each socket check its session: without Redis, a command's events reach no server."""
    with suppress(OSError):  # On a full disk, they find out at their next routine check.
        settings.ACCESS_ENDED_FILE.touch(mode=0o600)
