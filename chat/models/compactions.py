from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from chat.context.summaries import Statement, Topic, layout
from chat.context.summaries.statements import Drop, Speaker
from chat.context.values import Cutoffs
from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased


def lines_of(statements: Iterable[Statement]) -> list[dict[str, Any]]:
    names = [field.name for field in fields(Statement)]
    return [{name: getattr(statement, name) for name in names} for statement in statements]


def _statement(line: dict[str, Any]) -> Statement:
    speaker = Speaker(line["speaker"]) if line.get("speaker") else None
    return Statement(**{**line, "section": Topic(line["section"]), "speaker": speaker})


class Statements(models.Model):
    lines = JSONField(default=list)
    dropped = JSONField(default=dict, help_text="How many lines were left out, for each reason.")
    tokens = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def statements(self) -> list[Statement]:
        return [_statement(line) for line in self.lines]

    @property
    def drops(self) -> Counter[Drop]:
        return Counter({Drop(reason): count for reason, count in self.dropped.items()})


class Piece(Statements):
    """A model's summary of the messages from depth `start` up to `end`, held until it is due."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="pieces"
    )
    start = models.PositiveIntegerField(_("start"))
    end = models.PositiveIntegerField(_("end"))
    last = models.ForeignKey(Message, models.CASCADE, verbose_name=_("last"), related_name="+")
    retired = JSONField(
        _("retired"), default=list, help_text=_("The keys of rules and questions that ended here.")
    )
    merged = models.BooleanField(
        _("merged"), default=False, help_text=_("Written from other pieces.")
    )
    model_name = models.CharField(_("model name"), max_length=200, blank=True)
    prompt_tokens = models.PositiveIntegerField(_("prompt tokens"), default=0)
    completion_tokens = models.PositiveIntegerField(_("completion tokens"), default=0)
    seconds = models.FloatField(_("seconds"), default=0)

    class Meta:
        verbose_name = _("piece")
        verbose_name_plural = _("pieces")

    def __str__(self) -> str:
        return _("Messages %(first)s to %(last)s") % {"first": self.start + 1, "last": self.end}

    def hold(self, statements: Sequence[Statement]) -> None:
        self.lines, self.tokens = lines_of(statements), sum(map(layout.size, statements))


class Summary(Statements):
    """What requests carry for the messages before depth `end`. Only erasure edits one."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="summaries"
    )
    end = models.PositiveIntegerField(_("end"))
    written = models.BooleanField(
        _("written"), help_text=_("Otherwise a digest stands in for some or all of it.")
    )
    text = TextField(_("text"))

    class Meta:
        verbose_name = _("summary")
        verbose_name_plural = _("summaries")

    def __str__(self) -> str:
        return _("Summary up to message %s") % self.end


class CarriedSummary(Statements):
    """The lines of the summary that a continued chat starts with, at the old chat's depths."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        verbose_name_plural = "carried summaries"

    def __str__(self) -> str:
        return f"Summary carried by message {self.pk}"


class CompactionQuerySet(models.QuerySet["Compaction"]):
    def holding(self) -> "CompactionQuerySet":
        """Select those that hold on the current branch. The last one is in force."""
        holding = self.filter(through__on_branch=True, undone=False)
        return holding.order_by("summary_reach", "through__depth", "pk")


class Compaction(models.Model):
    """A record laid over the tree. It holds on any branch that contains `through`."""

    class Trigger(models.TextChoices):
        THRESHOLD = "threshold", _("The chat reached its threshold")
        SEND = "send", _("A message would not fit")
        OVERFLOW = "refusal", _("The server refused a request as too long")
        SWITCH = "switch", _("The chat was too full for the model that it was switched to")
        USER = "user", _("The user asked")

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="compactions"
    )
    through = models.ForeignKey(Message, models.CASCADE, related_name="+")
    shown_after = models.PositiveIntegerField(help_text="The depth that its marker follows.")
    made_after = models.ForeignKey(
        Message,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The message that it first followed, once an edit has moved its marker.",
    )
    trigger = models.CharField(_("trigger"), max_length=10, choices=Trigger)
    undone = models.BooleanField(_("undone"), default=False)
    kept = models.BooleanField(default=False, help_text="The user declined to lift it.")
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    files_reach = models.PositiveBigIntegerField(default=0)
    results_reach = models.PositiveBigIntegerField(default=0)
    activity_reach = models.PositiveBigIntegerField(default=0)
    summary_reach = models.PositiveIntegerField(default=0)
    summary = models.ForeignKey(
        Summary, models.SET_NULL, verbose_name=_("summary"), null=True, related_name="compactions"
    )

    window = models.PositiveIntegerField(_("window"))
    tokens_before = models.PositiveBigIntegerField(_("tokens before"))
    tokens_after = models.PositiveIntegerField(_("tokens after"))
    freed = JSONField(default=dict, help_text="The tokens freed by each step that ran.")
    removed_files = JSONField(default=list, help_text="The positions of what left the request.")
    removed_results = JSONField(default=list)

    model_name = models.CharField(
        _("model name"), max_length=200, blank=True, help_text=_("The summarising model.")
    )
    prompt_tokens = models.PositiveBigIntegerField(_("prompt tokens"), default=0)
    completion_tokens = models.PositiveIntegerField(_("completion tokens"), default=0)
    seconds = models.FloatField(default=0, help_text="The time that its summary took to write.")
    failure = TextField(_("failure"), blank=True, help_text=_("Why a digest stands in."))

    objects = CompactionQuerySet.as_manager()

    class Meta:
        verbose_name = _("compaction")
        verbose_name_plural = _("compactions")
        indexes = [models.Index(fields=["conversation", "summary_reach"], name="compaction_order")]

    def __str__(self) -> str:
        return _("Compaction %s") % self.pk

    @property
    def cutoffs(self) -> Cutoffs:
        return Cutoffs(
            self.files_reach, self.results_reach, self.activity_reach, self.summary_reach
        )


class SummaryJob(Leased):
    """The writing of a chat's pieces, for the messages from depth `start` up to `end`."""

    class Status(models.TextChoices):
        WRITING = "writing", _("Writing")
        ASKING = "asking", _("Waiting for the user's consent")
        IDLE = "idle", _("Idle")
        FAILED = "failed", _("Failed")

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="summary_job"
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.IDLE)
    start = models.PositiveIntegerField(default=0, help_text="The user cancelled what is before.")
    end = models.PositiveIntegerField(default=0)
    asked = models.PositiveIntegerField(
        null=True, help_text="The depth up to which the user asked to compact, once it is written."
    )
    focus = TextField(blank=True)
    consented = models.BooleanField(default=False)
    language = models.CharField(max_length=10, blank=True)
    tokens = models.PositiveBigIntegerField(default=0, help_text="How much there is to read.")
    tokens_read = models.PositiveBigIntegerField(default=0)
    error = TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["lease_until"], condition=models.Q(status="writing"), name="jobs_writing"
            )
        ]

    def __str__(self) -> str:
        return f"Summary job of chat {self.pk}"
