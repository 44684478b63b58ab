from datetime import datetime, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

INVITATION_TERM = timedelta(days=7)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_TERM


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """Lets one person make an account. Its link is signed, so the row alone lets nobody in."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=150, blank=True, help_text="Whom it is meant for.")
    expires_at = models.DateTimeField(default=invitation_expiry)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or str(self.pk)


class ResetLink(models.Model):
    """A person's one valid reset link. Its token is signed with this id, which never recurs."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Reset link of {self.user}"
