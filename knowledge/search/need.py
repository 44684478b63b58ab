"""How likely a turn is to need older words, as against going on from the last reply or chatting.

Two logistic models weigh how the turn matches the old part, the kept part and the last turn.
docs/recall.md says where the weights come from.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from knowledge.search.index import Index, Mask
from knowledge.search.questions import Question
from knowledge.search.ranking import rarity

Weights = dict[str, float]

# Whether it has to do with the old part at all, unlike small talk; then whether it looks back.
RELATED: Weights = {
    "constant": -8.3,
    "about_past": 5.6,
    "personal": 3.0,
    "old_meaning": 20.0,
    "only_old_words": 1.8,
    "unseen_words": -3.5,
    "lead": 4.1,
    "foreign": -3.5,  # To an English embedding model, all texts in one other language are alike.
}
LOOKS_BACK: Weights = {
    "constant": -1.6,
    "asks": 1.7,
    "only_asks": 3.5,
    "about_past": 1.7,
    "old_words": 2.1,
    "only_old_words": 1.5,
    "last_words": -7.0,
    "last_meaning": -3.2,
}
# The same two, for a chat that has no embeddings.
RELATED_BY_WORDS: Weights = {"constant": 1.0, "about_past": 5.0, "unseen_words": -6.3, "lead": 7.8}
LOOKS_BACK_BY_WORDS: Weights = {
    "constant": -3.0,
    "asks": 1.9,
    "only_asks": 3.5,
    "about_past": 1.9,
    "old_words": 1.9,
    "only_old_words": 2.0,
    "last_words": -8.2,
}
LEAST_RELATED = 0.35
STRONG_MATCH = 0.3  # the share of a question's words that one passage has
# The least likelihood of a strong match, of a bare question, and of "remind me" or "did I".
ON_A_STRONG_MATCH, ON_A_QUESTION, ON_A_REMINDER = 0.15, 0.36, 0.65
CLOSE_MEANING = 0.25
# Added to the weight of a question's words, so that one word alone decides little.
PRIOR = 2.0
# The weight of three or four rare words. A long message that shares that much has matched.
AMPLE = 16.0
LAST_PASSAGES = 6
FEWEST_PASSAGES = 100  # Among a handful, no word would count as rare.


def likelihood(
    index: Index, old: Mask, kept: Mask, last: Collection[int], question: Question
) -> float:
    """The probability that `question` looks back. `last` are the terms of the turn before it."""
    found = signals(index, old, kept, last, question)
    models = (
        (RELATED, LOOKS_BACK) if "old_meaning" in found else (RELATED_BY_WORDS, LOOKS_BACK_BY_WORDS)
    )
    scores = np.array([sum(each * found[name] for name, each in model.items()) for model in models])
    related, looks_back = (1 / (1 + np.exp(-scores))).tolist()
    if related < LEAST_RELATED:
        return 0
    strong = found["old_words"] >= STRONG_MATCH and found["only_old_words"] >= STRONG_MATCH
    reminder = question.asks and question.about_past and not question.wants_answer
    least = ON_A_STRONG_MATCH * strong, ON_A_QUESTION * question.only_asks, ON_A_REMINDER * reminder
    return float(related * max(looks_back, *least))


def matches_well(index: Index, old: Mask, question: Question) -> bool:
    """Whether one of the `old` passages has a good part of the question's words."""
    found = signals(index, old, np.zeros_like(old), (), replace(question, vector=None))
    return found["old_words"] >= STRONG_MATCH


def touches(index: Index, some: Mask, question: Question) -> bool:
    """Whether `some` passages have a page, a word or the meaning that the question asks for."""
    if any(some[found].any() for found in index.occurrences(question.terms + question.places)):
        return True
    return question.vector is not None and bool(
        (index.similarity(question.vector)[some] > CLOSE_MEANING).any()
    )


def signals(
    index: Index, old: Mask, kept: Mask, last: Collection[int], question: Question
) -> dict[str, float]:
    """What the model weighs. Those of meaning are left out until the passages are embedded."""
    seen = old | kept
    count, shared = max(int(seen.sum()), FEWEST_PASSAGES), np.zeros(len(index), np.float32)
    total, only_old, unseen, in_last = PRIOR, 0.0, 0.0, 0.0
    for term, found in zip(question.terms, index.occurrences(question.terms), strict=True):
        found = found[seen[found]]
        weight = rarity(min(len(found), count), count)  # `found` counts repeats too.
        shared[found] += weight
        total += weight
        if term in last:
            in_last += weight
        elif not len(found):
            unseen += weight
        elif not kept[found].any():
            only_old += weight
    best_old, best_kept = (float(shared.max(where=part, initial=0)) for part in (old, kept))
    return {
        "constant": 1,
        "asks": question.asks,
        "only_asks": question.only_asks,
        "personal": question.personal,
        "foreign": question.foreign,
        "about_past": question.about_past or question.about_whole,
        "old_words": best_old / total,
        "last_words": in_last / total,
        "only_old_words": only_old / total,
        "unseen_words": unseen / total,
        "lead": float(np.clip((best_old - best_kept) / AMPLE, 0, 1)),
        **_meanings(index, old, kept, question),
    }


def _meanings(index: Index, old: Mask, kept: Mask, question: Question) -> dict[str, float]:
    if question.vector is None:
        return {}
    cosines = index.similarity(question.vector)
    embedded = ~np.isnan(cosines)
    older, newer = cosines[old & embedded], cosines[kept & embedded]
    if len(older) * 2 <= old.sum():
        return {}
    usual = float(older.mean())
    return {
        "old_meaning": float(older.max()),
        "last_meaning": float(newer[-LAST_PASSAGES:].max(initial=usual)),
    }
