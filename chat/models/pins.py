from django.db import models

from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import TextField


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

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Pin {self.pk}"
