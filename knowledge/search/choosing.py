"""Spending a number of tokens on the passages that are most worth them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.search.index import Index, Mask, Positions, Scores
from knowledge.search.questions import Question
from knowledge.search.ranking import Ranking, Units, rank

# Short texts are the best buy, and would crowd out a long one that holds the very answer. So the
# closest passages are taken first, whatever they are part of.
CLOSEST = 2
CLOSEST_SHARE = 0.25
WHOLE_SHARE = 0.5  # Of a text that would take more of the room, only a passage is sent.
THRIFT = 0.5  # The power of its tokens that a text's probability is divided by.
FAINTEST = 9.0  # Room is left unused rather than spent on what is e⁹ times less likely.
MOST_CANDIDATES = 300
SMALLEST = 12  # Tokens that are not worth looking further for.


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: int
    file: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Labels:
    """The tokens that it takes to say where an excerpt is from."""

    source: int
    day: int
    file: int


def choose(
    index: Index,
    allowed: Mask,
    readings: Sequence[tuple[Question, float]],
    room: int,
    labels: Labels,
) -> list[Excerpt]:
    """Excerpts that fit `room`, the best first. Each reading of the question has a likelihood."""
    units = Units(index, allowed)
    if not len(units):
        return []
    ranking = _mixed([(rank(units, question), weight) for question, weight in readings])
    basket = _Basket(units, labels)
    for number, passage in enumerate(_top(ranking.passages, CLOSEST)):
        if number:
            basket.add(passage, passage + 1, int(room * CLOSEST_SHARE))
        elif not basket.add_unit(units.of_passage[passage], int(room * WHOLE_SHARE)):
            basket.add(passage, passage + 1, room)
    worth = ranking.units - (THRIFT * np.log(units.tokens + 4)).astype(np.float32)
    for unit in _top(worth, MOST_CANDIDATES):
        first, last = units.bounds[unit : unit + 2].tolist()
        taken = units.tokens[unit] <= room * WHOLE_SHARE and basket.add(first, last, room)
        if not taken:
            best = first + int(ranking.passages[first:last].argmax())
            basket.add(best, best + 1, room)
        if room - basket.spent < SMALLEST:
            break
    return basket.excerpts()


def files_about(index: Index, question: Question, files: Collection[int]) -> set[int]:
    """Those of `files` that have the page asked for, or half the question's words in a passage."""
    shared = np.zeros(len(index), np.int32)
    for found in index.occurrences(question.terms):
        shared[found] += 1
    wanted = max(len(question.terms) / 2, 2 if len(question.terms) > 1 else 1)
    matching = np.concatenate(
        [np.flatnonzero(shared >= wanted), *index.occurrences(question.places)]
    )
    return set(files) & set(index["file"][matching].tolist())


def _mixed(rankings: list[tuple[Ranking, float]]) -> Ranking:
    return Ranking(
        np.maximum.reduce([each.passages + np.float32(np.log(p)) for each, p in rankings]),
        np.maximum.reduce([each.units + np.float32(np.log(p)) for each, p in rankings]),
    )


def _top(scores: Scores, most: int) -> list[int]:
    """The highest first, and of equals the newest."""
    kept: Positions = np.flatnonzero(scores > scores.max() - FAINTEST)
    if len(kept) > most:
        least = np.partition(scores[kept], -most)[-most]
        kept = kept[scores[kept] >= least]
    ordered: list[int] = kept[np.argsort(scores[kept], kind="stable")][::-1][:most].tolist()
    return ordered


class _Basket:
    def __init__(self, units: Units, labels: Labels) -> None:
        self.units, self.labels = units, labels
        self.spent = 0
        self.taken: dict[int, None] = {}
        self.days: set[int] = set()

    def add_unit(self, unit: int, limit: int) -> bool:
        first, last = self.units.bounds[unit : unit + 2].tolist()
        return self.add(first, last, limit)

    def add(self, first: int, last: int, limit: int) -> bool:
        """Take these passages of one unit, unless that would bring the total past `limit`."""
        new = [passage for passage in range(first, last) if passage not in self.taken]
        if not new:
            return True
        day = int(self.units.days[self.units.of_passage[first]])
        cost = sum(int(self.units.passage_tokens[passage]) for passage in new)
        if not day:
            cost += self.labels.file
        else:
            cost += self.labels.source + (day not in self.days) * self.labels.day
        if self.spent + cost > limit:
            return False
        self.spent += cost
        self.taken |= dict.fromkeys(new)
        self.days.add(day)
        return True

    def excerpts(self) -> list[Excerpt]:
        at = self.units.passages[list(self.taken)]
        columns = (
            self.units.index[name][at].tolist() for name in ("source", "file", "start", "end")
        )
        return [Excerpt(*row) for row in zip(*columns, strict=True)]
