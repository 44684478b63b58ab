"""Cuts a text that does not fit down to a run of its lines, and says which lines those are."""

from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from knowledge import tokens
from knowledge.search.words import terms


class Lines(NamedTuple):
    """Lines `first` to `last` of `total`, counted from 1."""

    first: int
    last: int
    total: int


def excerpt(text: str, room: int, wanted: Collection[int]) -> tuple[int, int]:
    """The span of at most `room` tokens that has most of the `wanted` terms, or else the first."""
    lines = text.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, lines))]
    sizes = [0, *accumulate(map(tokens.count, lines))]
    found = [set(terms(line)).intersection(wanted) if wanted else set() for line in lines]
    uses = {term: sum(term in each for each in found) for term in wanted}
    gains = [0, *accumulate(sum(1 / uses[term] for term in each) for each in found)]
    ends = [bisect_right(sizes, size + room) - 1 for size in sizes[:-1]]
    best = max(round(gains[end] - gains[first], 6) for first, end in enumerate(ends))
    equal = [first for first, end in enumerate(ends) if round(gains[end] - gains[first], 6) == best]
    # The middle one leaves some lines on both sides of what matched.
    first = equal[len(equal) // 2] if equal[0] else 0
    start = offsets[first]
    whole_lines = text[start : offsets[ends[first]]].rstrip()
    return start, start + len(whole_lines or tokens.clip(text[start:], room))


def lines_of(text: str, start: int, end: int) -> Lines:
    return Lines(*(text.count("\n", 0, at) + 1 for at in (start, end, len(text))))
