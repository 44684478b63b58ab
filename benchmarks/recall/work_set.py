"""The work set: chats in which documents are revised and facts corrected. Its format and scores."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

from benchmarks.recall.datasets import Chat, Said

FILLER_CHATS = ("11", "13", "15", "17", "19")  # of BEAM
FILLER_CHARACTERS = 40_000
OPENING_WORDS = 8
MOST_OPENINGS = 3


@dataclass(frozen=True, slots=True)
class Question:
    ask: str
    kind: str
    needs: Sequence[str] = ()
    stale: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class WorkChat:
    chat: Chat
    questions: tuple[Question, ...]


def read(paths: Iterable[Path], beam: Iterable[Chat], now: datetime) -> Iterator[WorkChat]:
    """Each chat, dated back from `now`, with turns of an unrelated chat where it has a filler."""
    unrelated = [chat for chat in beam if chat.name in FILLER_CHATS]
    for path, filler in zip(paths, cycle(unrelated)):
        data = json.loads(path.read_bytes())
        messages = tuple(_messages(data["messages"], cycle(_turns(filler)), now))
        questions = tuple(Question(**question) for question in data["questions"])
        yield WorkChat(Chat(path.stem, messages, ()), questions)


def _messages(listed: list[dict], turns: Iterator[list[Said]], now: datetime) -> Iterator[Said]:
    last_filler = max((n for n, each in enumerate(listed) if "filler" in each), default=None)
    at = now
    for number, each in enumerate(listed):
        if "filler" not in each:
            at = now - timedelta(days=each["days_ago"])
            yield Said(each["role"], each["content"], at)
            continue
        size = 0
        while size < FILLER_CHARACTERS:
            for said in next(turns):
                size += len(said.text)
                yield replace(said, at=now if number == last_filler else at)


def _turns(chat: Chat) -> list[list[Said]]:
    turns: list[list[Said]] = []
    for said in chat.messages:
        if said.role == "user" or not turns:
            turns.append([])
        turns[-1].append(said)
    return turns


def words(text: str) -> str:
    """Its words in lower case, with a space on both sides of each."""
    return " {} ".format(" ".join(re.findall(r"\w+", text.lower())))


def faults(question: Question, sent: str, openings: Iterable[str]) -> dict[str, list[str]]:
    """What is wrong with a request, for each row that the question counts in. No fault is a hit.

    `sent` is the request's words. `openings` are those of summarised messages that it quotes.
    """
    missing = [f"lacks {text[:50]!r}" for text in question.needs if words(text) not in sent]
    stale = [f"has {text[:50]!r}" for text in question.stale if words(text) in sent]
    match question.kind:
        case "document":
            return {"document": missing + stale}
        case "correction":
            return {"correction": missing, "not misled": stale if missing else []}
        case "unrelated":
            count = len(set(openings))
            return {"unrelated": [f"recalls {count} messages"] if count > MOST_OPENINGS else []}
    return {question.kind: missing}


def opening(text: str) -> str:
    return words(" ".join(words(text).split()[:OPENING_WORDS]))
