"""Closes a person's open tabs whenever one of their sessions ends.

These are signals because Django's own views and commands end sessions too, as the admin's do.
"""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from chat.runtime import events


@receiver(post_delete, sender=Session)
def session_deleted(instance: Session, **details: Any) -> None:
    if user_id := instance.get_decoded().get(SESSION_KEY):
        events.access_ended(int(user_id))


@receiver(post_save, sender=User)
def user_saved(instance: User, created: bool, update_fields: Any, **details: Any) -> None:
    """Close the tabs after a new password or a deactivation, which delete no session."""
    if not created and (update_fields is None or "is_active" in update_fields):
        events.access_ended(instance.pk)
