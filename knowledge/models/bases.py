from django.conf import settings
from django.db import models


class KnowledgeBase(models.Model):
    """The files and searchable passages of one chat."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Knowledge base {self.pk}"
