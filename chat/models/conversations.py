from typing import TYPE_CHECKING
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from chat.context.budget import DEFAULT_THRESHOLD
from chat.models.compiled import compiled
from chat.models.connections import LanguageModel
from knowledge.fields import JSONField, TextField
from knowledge.models import KnowledgeBase, Table

if TYPE_CHECKING:
    from chat.models.compactions import Compaction
    from chat.models.messages import Message


class Effort(models.TextChoices):
    NONE = "none", pgettext_lazy("thinking effort", "As little as possible")
    LOW = "low", pgettext_lazy("thinking effort", "Low")
    MEDIUM = "medium", pgettext_lazy("thinking effort", "Medium")
    HIGH = "high", pgettext_lazy("thinking effort", "High")


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        verbose_name=_("owner"),
        related_name="conversations",
    )
    knowledge = models.OneToOneField(KnowledgeBase, models.CASCADE, related_name="conversation")
    title = TextField(blank=True)
    title_generated = models.BooleanField(default=True)
    instructions = TextField(_("instructions"), blank=True)
    model = models.ForeignKey(
        LanguageModel,
        models.SET_NULL,
        verbose_name=_("model"),
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Empty for the model that the server was started with."),
    )
    calibration = JSONField(default=dict, editable=False)
    threshold = models.PositiveSmallIntegerField(
        _("threshold"),
        default=DEFAULT_THRESHOLD,
        help_text=_("The percentage of the budget at which the chat is shortened."),
    )
    shortens_itself = models.BooleanField(_("shortens itself"), default=True)
    thinking_effort = models.CharField(
        max_length=10, blank=True, choices=Effort, help_text="Empty for the model's default."
    )
    temperature = models.FloatField(null=True, blank=True)
    time_zone = models.CharField(
        max_length=64, blank=True, help_text="That of the browser which last sent a message."
    )
    returned_draft = TextField(
        blank=True, editable=False, help_text="A message that was taken back, until it is resent."
    )
    nudge_dismissed = models.BooleanField(default=False)
    archived = models.BooleanField(_("archived"), default=False)
    sample = models.BooleanField(_("sample"), default=False)
    version = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="Counts changes, so that a tab can tell it is behind."
    )
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    active_at = models.DateTimeField(
        _("active at"), null=True, help_text=_("Empty until the first message.")
    )

    may_have_tables = True  # `load` finds out, which saves most turns a query for them.

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        indexes = [models.Index(fields=["owner", "archived", "-active_at"], name="chat_list")]

    def __str__(self) -> str:
        return self.title or gettext("New chat")

    def get_absolute_url(self) -> str:
        return reverse("chat", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def branch(self) -> "models.QuerySet[Message]":
        return self.messages.branch()

    def markers(self) -> "models.QuerySet[Compaction]":
        return self.compactions.holding()

    @classmethod
    def load(cls, id: UUID) -> "Conversation":
        if conversation := _with_id.first(id):
            return conversation
        raise cls.DoesNotExist


@compiled
def _with_id(id: UUID) -> models.QuerySet[Conversation]:
    tables = Table.objects.filter(file__base=models.OuterRef("knowledge"))
    annotations = {"may_have_tables": models.Exists(tables)}
    return Conversation.objects.filter(pk=id).annotate(**annotations)


class Preferences(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="preferences"
    )
    instructions = TextField(blank=True, help_text="New chats start with these.")

    class Meta:
        verbose_name_plural = "preferences"

    def __str__(self) -> str:
        return f"Preferences of {self.user}"
