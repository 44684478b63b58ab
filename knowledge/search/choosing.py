"""Spending a number of tokens on the passages that are most worth them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from knowledge.search import revisions
from knowledge.search.index import Index, Mask, Positions, Scores
from knowledge.search.questions import Question
from knowledge.search.ranking import Ranking, Units, rank

# Short texts are the best buy, and would crowd out a long one that holds the very answer. So the
# closest passages are taken first, whatever they are part of.
CLOSEST = 2
CLOSEST_SHARE = 0.25
# Of a text that would take more of the room, only a passage is sent. An answer that is asked for
# may take more.
WHOLE_SHARE, ANSWER_SHARE = 0.35, 0.5
# The power of its tokens that a text's probability is divided by, and that for an answer.
THRIFT, ANSWER_THRIFT = 0.8, 0.5
FAINTEST = 10.0  # Room is left unused rather than spent on what is e¹⁰ times less likely.
MOST_CANDIDATES = 300
REVISIONS = 300  # Tokens for the later words that may revise the best match.
MOST_REVISIONS = 20
STRETCHES = 12  # A question about the whole draws on each.
SAME_SUBJECT, AS_CLOSE = 0.25, 0.1  # A file matches from this cosine, if nothing is much closer.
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


@dataclass(frozen=True, slots=True)
class Search:
    index: Index
    allowed: Mask
    readings: Sequence[tuple[Question, float]]  # each with its likelihood, the plain one first
    boosts: Scores  # added to each passage's log-odds
    thorough: bool = False  # Even what is very unlikely is worth the room.


def choose(search: Search, room: int, labels: Labels) -> list[Excerpt]:
    """Excerpts that fit `room`, the best first, each followed by what may revise it."""
    units = Units(search.index, search.allowed)
    if not len(units):
        return []
    question, faintest = search.readings[0][0], np.inf if search.thorough else FAINTEST
    ranking = _mixed([(rank(units, each, search.boosts), p) for each, p in search.readings])
    thrift = ANSWER_THRIFT if question.wants_answer else THRIFT
    worth = ranking.units - (thrift * np.log(units.tokens + 4)).astype(np.float32)
    basket = _Basket(units, labels)
    if question.terms or question.vector is not None:
        _add_best_match(basket, ranking, worth, question, room)
    candidates = _top(worth, MOST_CANDIDATES + room // 40, faintest)
    if question.about_whole:
        candidates = _spread(worth, faintest, evenly=not question.has_subject)
    for unit in candidates:
        basket.add_best(unit, ranking.passages, _longest(question, room), room)
        if room - basket.spent < SMALLEST:
            break
    return basket.excerpts()


def _add_best_match(
    basket: "_Basket", ranking: Ranking, worth: Scores, question: Question, room: int
) -> None:
    """Take the closest passages, the likeliest statement, and what may revise that."""
    units = basket.units
    for number, passage in enumerate(_top(ranking.passages, CLOSEST, FAINTEST)):
        if number:
            basket.add(passage, passage + 1, int(room * CLOSEST_SHARE))
        elif not basket.add_unit(units.of_passage[passage], _longest(question, room)):
            basket.add(passage, passage + 1, room)
    limit = min(basket.spent + min(room // 2, REVISIONS + room // 20), room)
    for unit in _top(worth, 1, FAINTEST):  # before its revisions, which make no sense alone
        basket.add_best(unit, ranking.passages, _longest(question, room), limit)
    likeness = revisions.likeness(units, ranking, question)
    for unit in _top(units.best(likeness), MOST_REVISIONS, np.inf):
        basket.add_best(unit, likeness, revisions.LONGEST_STATEMENT, limit)


def _longest(question: Question, room: int) -> int:
    """The tokens up to which a text is sent whole."""
    return int(room * (ANSWER_SHARE if question.wants_answer else WHOLE_SHARE))


def files_about(index: Index, question: Question, files: Collection[int]) -> set[int]:
    """Those of `files` with a passage that has the question's page, meaning or half its words."""
    shared = np.zeros(len(index), np.int32)
    for found in index.occurrences(question.terms):
        shared[found] += 1
    matching = shared >= max(len(question.terms) / 2, 2 if len(question.terms) > 1 else 1)
    for found in index.occurrences(question.places):
        matching[found] = True
    if question.vector is not None and question.has_subject:
        cosines = np.nan_to_num(index.similarity(question.vector))
        matching |= cosines >= max(SAME_SUBJECT, cosines.max(initial=0) - AS_CLOSE)
    return set(files) & set(index["file"][matching].tolist())


def _spread(worth: Scores, faintest: float, *, evenly: bool) -> list[int]:
    """The units by worth, with each stretch of the whole lifted towards the best stretch."""
    size = -(-len(worth) // STRETCHES)
    stretches = [
        [start + unit for unit in _top(worth[start : start + size], MOST_CANDIDATES, faintest)]
        for start in range(0, len(worth), size)
    ]
    if evenly:
        return [unit for row in zip_longest(*stretches) for unit in row if unit is not None]
    lifted = {unit: worth[unit] - worth[units[0]] / 2 for units in stretches for unit in units}
    return sorted(lifted, key=lifted.__getitem__, reverse=True)


def _mixed(rankings: list[tuple[Ranking, float]]) -> Ranking:
    return Ranking(
        np.maximum.reduce([each.passages + np.float32(np.log(p)) for each, p in rankings]),
        np.maximum.reduce([each.units + np.float32(np.log(p)) for each, p in rankings]),
    )


def _top(scores: Scores, most: int, faintest: float) -> list[int]:
    """Where the highest scores are, down to `faintest` below the best. Of equals, the newest."""
    kept: Positions = np.flatnonzero(scores > scores.max() - faintest)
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

    def add_best(self, unit: int, scores: Scores, longest: int, limit: int) -> None:
        """Take the unit whole if it fits and has at most `longest` tokens, or its best passage."""
        if self.units.tokens[unit] > longest or not self.add_unit(unit, limit):
            first, last = self.units.bounds[unit : unit + 2].tolist()
            best = first + int(scores[first:last].argmax())
            self.add(best, best + 1, limit)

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
