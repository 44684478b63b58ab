"""The later words that may revise what a question matches best.

A correction seldom repeats the question's words: "we can spend 60 now" revises "the storage budget
is 25". It is closer to the question and the old statement together than to either.
"""

import numpy as np

from knowledge.search.embedding import SCALE, Vector
from knowledge.search.index import Scores
from knowledge.search.questions import Question
from knowledge.search.ranking import MOST_TERMS, Ranking, Units, bm25

LONGEST_STATEMENT = 200  # tokens
KEYWORDS = 0.1  # their weight, beside a cosine
BREVITY = 0.1  # People correct themselves in a line or two.
LEAST_COSINE = 0.05


def likeness(units: Units, ranking: Ranking, question: Question) -> Scores:
    """Each passage's likeness to the best-matching statement; minus infinity unless it is later."""
    index, scores = units.index, np.full(len(units.passages), -np.inf, np.float32)
    statements = np.where(
        (units.days > 0) & (units.tokens <= LONGEST_STATEMENT), ranking.units, -np.inf
    )
    if not np.isfinite(statements.max()):
        return scores
    first, later = units.bounds[statements.argmax() :][:2].tolist()
    position = int(units.passages[first + ranking.passages[first:later].argmax()])
    terms, vector = index.describe(position)
    found = sorted(filter(len, units.occurrences(tuple({*terms, *question.terms}))), key=len)
    keywords = bm25(units, found[:MOST_TERMS])
    cosines = np.zeros_like(scores)
    if vector is not None and question.vector is not None:
        together = _mean(vector, question.vector)
        cosines = np.nan_to_num(index.similarity(together, position)[units.passages])
    alike = ((cosines > LEAST_COSINE) | (keywords > 0)) & (units.days > 0)[units.of_passage]
    alike[:later] = False
    length = np.log(units.tokens + 20, dtype=np.float32)[units.of_passage]
    scores[alike] = (cosines + KEYWORDS * keywords - BREVITY * length)[alike]
    return scores


def _mean(one: Vector, other: Vector) -> Vector:
    both = one.astype(np.float32) + other
    mean: Vector = np.rint(both * SCALE / (np.linalg.norm(both) or 1)).clip(-127, 127).astype("i1")
    return mean
