"""What chaining compares: a new span, and the documents so far."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from zlib import crc32

import numpy as np

from chat.documents import cues
from chat.documents.extraction import Candidate
from chat.documents.naming import Name
from knowledge.search.words import terms
from knowledge.words import words

RUN = 3  # words in a shingle
MOST_HASHES = 512

_FAMILIES = [{"javascript", "typescript", "jsx", "tsx"}, {"sql", "postgresql", "mysql", "plpgsql"}]


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """The lowest hashes of a text's words and of its runs of words, which sample them evenly."""

    terms: frozenset[int]
    shingles: frozenset[int]

    @classmethod
    def of(cls, text: str) -> "Fingerprint":
        said = words(text)
        runs = {crc32(" ".join(said[at : at + RUN]).encode()) for at in range(len(said) - RUN + 1)}
        return cls(*(frozenset(sorted(each)[:MOST_HASHES]) for each in (set(terms(text)), runs)))

    @classmethod
    @lru_cache(maxsize=128)  # The same ones are compared with message after message.
    def unpack(cls, terms: bytes, shingles: bytes) -> "Fingerprint":
        return cls(*(frozenset(np.frombuffer(each, "<u4").tolist()) for each in (terms, shingles)))

    def pack(self) -> dict[str, bytes]:
        hashes = {"terms": self.terms, "shingles": self.shingles}
        return {name: np.array(sorted(each), "<u4").tobytes() for name, each in hashes.items()}

    def overlap(self, other: "Fingerprint") -> float:
        """The geometric mean of how much of each text's wording is in the other."""
        return sqrt(share(self.shingles, other.shingles) * share(other.shingles, self.shingles))


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """A document so far. `kind` to `span` are those of its newest version."""

    id: int
    name: Name
    kind: str
    language: str
    tokens: int
    span: tuple[int, int, int]  # message id, start, end
    prints: tuple[Fingerprint, ...]  # of its latest versions, the newest first
    purpose: str  # its name, the requests for its versions, and the words that presented them
    age: int  # messages since it last changed

    @property
    def terms(self) -> frozenset[int]:
        return frozenset().union(*(each.terms for each in self.prints))


@dataclass(frozen=True, slots=True)
class Arrival:
    """A span of a new message, with what is worked out from it."""

    found: Candidate
    request: str
    name: Name
    print: Fingerprint
    tokens: int

    @property
    def purpose(self) -> str:
        return f"{self.request} {self.found.introduction}"

    @property
    def is_announced(self) -> bool:
        """Whether the words around it say that it takes the place of something."""
        return cues.REVISE.is_in(self.purpose) or cues.NEW.is_in(self.found.introduction)

    def overlap(self, old: Known) -> float:
        return max(self.print.overlap(each) for each in old.prints)

    def shares_language(self, old: Known) -> bool:
        languages = {self.found.language, old.language} - {"", "diff"}
        return len(languages) < 2 or any(languages <= family for family in _FAMILIES)


def share(part: frozenset[int], whole: frozenset[int]) -> float:
    """How much of `part` is in `whole`, within the range of hashes that `whole` has kept."""
    if not (common := len(part & whole)):
        return 0
    if len(whole) < MOST_HASHES:
        return common / len(part)
    highest = max(whole)
    return common / sum(each <= highest for each in part)
