"""Chats with a past, written straight to the database."""

from itertools import pairwise

from django.utils import timezone

from chat.models import Conversation, Message
from knowledge import tokens


def numbered(turns, words=""):
    for turn in range(turns):
        yield f"Question {turn}. {words}".strip()
        yield f"Answer {turn}. {words}".strip()


def fill(chat, texts, title="A chat with a past"):
    """Gives an empty chat these messages, the user's first."""
    messages = Message.objects.bulk_create(
        Message(
            conversation=chat,
            depth=depth,
            role=("user", "assistant")[depth % 2],
            text=text,
            tokens=tokens.count(text),
        )
        for depth, text in enumerate(texts)
    )
    for parent, child in pairwise(messages):
        child.parent = parent
    Message.objects.bulk_update(messages, ["parent"])
    Conversation.objects.filter(pk=chat.pk).update(title=title, active_at=timezone.now())
    chat.refresh_from_db()
    return messages
