from django.db import models
from django.db.models import F, Q

from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import TextField


class PinQuerySet(models.QuerySet["Pin"]):
    def holding(self) -> "PinQuerySet":
        """Those that are sent. One from a message holds on the branches that have the message."""
        elsewhere = ~Q(source__conversation=F("conversation"))  # in the chat that this continues
        return self.filter(Q(source=None) | Q(source__on_branch=True) | elsewhere, active=True)


class Pin(models.Model):
    """Words that every request carries. An unpinned row stays, for receipts to refer to."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="pins")
    active = models.BooleanField(default=True)
    source = models.ForeignKey(
        Message,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="pins",
        help_text="The message it was taken from, or the last of several.",
    )
    since = models.PositiveIntegerField(
        null=True, blank=True, help_text="The depth of the first message it was taken from."
    )
    text = TextField()

    objects = PinQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Pin {self.pk}"
