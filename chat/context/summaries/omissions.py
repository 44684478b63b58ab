"""The details of a user's message that a summary leaves out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from chat.context.summaries import sentences, strikes
from chat.context.summaries.statements import Utterance
from knowledge.words import spelled


@dataclass(frozen=True, slots=True)
class Omission:
    depth: int
    sentence: str
    details: list[str]


def find(
    messages: Iterable[Utterance], known: str, struck: Collection[strikes.Struck] = ()
) -> Iterator[Omission]:
    """Each detail of `messages` that is not in `known`, once. What was struck is not missed."""
    sent, seen = _spaced(known), set()
    for message in messages:
        for sentence in sentences.split(strikes.withhold(message, struck).text):
            details = sentences.details(sentence)
            if missing := [d for d in details if d not in seen and _spaced(d) not in sent]:
                seen.update(missing)
                yield Omission(message.first, sentence, missing)


def _spaced(text: str) -> str:
    """`text` for matching as whole words: a summary that says 140 has not kept 40."""
    return f" {' '.join(spelled(text))} "
