"""The difference between two texts, by lines and then by words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal

from rapidfuzz.distance import Indel

CONTEXT = 3  # lines
# Comparing takes memory in the product of the two lengths. Past this, all counts as changed.
MOST_COMPARED = 20_000
ALIKE = 0.4  # With less in common, marking single words would only be noise.

_WORD = re.compile(r"\w+|\n|[^\S\n]+|.")

Run = tuple[str, bool]  # text, and whether it changed


@dataclass(frozen=True, slots=True)
class Row:
    """A line. A "gap" stands for `skipped` lines that are the same in both."""

    kind: Literal["same", "removed", "added", "gap"]
    runs: Sequence[Run] = ()
    skipped: int = 0

    @property
    def tag(self) -> str:
        return {"removed": "del", "added": "ins"}.get(self.kind, "p")


def diff(old: str, new: str) -> list[Row]:
    """Compare two texts line by line. There are no rows if they are the same."""
    before, after = old.splitlines(), new.splitlines()
    if before == after:
        return []
    rows: list[Row] = []
    i = j = 0
    for start, other, size in _common(before, after):
        rows += _changed(before[i:start], after[j:other])
        i, j = start + size, other + size
        rows += _same(before[start:i], first=not rows, last=(i, j) == (len(before), len(after)))
    return rows


def _common(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    """The runs that both have, as their two starts and their size. The last is empty."""
    if max(len(old), len(new)) > MOST_COMPARED:
        return [(len(old), len(new), 0)]
    return [(each.a, each.b, each.size) for each in Indel.editops(old, new).as_matching_blocks()]


def _same(lines: Sequence[str], *, first: bool, last: bool) -> list[Row]:
    head, tail = CONTEXT * (not first), CONTEXT * (not last)
    rows = [Row("same", [(line, False)]) for line in lines]
    if (skipped := len(lines) - head - tail) > 1:
        rows[head : head + skipped] = [Row("gap", skipped=skipped)]
    return rows


def _changed(removed: Sequence[str], added: Sequence[str]) -> list[Row]:
    old, new = (_WORD.findall("".join(f"{line}\n" for line in lines)) for lines in (removed, added))
    common = _common(old, new)
    kept_old = {start + n for start, _, size in common for n in range(size)}
    kept_new = {start + n for _, start, size in common for n in range(size)}
    shared = sum(len(old[at].strip()) for at in kept_old)
    if shared <= ALIKE * min(sum(len(word.strip()) for word in words) for words in (old, new)):
        kept_old, kept_new = set(range(len(old))), set(range(len(new)))
    return [
        *(Row("removed", runs) for runs in _lines(old, kept_old)),
        *(Row("added", runs) for runs in _lines(new, kept_new)),
    ]


def _lines(words: Sequence[str], kept: set[int]) -> Iterator[list[Run]]:
    line: list[Run] = []
    for at, word in enumerate(words):
        if word == "\n":
            yield [
                ("".join(w for w, _ in run), changed)
                for changed, run in groupby(line, itemgetter(1))
            ]
            line = []
        else:
            line.append((word, at not in kept))
