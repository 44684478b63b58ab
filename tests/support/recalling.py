"""Chats laid straight into the database, and questions asked of them."""

from datetime import UTC, datetime

import numpy as np

from chat import recall
from chat.context.budget import Budget
from chat.context.recalled import render
from chat.context.values import Cutoffs, Entry, Transcript, position
from chat.models import Attachment
from knowledge.models import File
from knowledge.search.embedding import SCALE
from tests.support import histories

MARCH = datetime(2024, 3, 15, 10, tzinfo=UTC)


def say(chat, *texts, at=MARCH, **fields):
    """On a fixed day, since recall reads dates."""
    return histories.say(chat, *texts, created_at=at, **fields)


def small_talk(chat, count=40, **fields):
    return say(chat, *(f"Row {n} of the garden needs weeding." for n in range(count)), **fields)


def attach(message, name, pages, **fields):
    offsets = np.cumsum([0, *map(len, pages)]).tolist()
    file = File.objects.create(
        base=message.conversation.knowledge,
        name=name,
        size=1,
        sha256=name,
        status="ready",
        text="".join(pages),
        places=[[offset, f"page {n}"] for n, offset in enumerate(offsets[:-1], 1)],
        **fields,
    )
    Attachment.objects.create(
        conversation=message.conversation,
        message=message,
        file=file,
        position=position(message.depth),
    )
    return file


def find(chat, question, room=200, summary=None, before=(), sure=False):
    """As if the first `summary` messages, or all of them, had been summarised."""
    end = chat.branch().count()
    entries = [
        Entry(10**9 + n, end + n, ["user", "assistant"][n % 2], text, 1)
        for n, text in enumerate([*before, question, ""])
    ]
    cutoffs = Cutoffs(summary=end if summary is None else summary)
    transcript = Transcript(tuple(entries), cutoffs=cutoffs, open=True)
    budget = Budget(32_768, 8_192, recalls=True)
    return recall.recollect(chat, transcript, budget, room, further=sure)[entries[-2].id]


def recalled(chat, question, **options):
    """What the user would get by looking further back, whatever the question looks like."""
    return render(find(chat, question, sure=True, **options).passages)


class Thesaurus:
    """An embedding model that knows two subjects."""

    def __init__(self, name):
        self.name = name

    def embed(self, text):
        pets = any(word in text for word in ("pet", "spaniel"))
        return (np.array([pets, not pets]).repeat(16) * SCALE / 4).astype(np.int8)
