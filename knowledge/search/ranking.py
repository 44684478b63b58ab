"""Which passages answer a question, and which of them are worth their tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.search.index import Index, Mask
from knowledge.search.questions import Question


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: int
    file: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Labels:
    """What the reader's labels cost, in tokens."""

    source: int
    day: int
    file: int


def choose(
    index: Index, allowed: Mask, questions: Sequence[Question], room: int, labels: Labels
) -> list[Excerpt]:
    """Excerpts that fit `room`, the best first."""
    scores = np.zeros(len(index))
    for found in index.occurrences(questions[0].terms + questions[0].places):
        scores[found] += np.log(1 + len(index) / (1 + len(found)))
    scores *= allowed
    chosen = []
    for at in np.argsort(-scores)[:200]:
        cost = index["tokens"][at] + labels.source + labels.day
        if scores[at] and cost <= room:
            room -= cost
            chosen.append(Excerpt(*(int(index[c][at]) for c in ("source", "file", "start", "end"))))
    return chosen
