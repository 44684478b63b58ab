"""Talking to the scripted model without a browser."""

import random
from concurrent.futures import wait

from chat import loop
from chat.actions import messages
from chat.models import Message
from knowledge.tokens import count

WORDS = [
    "harbour",
    "ferry",
    "ledger",
    "orchard",
    "lantern",
    "timetable",
    "cellar",
    "meadow",
    "invoice",
    "compass",
    "granite",
    "saddle",
    "kettle",
    "archive",
    "bridge",
    "pepper",
    "signal",
    "canvas",
    "market",
    "engine",
    "winter",
    "garden",
    "copper",
    "window",
    "river",
    "the",
    "a",
    "with",
    "near",
    "under",
    "beside",
    "holds",
    "needs",
    "moves",
    "follows",
    "opens",
    "keeps",
    "quiet",
    "early",
    "narrow",
    "heavy",
]


def prose(words, seed=0):
    """Sentences that differ with `seed`, at about 1.2 tokens a word."""
    chosen = random.Random(seed).choices(WORDS, k=words)
    return " ".join(" ".join(chosen[at : at + 10]).capitalize() + "." for at in range(0, words, 10))


def settle():
    """Wait for every reply, and for the tasks that follow it."""
    while unfinished := set(loop._unfinished):
        assert not wait(unfinished, timeout=30).not_done


def ask(chat, text, **options):
    """Send `text`, and return its finished reply."""
    question = messages.send(chat, text, **options)
    settle()
    chat.refresh_from_db()
    return Message.objects.filter(parent=question).last()


def history(chat, turns, words=60):
    """Store `turns` more turns without asking the model. A number is that many of filler."""
    last = chat.branch().last()
    if isinstance(turns, int):
        start = last.depth + 1 if last else 0
        turns = [
            (f"Question {n}. {prose(words, n)}", f"Answer {n}. {prose(words, -n - 1)}")
            for n in range(start // 2, start // 2 + turns)
        ]
    for turn in turns:
        for role, text in zip(("user", "assistant"), turn, strict=True):
            depth = last.depth + 1 if last else 0
            last = chat.messages.create(
                parent=last, depth=depth, role=role, text=text, tokens=count(text)
            )
    return last
