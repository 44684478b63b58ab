from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from chat.models import Conversation


@contextmanager
def changing(conversation: Conversation) -> Iterator[None]:
    """Open a transaction that locks this chat, and bring `conversation` up to date."""
    with transaction.atomic():
        Conversation.objects.filter(pk=conversation.pk).update(version=F("version") + 1)
        conversation.refresh_from_db()
        yield
