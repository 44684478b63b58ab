"""Where a stretch turns to a new subject, judged by how the user's messages open."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models.functions import Substr

from chat.models import Conversation, Message
from knowledge.search.words import terms

ROWS = 24  # Up to this many questions are all listed. Of more, about this many are chosen.
SAMPLED_DEPTHS = 500
OPENING_CHARACTERS = 160
TITLE_CHARACTERS = 72
NEIGHBOURS = 3  # questions on each side that one is compared with
TELLING_TERMS = 3  # "Thanks, go on" has fewer.
_MARKUP = re.compile(r"^[ #>*-]+|[*`]{2,}", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Question:
    depth: int
    opening: str
    terms: frozenset[int]

    @property
    def title(self) -> str:
        """Its opening words. A first paragraph stands alone, unless it is as short as "Hi!"."""
        plain = _MARKUP.sub("", self.opening).strip()
        first = plain.partition("\n\n")[0]
        words = " ".join((first if len(first) > TITLE_CHARACTERS // 3 else plain).split())
        if len(words) <= TITLE_CHARACTERS:
            return words
        last_space = words.rfind(" ", TITLE_CHARACTERS // 2, TITLE_CHARACTERS)
        return words[: last_space if last_space > 0 else TITLE_CHARACTERS - 1].rstrip(",.") + "…"


def starts(conversation: Conversation, breaks: Sequence[int]) -> dict[int, str]:
    """The title of each subject by its first depth, in order. No subject crosses a break.

    The first and the last of `breaks` are the ends of the stretch.
    """
    questions = _questions(conversation, breaks)
    depths = [question.depth for question in questions]
    found: dict[int, str] = {}
    for first, end in pairwise(breaks):
        own = questions[bisect_left(depths, first) : bisect_left(depths, end)]
        if len(questions) > ROWS:
            own = list(_turning_points(own, round(ROWS * len(own) / len(questions))))
        found[first] = own[0].title if own else ""
        found |= {question.depth: question.title for question in own[1:]}
    return found


def _questions(conversation: Conversation, breaks: Sequence[int]) -> list[Question]:
    """The user's messages, or an even sample. An odd stride meets the user every other time."""
    stride = (breaks[-1] - breaks[0]) // SAMPLED_DEPTHS | 1
    openers = (depth for first, end in pairwise(breaks) for depth in range(first, end)[:2])
    depths = {*range(breaks[0], breaks[-1], stride), *openers}
    asked = conversation.branch().filter(
        depth__in=depths, role=Message.Role.USER, carries_summary=False
    )
    rows = asked.values_list("depth", Substr("text", 1, OPENING_CHARACTERS))
    return [Question(depth, text, frozenset(terms(text))) for depth, text in rows if text.strip()]


def _turning_points(questions: Sequence[Question], most: int) -> Iterator[Question]:
    """The first question that says something, and then those that change the subject most."""
    telling = [each for each in questions if len(each.terms) >= TELLING_TERMS] or questions
    if not telling:
        return
    chosen, spacing = [0], len(telling) / max(most, 1) / 2
    for index in sorted(range(1, len(telling)), key=lambda index: -_novelty(telling, index)):
        if len(chosen) < most and all(abs(index - other) >= spacing for other in chosen):
            chosen.append(index)
    yield from (telling[index] for index in sorted(chosen))


def _novelty(questions: Sequence[Question], index: int) -> float:
    """The share of a question's terms that are new. Those that later ones take up count thrice."""
    own = questions[index].terms
    new = own.difference(*(each.terms for each in questions[max(index - NEIGHBOURS, 0) : index]))
    dropped = new.difference(*(each.terms for each in questions[index + 1 :][:NEIGHBOURS]))
    return (3 * len(new) - 2 * len(dropped)) / (len(own) + TELLING_TERMS)
