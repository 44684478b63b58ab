"""How likely each text is to hold what a question needs: keywords and meaning, fused.

A unit is a whole source, such as a message, or one passage of a file. Its score is a weighted sum
of signals, and reads as a log-probability. docs/recall.md says where the weights come from.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knowledge.search.index import Index, Mask, Positions, Scores
from knowledge.search.periods import Period
from knowledge.search.questions import Question

WEIGHTS = {
    "keywords": 1.0,
    "meaning": 6.0,
    "coverage": 3.0,
    "context": 2.3,
    "date": 3.5,
    "after": 0.3,
    "before": 0.6,
    "second_after": 1.2,
    "same_day": 1.5,
    "length": -0.5,
}
# A word counts for a unit's neighbours too: an answer seldom repeats the words of its question.
CONTEXT = ((-2, 0.4), (-1, 0.5), (2, 0.5), (1, 0.7), (0, 1.0))
MATCH = 3.0  # The weight of keywords when a passage is judged by itself.
K1, B = 1.2, 0.3  # BM25's constants
MOST_TERMS = 32
RELATED = 0.2  # The cosine below which two texts have nothing to do with each other.
USUAL_TOKENS = 50
PLACE = 4.0  # A page that is asked for by number outweighs any words.


class Units:
    """The passages that may be recalled, grouped into units and in order."""

    def __init__(self, index: Index, allowed: Mask) -> None:
        self.index = index
        self.passages: Positions = np.flatnonzero(allowed)
        source = index["source"][self.passages]
        opens = (np.diff(source, prepend=-1) != 0) | (source == 0)
        self.bounds: Positions = np.append(np.flatnonzero(opens), len(source))
        self.of_passage: Positions = np.cumsum(opens) - 1
        self._numbers = np.where(allowed, np.cumsum(allowed) - 1, -1)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def passage_tokens(self) -> NDArray[np.int64]:
        return self.index["tokens"][self.passages]

    @cached_property
    def tokens(self) -> NDArray[np.int64]:
        return np.diff(np.append(0, np.cumsum(self.passage_tokens))[self.bounds])

    @cached_property
    def days(self) -> NDArray[np.int64]:
        return self.index["day"][self.passages[self.bounds[:-1]]]

    def occurrences(self, terms: tuple[int, ...]) -> list[Positions]:
        """As `Index.occurrences`, counting among these passages only."""
        numbered = (self._numbers[found] for found in self.index.occurrences(terms))
        return [found[found >= 0] for found in numbered]

    def best(self, scores: Scores) -> Scores:
        """For each unit, the highest score among its passages."""
        return _highest(self.of_passage, scores, len(self))


@dataclass(frozen=True, slots=True)
class Ranking:
    """Both are minus infinity for what has nothing to do with the question."""

    passages: Scores  # how well each passage matches by itself; the best has 0
    units: Scores  # the log-probability of each unit


def rank(units: Units, question: Question, boosts: Scores) -> Ranking:
    """Score the passages and the units. `boosts` are added to the log-odds of each passage."""
    matches, signals, related = evidence(units, question)
    boost = units.best(boosts[units.passages])
    related |= (boost > 0) | (question.about_whole and not question.has_subject)
    if not related.any():
        return Ranking(np.full_like(matches, -np.inf), np.full(len(units), -np.inf, np.float32))
    scores = np.sum([WEIGHTS[name] * signal for name, signal in signals.items()], axis=0)
    scores += boost
    matches += boost[units.of_passage]
    scores[~related] = -np.inf
    scores -= scores.max()
    matches[~related[units.of_passage]] = -np.inf
    return Ranking(matches - matches.max(), scores - np.log(np.exp(scores).sum()))


def evidence(units: Units, question: Question) -> tuple[Scores, dict[str, Scores], Mask]:
    """Each passage's own match, each unit's signals, and which units are related at all."""
    found = sorted(filter(len, units.occurrences(question.terms)), key=len)[:MOST_TERMS]
    keywords = bm25(units, found)
    for on_page in units.occurrences(question.places):
        keywords[on_page] += PLACE
    meaning = _meaning(units, question)
    dated = _near_dates(units.days, question.periods)
    matches = MATCH * keywords + WEIGHTS["meaning"] * meaning
    matches += WEIGHTS["date"] * dated[units.of_passage]
    relevance = np.exp((units.best(matches) - matches.max()) / 2)
    coverage, context = _coverage(units, found)
    signals: dict[str, Scores] = {
        "keywords": units.best(keywords),
        "meaning": units.best(meaning),
        "coverage": coverage / np.float32(min(len(question.terms) + 1, MOST_TERMS)),
        "context": context,
        "date": dated,
        "after": _shifted(relevance, 1),
        "before": _shifted(relevance, -1),
        "second_after": _shifted(relevance, 2),
        "same_day": _best_of_day(units.days, relevance),
        "length": _oddness_of_length(units, question),
    }
    close = signals["meaning"] > RELATED
    related = (context > 0) | (signals["keywords"] > 0) | (dated > 0.1)
    return matches, signals, related | close | np.roll(close, 1) | np.roll(close, -1)


def bm25(units: Units, found: list[Positions]) -> Scores:
    lengths = units.index["length"][units.passages]
    usual = max(1.0, float(lengths.mean()))
    scores = np.zeros(len(lengths), np.float32)
    for occurrences in found:
        passages, counts = _tally(occurrences)
        damping = K1 * (1 - B + B * lengths[passages] / usual)
        scores[passages] += rarity(len(passages), len(lengths)) * counts / (counts + damping)
    return _scaled(scores)


def _meaning(units: Units, question: Question) -> Scores:
    """A passage that is still to be embedded counts as an average one."""
    if question.vector is None:
        return np.zeros(len(units.passages), np.float32)
    cosines = units.index.similarity(question.vector)[units.passages]
    if (waiting := np.isnan(cosines)).any():
        cosines[waiting] = 0 if waiting.all() else cosines[~waiting].mean()
    return cosines


def _coverage(units: Units, found: list[Positions]) -> tuple[Scores, Scores]:
    """How many of the question's words each unit has, and how much of them it or those near do."""
    coverage = np.zeros(len(units), np.float32)
    context = np.zeros(len(units) + 4, np.float32)
    for occurrences in found:
        having, _ = _tally(units.of_passage[occurrences])
        coverage[having] += 1
        weight, near = rarity(len(having), len(units)), np.zeros_like(context)
        for offset, share in CONTEXT:
            near[having + (2 + offset)] = share * weight
        context += near
    return coverage, _scaled(context[2:-2])


def _near_dates(days: NDArray[np.int64], periods: tuple[Period, ...]) -> Scores:
    """How near each day is to the periods. People tell of things mostly after they happen."""
    nearness = np.zeros(len(days), np.float32)
    for first, last in ((first.toordinal(), last.toordinal()) for first, last in periods):
        distance = np.maximum(first - days, 0) / 2 + np.maximum(days - last, 0) / 10
        np.maximum(nearness, np.exp(-distance, dtype=np.float32), out=nearness)
    return nearness


def _oddness_of_length(units: Units, question: Question) -> Scores:
    """How far each unit's length is from that of a fact, which takes a few sentences.

    For an earlier answer, though, the longer is the likelier.
    """
    longer: Scores = np.log((units.tokens + 5) / (USUAL_TOKENS + 5), dtype=np.float32)
    return -2 * longer if question.wants_answer else longer * longer


def _best_of_day(days: NDArray[np.int64], relevance: Scores) -> Scores:
    sittings: Positions = np.cumsum(np.diff(days, prepend=days[0]) != 0)
    return _highest(sittings, relevance, sittings[-1] + 1)[sittings]


def _highest(groups: Positions, scores: Scores, count: int) -> Scores:
    highest = np.full(count, -np.inf, np.float32)
    np.maximum.at(highest, groups, scores)
    return highest


def _tally(ordered: Positions) -> tuple[Positions, Positions]:
    """As `np.unique` with counts, which would sort them again."""
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    return ordered[edges[:-1]], edges[1:] - edges[:-1]


def rarity(having: int, total: int) -> float:
    return float(np.log(1 + (total - having + 0.5) / (having + 0.5)))


def _scaled(scores: Scores) -> Scores:
    scaled: Scores = scores / np.float32(scores.max() or 1)
    return scaled


def _shifted(scores: Scores, by: int) -> Scores:
    padded = np.concatenate([np.zeros(2, np.float32), scores, np.zeros(2, np.float32)])
    return padded[2 - by :][: len(scores)]
