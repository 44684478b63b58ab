"""Long chats as use would leave them: shortened many times, summarised, indexed and embedded."""

import sqlite3
from contextlib import closing
from functools import cache
from unittest.mock import patch

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from benchmarks import texts
from chat import recall
from chat.actions import conversations
from chat.compaction.shortening import shorten
from chat.models import Compaction, Conversation, DocumentScan, Message
from chat.replies import upkeep
from chat.state import transcripts
from knowledge import tokens
from knowledge.search.embedding import Embedder
from project.accounts.actions import owner
from tests.support.talking import ask

WINDOW = 128_000
LENGTHS = (10, 100, 1_000, 5_000, 50_000)
SCANNED = 1_000  # of the longest chat's messages are searched for documents, to save time
STRETCH = 100  # messages between two rounds of upkeep


def stock(kept=None):
    """Building takes minutes. `kept` is a file that holds the result for the next run."""
    connection.ensure_connection()
    if kept and kept.exists():
        with closing(sqlite3.connect(kept)) as copy:
            copy.backup(connection.connection)
        return
    with patch.object(Embedder, "embed", cache(Embedder.embed)):
        _build()
    if kept:
        with closing(sqlite3.connect(kept)) as copy:
            connection.connection.backup(copy)


def of_length(length):
    return Conversation.objects.get(title=f"{length} messages")


def nearly_full():
    return list(Conversation.objects.filter(title="Nearly full"))


def start(title, user=None):
    """Its first turn is real, so that the chat has learned how the model counts."""
    chat = conversations.start(user or owner())
    conversations.rename(chat, title)
    ask(chat, texts.message(0))
    return chat


def extend(chat, count):
    last = chat.branch().last()
    pk = Message.objects.aggregate(last=Max("pk"))["last"]
    Message.objects.bulk_create(
        Message(
            pk=pk + number + 1,
            parent_id=pk + number if number else last.pk,
            conversation=chat,
            depth=depth,
            role=("user", "assistant")[depth % 2],
            text=(text := texts.message(depth)),
            tokens=tokens.count(text),
        )
        for number, depth in enumerate(range(last.depth + 1, last.depth + 1 + count))
    )
    Conversation.objects.filter(pk=chat.pk).update(active_at=timezone.now())


def _build():
    for length in LENGTHS:
        chat = start(f"{length} messages")
        for done in range(2, length, STRETCH):
            extend(chat, min(STRETCH, length - done))
            upkeep.after_reply(str(chat.pk), "en")
        if chat.compactions.exists():  # so that all the long ones are equally full
            shorten(chat, Compaction.Trigger.SEND)
            upkeep.after_reply(str(chat.pk), "en")
        if length == max(LENGTHS):
            DocumentScan(conversation=chat, last_message=chat.branch().last().pk - SCANNED).save()
        recall.index(chat)
    for _ in range(5):
        chat = start("Nearly full")
        while (state := transcripts.context_state(chat)).size < 0.85 * state.budget.total:
            extend(chat, 20)
        recall.index(chat)
