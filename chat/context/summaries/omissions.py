"""The details of a user's message that a summary leaves out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from chat.context.summaries import sentences
from knowledge.words import spelled


@dataclass(frozen=True, slots=True)
class Omission:
    depth: int
    sentence: str
    details: list[str]


def find(messages: Iterable[tuple[int, str]], known: str) -> Iterator[Omission]:
    """Each detail of the (depth, text) `messages` that is not in `known`, once."""
    sent, seen = _spaced(known), set()
    for depth, text in messages:
        for sentence in sentences.split(text):
            details = sentences.details(sentence)
            if missing := [d for d in details if d not in seen and not _mentions(sent, d)]:
                seen.update(missing)
                yield Omission(depth, sentence, missing)


def _mentions(sent: str, detail: str) -> bool:
    """As whole words: a summary that says 140 has not kept 40."""
    return _spaced(detail) in sent


def _spaced(text: str) -> str:
    return f" {' '.join(spelled(text))} "
