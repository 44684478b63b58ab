from uuid import uuid4

from django.conf import settings
from django.db import models


class KnowledgeBase(models.Model):
    """The files and searchable passages of one chat.

    The marks tell any process, in one read, what its copy of the index lacks.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    revision = models.UUIDField(
        default=uuid4, editable=False, help_text="Changes when passages or vectors are withdrawn."
    )
    last_passage = models.PositiveBigIntegerField(default=0, editable=False)
    last_embedded = models.PositiveBigIntegerField(default=0, editable=False)
    embedding_model = models.CharField(max_length=500, blank=True, editable=False)
    last_source = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="Every source up to this key has been indexed."
    )
    synced = models.PositiveBigIntegerField(
        null=True, editable=False, help_text="The version of its chat that was last indexed."
    )

    def __str__(self) -> str:
        return f"Knowledge base {self.pk}"
