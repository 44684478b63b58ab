"""Chats with a past, written straight to the database."""

import random

from django.db import transaction
from django.utils import timezone

from chat.models import Conversation
from knowledge import tokens

WORDS = """
    harbour ferry ledger orchard lantern timetable cellar meadow invoice compass granite saddle
    kettle archive bridge pepper signal canvas market engine winter garden copper window river
    the a with near under beside holds needs moves follows opens keeps quiet early narrow heavy
"""


@transaction.atomic
def say(chat, *texts, role=None, **fields):
    """Add these messages to the branch. Without a `role` the sides take turns, the user first."""
    said, last = [], chat.branch().last()
    for text in texts:
        depth = last.depth + 1 if last else 0
        last = chat.messages.create(
            parent=last,
            depth=depth,
            role=role or ("user", "assistant")[depth % 2],
            text=text,
            tokens=tokens.count(text),
            **fields,
        )
        said.append(last)
    return said


def fill(chat, texts, title="A chat with a past"):
    """As `say`, for a chat that must also be in the list."""
    said = say(chat, *texts)
    Conversation.objects.filter(pk=chat.pk).update(title=title, active_at=timezone.now())
    chat.refresh_from_db()
    return said


def history(chat, turns, words=60):
    """Add (question, answer) `turns`, or that many of filler. Returns the last reply."""
    if isinstance(turns, int):
        start = chat.branch().count() // 2
        turns = [
            (f"Question {n}. {prose(words, n)}", f"Answer {n}. {prose(words, -n - 1)}")
            for n in range(start, start + turns)
        ]
    say(chat, *(text for turn in turns for text in turn))
    return chat.branch().last()


def numbered(turns, words=""):
    for turn in range(turns):
        yield f"Question {turn}. {words}".strip()
        yield f"Answer {turn}. {words}".strip()


def prose(words, seed=0):
    """Sentences that differ with `seed`, at about 1.2 tokens a word."""
    chosen = random.Random(seed).choices(WORDS.split(), k=words)
    return " ".join(" ".join(chosen[at : at + 10]).capitalize() + "." for at in range(0, words, 10))
