"""Finds the document that a text takes the place of, though they have little wording in common.

Each document gets a score from its words, the request, its age and its language. The best few are
then read and compared by meaning.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import exp, sqrt

import numpy as np

from chat.documents import cues
from chat.documents.naming import Source
from chat.documents.values import Arrival, Known, share
from knowledge.search import embedding
from knowledge.search.words import term, terms

THRESHOLD = 0.95
MARGIN = 0.15  # over the next best, where nothing says that it is a rewrite
MOST_FROM_READING = 0.7  # A score further below the threshold cannot reach it.
MOST_READ = 3
SMALLEST = 0.25  # of the size of the version that it replaces
EMBEDDED_CHARACTERS = 700
READ_CHARACTERS = 2 * EMBEDDED_CHARACTERS

_DEFINITION = re.compile(r"\b(?:def|function|class|fn|func|struct|interface|TABLE|VIEW) (\w{3,})")

# The text of the newest version of each document.
Reader = Callable[[Sequence[Known]], Sequence[str]]


def rewritten(new: Arrival, known: Sequence[Known], read: Reader) -> Known | None:
    known = [each for each in known if (each.kind == "code") == (new.found.kind == "code")]
    scores = _by_words(new, [each for each in known if new.tokens >= SMALLEST * each.tokens])
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_READ]
    if not (ranked := [each for each in ranked if scores[each] > THRESHOLD - MOST_FROM_READING]):
        return None
    texts = read(ranked)
    contents = _cosines(new.found.text, texts)
    purposes = _cosines(new.purpose, [each.purpose for each in ranked])
    for old, text, content, purpose in zip(ranked, texts, contents, purposes, strict=True):
        scores[old] += 1.2 * (content - 0.3) + 0.6 * max(purpose - 0.3, 0)
        scores[old] += 0.5 * share(_defined(new.found.text), _defined(text))
    fits = {
        old: scores[old] - 3 * abs(_figures(new.found.text) - _figures(text))
        for old, text in zip(ranked, texts, strict=True)
    }
    likely = [each for each in ranked if scores[each] >= THRESHOLD]
    best = max(likely, key=fits.__getitem__, default=None)
    if best is None or new.is_announced:
        return best
    # A wrong link hides a document, so it is better to have none.
    clear = all(fits[best] - fits[each] > MARGIN for each in ranked if each is not best)
    return best if clear else None


def _by_words(new: Arrival, known: Sequence[Known]) -> dict[Known, float]:
    """A word that several documents have tells less about each."""
    purposes = {old: frozenset(terms(old.purpose)) for old in known}
    vocabularies = {old: old.terms | purposes[old] for old in known}
    uses = Counter(term for vocabulary in vocabularies.values() for term in vocabulary)
    said, expected = (
        frozenset(terms(cues.NEW.without(cues.REVISE.without(new.purpose)))),
        _expectation(new),
    )
    scores = {}
    for old, vocabulary in vocabularies.items():
        alike = sum(1 / sqrt(uses[term]) for term in new.print.terms & vocabulary)
        scores[old] = (
            expected
            + 1.5 * alike / sqrt(len(new.print.terms) * len(old.terms) + 1)
            + 0.1 * min(sum(1 / uses[term] for term in said & purposes[old]), 3)
            + 0.1 * exp(-old.age / 4)
            + 0.25 * (bool(old.language) and new.shares_language(old))
            + 0.4 * (new.name.source is Source.HEADING and new.name == old.name)
        )
    return scores


def _expectation(new: Arrival) -> float:
    """How far the request and the introduction lead one to expect a rewrite of anything."""
    if new.is_announced:
        return 0.65
    # As in "and a budget", "I need a menu" and "Here is an estimate".
    presented = new.found.introduction if cues.PRESENT.is_in(new.found.introduction) else ""
    openings = (" ".join(each.split()[:5]) for each in (new.request, presented))
    another = cues.MAKE.is_in(new.request) or any(map(cues.ANOTHER.is_in, openings))
    if another or not new.request:
        return -0.3
    complains = len(new.request) < 200 and cues.COMPLAINT.is_in(new.request)
    return 0.35 + 0.15 * complains + 0.15 * cues.CONCESSION.is_in(new.found.introduction)


def _cosines(text: str, others: Sequence[str]) -> list[float]:
    """How close `text` is in meaning to each. Without a model, shared words stand in for that."""
    if not (embedder := embedding.load()):
        mine, *theirs = (set(terms(each[:READ_CHARACTERS])) for each in (text, *others))
        shared = (len(mine & each) / sqrt(len(mine) * len(each) + 1) for each in theirs)
        return [min(0.7, 3 * each) for each in shared]
    vectors = np.array([embedder.embed(_prose(each)) for each in (text, *others)])
    scaled = vectors.astype(np.float32) / embedding.SCALE
    return [float(each) for each in np.vecdot(scaled[1:], scaled[0])]


def _prose(text: str) -> str:
    """Its opening without markup, or any two tables would seem to mean the same."""
    return " ".join(re.sub(r"[|*#]|-{2,}", " ", text[:READ_CHARACTERS]).split())[
        :EMBEDDED_CHARACTERS
    ]


def _defined(code: str) -> frozenset[int]:
    """The functions, classes and tables that it defines, but for the one that any program has."""
    return frozenset(term(name) for name in _DEFINITION.findall(code) if name != "main")


def _figures(text: str) -> float:
    """How much it is made of numbers, which tells a budget from a plan on the same subject."""
    return sqrt(sum(map(str.isdigit, text)) / (len(text) + 1))
