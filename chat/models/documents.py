"""What a chat is used to make. Only a name is stored as words: all else refers to messages."""

from django.db import models
from django.db.models import Q

from chat.models.conversations import Conversation
from chat.models.messages import Message
from knowledge.fields import TextField


class Document(models.Model):
    """A script, a table or a draft, as a chain of versions."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="documents")
    name = TextField()
    naming = models.PositiveSmallIntegerField(
        help_text="Where its name came from: a `naming.Source`."
    )
    kept = models.BooleanField(default=False, help_text="Every request has its current version.")

    class Meta:
        indexes = [
            models.Index(fields=["conversation", "kept"], condition=Q(kept=True), name="kept"),
            models.Index(fields=["conversation", "name"], name="document_name"),
        ]

    def __str__(self) -> str:
        return f"Document {self.pk}"


class VersionQuerySet(models.QuerySet["Version"]):
    def on_branch(self) -> "VersionQuerySet":
        """Those of the current branch, and those that came from an earlier chat."""
        return self.filter(Q(depth__lt=0) | Q(message__on_branch=True))


class Version(models.Model):
    """Characters `start` to `end` of a message: a whole document, or an amendment to a version."""

    class Kind(models.TextChoices):
        CODE = "code"
        TABLE = "table"
        DRAFT = "draft"

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="document_versions", db_index=False
    )
    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    message = models.ForeignKey(Message, models.CASCADE, related_name="document_versions")
    depth = models.IntegerField(help_text="Its message's. Negative if that is in an earlier chat.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    language = models.CharField(max_length=30, blank=True)
    amends = models.ForeignKey("self", models.CASCADE, null=True, related_name="amendments")
    marked = models.BooleanField(default=False, help_text="The user made it the current one.")
    rejected_by = models.ForeignKey(
        Message,
        models.SET_NULL,
        null=True,
        related_name="rejected_versions",
        help_text="The message in which the user went back to an earlier version.",
    )
    terms = models.BinaryField(help_text="A 32-bit hash for each distinct word.")
    shingles = models.BinaryField(help_text="The lowest hashes of its runs of words.")

    objects = VersionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["conversation", "depth"], name="version_order")]

    def __str__(self) -> str:
        return f"Version {self.pk}"


class Enclosure(models.Model):
    """A message or a version that the user sent along with a question.

    Without a question, it is staged to go with the next one.
    """

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="enclosures")
    question = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="enclosures")
    message = models.ForeignKey(Message, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Enclosure {self.pk}"


class DocumentScan(models.Model):
    """How far a chat has been searched for documents."""

    conversation = models.OneToOneField(
        Conversation, models.CASCADE, primary_key=True, related_name="document_scan"
    )
    last_message = models.PositiveBigIntegerField(
        default=0, help_text="Every message up to this id has been read."
    )

    def __str__(self) -> str:
        return f"Document scan of {self.pk}"
