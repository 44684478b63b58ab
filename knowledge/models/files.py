from django.db import models

from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased
from knowledge.models.bases import KnowledgeBase


class File(Leased):
    class Status(models.TextChoices):
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="files")
    name = TextField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    error = TextField(blank=True)
    kind = models.CharField(max_length=20, blank=True)
    tokens = models.PositiveIntegerField(default=0)
    excluded = models.BooleanField(default=False)
    searched = models.BooleanField(default=False, help_text="Only matching passages are sent.")
    created_at = models.DateTimeField(auto_now_add=True)
    places = JSONField(
        default=list, blank=True, help_text="[offset in the text, label] for each page or sheet."
    )
    text = TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["base", "sha256"], name="file_stored_once")]

    def __str__(self) -> str:
        return self.name


class Blob(models.Model):
    """A file's bytes. They live in the database, so one transaction stores or erases a file."""

    file = models.OneToOneField(File, models.CASCADE, primary_key=True, related_name="blob")
    picture = models.BinaryField(null=True, help_text="An image as the model gets it.")
    picture_type = models.CharField(max_length=20, blank=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Bytes of file {self.pk}"
