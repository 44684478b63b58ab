from django.db import models

from chat.context.summaries.strikes import Struck
from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import TextField


class StrikeQuerySet(models.QuerySet["Strike"]):
    def in_force(self) -> list[Struck]:
        """Those of the current branch, as values."""
        rows = self.filter(source__on_branch=True)
        return [Struck(*row) for row in rows.values_list("text", "first", "last", "until", "said")]


class Strike(models.Model):
    """A line that the user took out of a summary. It holds against every later summary."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="strikes")
    source = models.ForeignKey(
        Message, models.CASCADE, related_name="+", help_text="The first message it was drawn from."
    )
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    until = models.PositiveIntegerField(help_text="The length of the branch when it was struck.")
    text = TextField()
    said = TextField(blank=True, help_text="The sentences that it rested on, one to a line.")

    objects = StrikeQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Strike {self.pk}"
