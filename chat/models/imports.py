from django.conf import settings
from django.db import models

from chat.models.conversations import Conversation
from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased


class Ledger(models.Model):
    """What imports have brought into a chat, as hashes and ids: never text.

    It outlives the chat, so that importing again does not restore what was erased.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    conversation = models.OneToOneField(
        Conversation, models.SET_NULL, null=True, related_name="ledger"
    )
    leaf_id = models.BigIntegerField(null=True, help_text="Where the source's branch last ended.")
    seen = models.JSONField(default=dict, help_text="The id that each hashed key was stored as.")

    def __str__(self) -> str:
        return f"Ledger {self.pk}"


class Fingerprint(models.Model):
    """How a chat is recognised. One without an id gains a fingerprint each time it has grown."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="fingerprints")
    value = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "value"], name="imported_once")]

    def __str__(self) -> str:
        return self.value


class ImportJob(Leased):
    """An uploaded export, and how far its import has come."""

    class Status(models.TextChoices):
        UPLOADING = "uploading"
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    UNFINISHED = (Status.UPLOADING, Status.RUNNING)

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="import_jobs")
    name = TextField()
    restores = models.BooleanField(default=False, help_text="Deleted chats may come back.")
    status = models.CharField(max_length=10, choices=Status, default=Status.UPLOADING)
    language = models.CharField(max_length=10)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    report = JSONField(default=dict)
    error = TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Import {self.pk}"


class UploadChunk(models.Model):
    """Part of an upload. The database is the one place that the web and a worker both reach."""

    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk}"
