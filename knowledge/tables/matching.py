"""Which rows of a table a question is about."""

import re
from collections.abc import Iterator

import numpy as np

from knowledge.models import Table
from knowledge.tables.dates import MONTHS
from knowledge.words import FUNCTION_WORDS, fold, stem, words

MOST_WORDS = 40
SHORTEST_PREFIX = 4
_MONTHS = {name: n for n, names in enumerate(MONTHS, 1) for name in fold(names).split()}
_ISO_DATE = re.compile(r"\b\d{4}-\d\d(?:-\d\d)?\b")


def tiers(table: Table, question: str) -> list[list[int]]:
    """The rows that have words of the question, in groups that match equally well, best first."""
    lengths = np.fromiter(map(len, table.words.split("\n")), int)
    ends = np.cumsum(lengths + 1)
    scores = np.zeros(len(ends))
    for pattern in list(dict.fromkeys(_patterns(question)))[:MOST_WORDS]:
        offsets = [match.start() for match in re.finditer(pattern, table.words)]
        if len(rows := np.unique(np.searchsorted(ends, offsets, side="right"))):
            scores[rows] += np.log((1 + len(ends)) / len(rows))
    ranked = np.flatnonzero(scores)
    ranked = ranked[np.argsort(-scores[ranked], kind="stable")]
    steps = np.flatnonzero(np.diff(scores[ranked])) + 1
    return [tier.tolist() for tier in np.split(ranked, steps) if len(tier)]


def _patterns(question: str) -> Iterator[str]:
    """Each starts with a literal, which is many times faster to search for than a boundary."""
    yield from _ISO_DATE.findall(question)
    for word in words(_ISO_DATE.sub(" ", question)):
        if word in FUNCTION_WORDS:
            continue
        if word in _MONTHS:
            yield rf"-{_MONTHS[word]:02}-(?<=\d{{4}}-..-)"
        if not word.isascii():  # Its script may have no spaces.
            yield re.escape(word)
            continue
        root = stem(word) if word.startswith(stem(word)) else stem(word)[:-1]  # city, citi
        root, end = (root, "") if len(root) >= SHORTEST_PREFIX and word.isalpha() else (word, r"\b")
        yield rf"{root}(?<![\w.]{root}){end}" if word.isdigit() else rf"{root}(?<!\w{root}){end}"
