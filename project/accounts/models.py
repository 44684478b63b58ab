from datetime import datetime, timedelta
from uuid import uuid4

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
