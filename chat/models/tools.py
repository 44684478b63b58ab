from django.db import models

from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import JSONField, TextField
from knowledge.models import File


class ToolCall(models.Model):
    """A call and its result. It is recorded before it runs."""

    class Status(models.TextChoices):
        ASKING = "asking"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        DECLINED = "declined"
        UNKNOWN = "unknown", "Outcome unknown"
        ERASED = "erased"

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="tool_calls")
    message = models.ForeignKey(Message, models.CASCADE, related_name="tool_calls")
    position = models.PositiveBigIntegerField()
    round = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status)
    call_id = TextField(blank=True)
    name = TextField()
    call_tokens = models.PositiveIntegerField()
    said_tokens = models.PositiveIntegerField(default=0)
    sent_tokens = models.PositiveIntegerField(default=0)
    arguments = TextField(help_text="Always a JSON object.")
    said = TextField(blank=True, help_text="On a round's first call: the reply's text before it.")
    echo = JSONField(null=True, editable=False)
    sent = TextField(blank=True, help_text="The result as the model gets it.")
    whole = TextField(blank=True, help_text="The whole result, where that had to be clipped.")
    # What the result quotes, so that excluding or erasing a source reaches it too.
    files = models.ManyToManyField(File, related_name="quoted_by", blank=True)
    messages = models.ManyToManyField(Message, related_name="quoted_by", blank=True)

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["conversation", "position"], name="tool_call_order")]

    def __str__(self) -> str:
        return self.name

    @property
    def result(self) -> str:
        return self.whole or self.sent
