"""How likely it is that a turn is about a document.

The score is a weighted sum of signals, and reads as log-odds. docs/documents.md has the method.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from chat.documents import cues
from knowledge.search.embedding import Vector
from knowledge.search.index import Index, Mask, Positions
from knowledge.search.words import terms

WEIGHTS = {
    "telling": 3.2,  # its two words that most belong to the document
    "name": 1.0,
    "meaning": 5.0,
    "elsewhere": -6.0,  # something else in the chat is closer in meaning
    "follows": -10.0,  # and that is among the kept messages
    "mentioned": 1.0,  # a short follow-up to a turn that had the document's words
    "revised": 0.8,
    "edit": 1.2,
    "work": 1.1,
    "latest": 0.7,
    "definite": 0.7,
    "errand": 1.0,
    "another": -2.0,  # it asks for something new
    "terse": -1.3,
    "long": -4.0,  # many words match something by chance
    "brings_own": -2.0,
    "bias": -5.2,
}
MOST_CHARACTERS = 1_000
MOST_TERMS = 32
USUAL_TERMS = 8
UNRELATED = 0.3  # A cosine that says nothing either way.


@dataclass(frozen=True, slots=True)
class Span:
    message: int
    start: int = 0
    end: int = 2**31


@dataclass(frozen=True, slots=True)
class Profile:
    """`spans` are a document's versions and the messages that asked for them."""

    name: str
    spans: tuple[Span, ...]
    changes: int


@dataclass(frozen=True, slots=True)
class Turn:
    """A question, its embedding, and the text of the turn before it."""

    text: str
    vector: Vector | None = None
    before: str = ""

    @property
    def ends(self) -> str:
        """Of a long paste, the request stands before it or after it."""
        half, text = MOST_CHARACTERS // 2, self.text
        return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} {text[-half:]}"


class Comparison:
    """A turn against the passages of one chat, of which those from depth `kept` on are in view."""

    def __init__(self, turn: Turn, index: Index, kept: int) -> None:
        self.index = index
        self.terms = _subject(turn.ends)
        self.wording = _wording(turn, len(self.terms))
        self.found = index.occurrences(self.terms)
        follows_up = self.wording["edit"] and len(self.terms) <= USUAL_TERMS // 2
        before = _subject(turn.before[:MOST_CHARACTERS]) if follows_up else []
        self.found_before = index.occurrences(before)
        unknown = np.full(len(index), np.nan, np.float32)
        cosines = unknown if turn.vector is None else index.similarity(turn.vector)
        self.cosines = np.nan_to_num(cosines, nan=UNRELATED)
        self.best = float(self.cosines.max(initial=0))
        self.recent = float(self.cosines[index["rank"] >= kept].max(initial=0))

    def telling_messages(self, most: int) -> set[int]:
        """The latest messages that have the turn's rarest words."""
        rarest = sorted(filter(len, self.found), key=len)[:4]
        sources = (self.index["source"][each[-most // 4 :]].tolist() for each in rarest)
        return {source for each in sources for source in each}

    def scores(self, profiles: Sequence[Profile]) -> list[float]:
        return [
            sum(WEIGHTS[name] * value for name, value in signals.items())
            for signals in self.signals(profiles)
        ]

    def signals(self, profiles: Sequence[Profile]) -> list[dict[str, float]]:
        rows, members = self._passages(profiles)
        shares, shares_before = (
            _shares(found, rows, members) for found in (self.found, self.found_before)
        )
        meanings = np.where(members, self.cosines[rows], 0).max(axis=1, initial=0).tolist()
        return [
            {
                **self.wording,
                "telling": sum(sorted(own)[-2:]),
                "name": self._named(profile.name, own),
                "meaning": meaning,
                "elsewhere": max(0, self.best - max(meaning, UNRELATED + 0.05)),
                "follows": max(0, self.recent - max(meaning - 0.1, UNRELATED)),
                "mentioned": sum(sorted(before)[-2:]),
                "revised": log(min(profile.changes, 4)),
            }
            for profile, own, before, meaning in zip(
                profiles, shares, shares_before, meanings, strict=True
            )
        ]

    def _named(self, name: str, shares: Sequence[float]) -> float:
        """The words of its name that the turn has. One that is common in the chat counts less."""
        named = set(terms(name))
        pairs = zip(self.terms, shares, strict=True)
        return min(2, sum(min(1, 0.3 + 3 * share) for term, share in pairs if term in named))

    def _passages(self, profiles: Sequence[Profile]) -> tuple[Positions, Mask]:
        """The passages of all the profiles, and for each profile which of those are its own."""
        spans = defaultdict(list)
        for number, profile in enumerate(profiles):
            for span in profile.spans:
                spans[span.message].append((number, span))
        rows = np.flatnonzero(np.isin(self.index["source"], list(spans)))
        members = np.zeros((len(profiles), len(rows)), bool)
        columns = (self.index[name][rows].tolist() for name in ("source", "start", "end"))
        for column, (source, start, end) in enumerate(zip(*columns, strict=True)):
            for number, span in spans[source]:
                if start < span.end and span.start < end:
                    members[number, column] = True
        return rows, members


def _subject(text: str) -> list[int]:
    """Its terms, but for those that any request for a change might have."""
    return list(dict.fromkeys(terms(cues.LATEST.without(cues.EDIT.without(text)))))[:MOST_TERMS]


def _wording(turn: Turn, length: int) -> dict[str, float]:
    """The signals that are the same for every document."""
    text = turn.ends
    edit = cues.EDIT.is_in(text) or cues.REVISE.is_in(text)
    work, definite = cues.WORK.is_in(text), cues.DEFINITE.is_in(text)
    return {
        "edit": edit,
        "work": work,
        "latest": cues.LATEST.is_in(text) or cues.VERSION.is_in(text),
        "definite": definite,
        "errand": definite and (edit or work),
        "another": cues.MAKE.is_in(text) and cues.ANOTHER.is_in(text) and not definite,
        "terse": length <= 2 and not definite,
        "long": min(1, log(max(1, length / USUAL_TERMS))),
        "brings_own": "```" in turn.text,
        "bias": 1,
    }


def _shares(found: Sequence[Positions], rows: Positions, members: Mask) -> list[list[float]]:
    """For each profile and each term, the share of the term's passages that are the profile's."""
    shares = np.zeros((len(members), len(found)))
    for column, occurrences in enumerate(found):
        if len(occurrences):
            nearest = np.searchsorted(occurrences, rows).clip(max=len(occurrences) - 1)
            having = occurrences[nearest] == rows
            total = 1 + np.count_nonzero(np.diff(occurrences))
            shares[:, column] = members[:, having].sum(axis=1) / total
    listed: list[list[float]] = shares.tolist()
    return listed
