import json

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from chat.models.conversations import Conversation
from chat.models.messages import Message
from chat.models.sealing import seal, unseal
from knowledge.fields import JSONField, TextField
from knowledge.models import File


class ToolServer(models.Model):
    """An MCP server: a command to run, or the address of one that speaks streamable HTTP."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("owner"), related_name="+"
    )
    name = models.CharField(_("name"), max_length=60)
    command = TextField(blank=True)
    url = TextField(blank=True)
    sealed_secrets = models.TextField(blank=True, editable=False)
    timeout = models.PositiveSmallIntegerField(
        _("timeout"), default=60, help_text=_("Seconds for one call.")
    )
    shared = models.BooleanField(_("shared"), default=False)
    tools = JSONField(
        _("tools"), default=list, editable=False, help_text=_("As it last listed them.")
    )

    class Meta:
        verbose_name = _("tool server")
        verbose_name_plural = _("tool servers")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def address(self) -> str:
        return self.url or self.command

    @property
    def secrets(self) -> dict[str, str]:
        """A command's environment variables, or the headers for a URL."""
        return dict(json.loads(unseal(self.sealed_secrets) or "{}"))

    @secrets.setter
    def secrets(self, secrets: dict[str, str]) -> None:
        self.sealed_secrets = seal(json.dumps(secrets))


class ToolSwitch(models.Model):
    """A server that is switched on in a chat."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="tool_switches")
    server = models.ForeignKey(ToolServer, models.CASCADE, related_name="switches")
    chosen = JSONField(null=True, help_text="The tools that are on. Empty for all of them.")
    allowed = JSONField(default=list, help_text="The tools that run without asking.")

    class Meta:
        verbose_name_plural = "tool switches"
        constraints = [
            models.UniqueConstraint(fields=["conversation", "server"], name="switched_on_once")
        ]

    def __str__(self) -> str:
        return f"Tool switch {self.pk}"

    def has(self, tool: str) -> bool:
        return self.chosen is None or tool in self.chosen


class ToolCall(models.Model):
    """A call and its result.

    It is recorded before it runs, with the result that would be true if it got no further.
    """

    class Status(models.TextChoices):
        ASKING = "asking", _("Waiting for approval")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        DECLINED = "declined", _("Not run")
        UNKNOWN = "unknown", _("Outcome unknown")
        ERASED = "erased", _("Erased")

    UNFINISHED = (Status.ASKING, Status.RUNNING)

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="tool_calls"
    )
    message = models.ForeignKey(
        Message, models.CASCADE, verbose_name=_("message"), related_name="tool_calls"
    )
    position = models.PositiveBigIntegerField()
    round = models.PositiveIntegerField(_("round"))
    status = models.CharField(_("status"), max_length=10, choices=Status)
    repeats = models.BooleanField(
        default=False, help_text="The same call was made before, and its outcome is unknown."
    )
    call_id = TextField(_("call id"), blank=True)
    name = TextField(_("name"))
    target = models.CharField(
        max_length=64, blank=True, editable=False, help_text="Identifies the tool and its server."
    )
    call_tokens = models.PositiveIntegerField(_("call tokens"))
    said_tokens = models.PositiveIntegerField(default=0)
    sent_tokens = models.PositiveIntegerField(_("sent tokens"), default=0)
    arguments = TextField(_("arguments"), help_text=_("Always a JSON object."))
    said = TextField(
        _("said"), blank=True, help_text=_("On a round's first call: the reply's text before it.")
    )
    echo = JSONField(null=True, editable=False)
    sent = TextField(blank=True, help_text="The result as the model gets it.")
    whole = TextField(blank=True, help_text="The whole result, where that had to be clipped.")
    # What the result quotes, so that excluding or erasing a source reaches it too.
    files = models.ManyToManyField(
        File, verbose_name=_("files"), related_name="quoted_by", blank=True
    )
    messages = models.ManyToManyField(
        Message, verbose_name=_("messages"), related_name="quoted_by", blank=True
    )

    class Meta:
        verbose_name = _("tool call")
        verbose_name_plural = _("tool calls")
        ordering = ["position"]
        indexes = [
            models.Index(fields=["conversation", "position"], name="tool_call_order"),
            models.Index(
                fields=["conversation"], condition=Q(status="unknown"), name="outcome_unknown"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def result(self) -> str:
        return self.whole or self.sent
