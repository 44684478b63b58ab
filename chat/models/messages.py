from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from chat.models.conversations import Conversation
from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased


class MessageQuerySet(models.QuerySet["Message"]):
    def branch(self) -> "MessageQuerySet":
        """Those of the current branch, oldest first."""
        return self.filter(on_branch=True).order_by("depth")

    def asking(self, conversation: Conversation, connection_id: int) -> "MessageQuerySet":
        """The replies that have a request at the server of `conversation` now."""
        same_server = Q(conversation__model__connection=connection_id)
        if conversation.model_id is None:
            same_server |= Q(conversation__model=None)
        waits = ["", Message.Wait.READING, Message.Wait.ANSWER]
        return self.filter(same_server, status=Message.Status.RUNNING, waits_for__in=waits)


class Message(Leased):
    """A node of a chat's tree. A reply is one message, however many tools it calls.

    `on_branch` marks the path that the chat shows, so any stretch of it is one indexed read.
    """

    class Role(models.TextChoices):
        USER = "user", _("User")
        ASSISTANT = "assistant", _("Assistant")

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        CUT_OFF = "cut_off", _("Cut off")
        STOPPED = "stopped", _("Stopped")
        FAILED = "failed", _("Failed")
        HELD = "held", _("Held until the user shortens the chat")
        FORGOTTEN = "forgotten", _("Forgotten")

    class Wait(models.TextChoices):
        TURN = "turn", "The reply before it"
        FILES = "files"
        MODEL = "model", "The built-in model"
        SERVER = "server", "A busy server"
        SUMMARY = "summary", "A summary that the user asked for"
        READING = "reading", "A model that reads a long request"
        ANSWER = "answer", "A model that has long been silent"

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, verbose_name=_("conversation"), related_name="messages"
    )
    # Messages go only with their whole chat or from its end, and a cascade would walk the chain.
    parent = models.ForeignKey(
        "self", models.DO_NOTHING, verbose_name=_("parent"), null=True, related_name="children"
    )
    depth = models.PositiveIntegerField(_("depth"))
    on_branch = models.BooleanField(_("on branch"), default=True)
    role = models.CharField(_("role"), max_length=10, choices=Role)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DONE)
    waits_for = models.CharField(max_length=10, choices=Wait, blank=True)
    tokens_to_read = models.PositiveIntegerField(default=0, help_text="While it waits for that.")
    percent_read = models.PositiveSmallIntegerField(
        null=True, help_text="If the server reports it."
    )
    send_id = models.UUIDField(null=True, editable=False, help_text="A resend makes no copy.")
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    tokens = models.PositiveIntegerField(_("tokens"), default=0)

    origin = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        editable=False,
        related_name="copies",
        help_text="In a continued chat, the message that this one copies.",
    )
    carries_summary = models.BooleanField(
        default=False, help_text="It copies the summary of everything up to its origin."
    )

    model_name = models.CharField(_("model name"), max_length=200, blank=True)
    prompt_tokens = models.PositiveIntegerField(
        _("prompt tokens"), default=0, help_text=_("Over all its requests.")
    )
    cached_tokens = models.PositiveIntegerField(
        default=0, help_text="Those that were not read anew."
    )
    completion_tokens = models.PositiveIntegerField(_("completion tokens"), default=0)
    fill = models.PositiveSmallIntegerField(
        _("fill"),
        null=True,
        help_text=_("The percentage of the budget that its last request used."),
    )
    receipt = JSONField(null=True, editable=False, help_text="What its last request was made of.")
    error = TextField(_("error"), blank=True)
    reasoning = TextField(_("reasoning"), blank=True)
    text = TextField(blank=True)

    objects = MessageQuerySet.as_manager()

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "depth"], condition=Q(on_branch=True), name="one_branch"
            ),
            models.UniqueConstraint(
                fields=["conversation", "send_id"],
                condition=Q(send_id__isnull=False),
                name="sent_once",
            ),
        ]
        indexes = [
            models.Index(
                fields=["conversation", "depth"], condition=Q(on_branch=False), name="off_branch"
            ),
            # Without `status` as a column, SQLite prefers the index of all the chat's messages.
            models.Index(
                fields=["conversation", "status"], condition=Q(status="running"), name="running"
            ),
            # For the admin's filters, which would otherwise read every message to find a few.
            models.Index(fields=["id"], condition=~Q(status="done"), name="all_not_done"),
            models.Index(fields=["id"], condition=Q(on_branch=False), name="all_off_branch"),
        ]

    def __str__(self) -> str:
        return _("Message %s") % self.pk

    def versions(self) -> "models.QuerySet[Message]":
        """This message with its edits or regenerations, oldest first."""
        return Message.objects.filter(pk__in=version_ids([self])[self.pk]).order_by("pk")

    def path_aside(self, start: int = 0) -> list[int]:
        """The ids of this message and its ancestors, back to the current branch or to `start`."""
        span = self.conversation.messages.filter(depth__range=(start, self.depth))
        parents = dict(span.filter(on_branch=False).values_list("pk", "parent"))
        path: list[int] = []
        pk: int | None = self.pk
        while pk and pk in parents:
            path.append(pk)
            pk = parents[pk]
        return path


def version_ids(messages: Collection[Message]) -> dict[int, list[int]]:
    """Map each message's id to the ids of its versions, oldest first: same parent, same role."""
    near = Q(parent__in=[each.parent_id for each in messages])
    for root in (each for each in messages if not each.parent_id):
        for on_branch in (True, False):  # Each has an index of its own.
            near |= Q(conversation=root.conversation_id, depth=0, on_branch=on_branch)
    ids = defaultdict(list)
    for pk, parent, role in Message.objects.filter(near).values_list("pk", "parent", "role"):
        ids[parent, role].append(pk)
    return {each.pk: sorted(ids[each.parent_id, each.role]) for each in messages}


class Preamble(models.Model):
    """Instructions and tool schemas as they once were, for receipts to refer to."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="preambles")
    fingerprint = models.CharField(max_length=64)
    instructions = TextField(blank=True)
    tools = JSONField(default=list)

    def __str__(self) -> str:
        return f"Preamble {self.pk}"
