from django.db import models

from knowledge.fields import TextField
from knowledge.models.bases import KnowledgeBase
from knowledge.models.files import File


class Source(models.Model):
    """An indexed text that is kept elsewhere, under a key that only its keeper understands."""

    key = models.BigIntegerField(primary_key=True)
    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="sources")
    checksum = models.PositiveBigIntegerField()
    words = TextField(help_text="Its distinct words, for the database's full-text index.")

    def __str__(self) -> str:
        return f"Source {self.pk}"


class Passage(models.Model):
    """Characters `start` to `end` of a source or a file, in the form that ranking reads."""

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="passages", db_index=False)
    source = models.BigIntegerField(default=0, help_text="A source's key, or 0 for a file.")
    file = models.ForeignKey(File, models.CASCADE, null=True, related_name="passages")
    rank = models.PositiveIntegerField(default=0, help_text="Its source's place in a sequence.")
    day = models.PositiveIntegerField(default=0, help_text="When, as a date's ordinal.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    terms = models.BinaryField(help_text="A 32-bit hash for each word.")
    vector = models.BinaryField(null=True, help_text="Its embedding, a byte to a dimension.")

    class Meta:
        indexes = [models.Index(fields=["base", "id"], name="passage_order")]

    def __str__(self) -> str:
        return f"Passage {self.pk}"
