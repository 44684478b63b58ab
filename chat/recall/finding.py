"""What a question brings back: nothing for small talk, and much for a look back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePath

import numpy as np
from django.utils import timezone

from chat import documents
from chat.context import recalled
from chat.context.budget import LOOKS_BACK, UNSURE, Budget
from chat.context.values import Cutoffs, Entry, Recalled, Reference, Transcript
from chat.models import Conversation
from chat.recall import scope as scopes
from chat.recall.judging import cited, likelihood_of
from chat.recall.quoting import quote
from chat.recall.rows import as_rows
from chat.recall.scope import Scope
from knowledge import tokens
from knowledge.search import embedding, need, questions
from knowledge.search.choosing import Labels, Search, choose, files_about
from knowledge.search.questions import Question
from knowledge.search.words import substance, terms

# "Assistant:", "2027-01-02" and "File: annual report.pdf, page 150", each with its line break.
LABELS = Labels(source=2, day=7, file=14)
FOLLOWED_CHARACTERS = 500  # How much of each message of the turn before a follow-up is read.
MOST_FOLLOW_UP_WORDS = 4
# Added to the log-odds of a message of the day that a question names, with or without a subject.
ON_THE_DAY, ONLY_THE_DAY = 4.0, 12.0
USUAL_PASSAGE = 150  # tokens. With less room left than this, more would have been sent.


@dataclass(frozen=True, slots=True)
class Found:
    documents: tuple[Recalled, ...] = ()
    passages: tuple[Recalled, ...] = ()  # the best first
    unsent_files: tuple[int, ...] = ()
    cut_short: bool = False
    looks_back: bool = False


def find(
    conversation: Conversation, transcript: Transcript, budget: Budget, free: int, *, sure: bool
) -> Found:
    """Passages for the question being answered, within `free` tokens. `sure` spends them all."""
    *earlier, asked, _reply = transcript.entries
    before, cutoffs = earlier[-2:], transcript.cutoffs
    select = partial(
        documents.for_turn,
        conversation,
        asked.text,
        "\n".join(entry.text for entry in before),
        cutoffs.summary,
        free - _frame(),
        question_id=asked.id,
        budget=budget,
    )
    if not budget.recalls and not cutoffs.files:
        return Found(select(vector=None).passages)
    scope = scopes.of(conversation, cutoffs, before=transcript.entries[0].id, asked_at=asked.depth)
    question = _parse(asked.text, scope)
    selection = select(vector=question.vector)
    readings = [(question, 1.0)]
    if not (question.has_subject and need.matches_well(scope.index, scope.old, question)):
        readings += _as_follow_up(asked.text, before, scope)
    days = question.days_ago + (question.periods if not question.has_subject else ())
    named_days = scope.said_during(days if question.asks or question.about_past else ())
    likelihood = 1.0 if sure else likelihood_of(scope, readings, earlier, asked, named_days)
    if selection.is_subject and _is_plain_order(asked.text, question) and likelihood < 1:
        likelihood = min(likelihood, UNSURE)  # It needs little but its document.
    wanted = room = free - size_of(selection.passages)
    if not sure:
        wanted = budget.recall_room(likelihood, room)
        room = min(wanted, budget.recall_price(likelihood))
    passages: tuple[Recalled, ...] = ()
    if room > _frame():
        boosts = named_days * np.float32(ON_THE_DAY if question.has_subject else ONLY_THE_DAY)
        boosts += cited(conversation, scope, transcript, question)
        if not question.has_subject and (named_days.any() or question.about_whole):
            readings = [(replace(question, terms=(), vector=None), 1.0)]
        sent = ((each.message_id or 0, each.start, each.end) for each in selection.passages)
        allowed = scope.old & ~scope.within([*selection.superseded, *sent])
        passages = _passages(Search(scope.index, allowed, readings, boosts, sure), room)
    cut_short = room < wanted and room - size_of(passages) < max(room // 4, USUAL_PASSAGE)
    return Found(
        selection.passages, passages, _unsent(scope, question), cut_short, likelihood >= LOOKS_BACK
    )


def search(conversation: Conversation, query: str, room: int) -> tuple[Recalled, ...]:
    """Passages for `query` from the whole branch, whatever the request holds."""
    scope = scopes.of(conversation, Cutoffs(summary=scopes.END), before=2**63 - 1)
    question = _parse(query, scope)
    boosts = scope.said_during(question.days_ago) * np.float32(ON_THE_DAY)
    found = _passages(Search(scope.index, scope.old, [(question, 1.0)], boosts), room)
    return as_rows(found, query)


def size_of(passages: Sequence[Recalled]) -> int:
    return tokens.count(recalled.render(passages))


def within(best_first: Sequence[Recalled], room: int) -> tuple[tuple[Recalled, ...], int]:
    """The first of these passages that `room` holds as rendered, and their size."""
    passages = list(best_first)
    while (size := size_of(passages)) > max(room, 0):
        while size > room and passages:
            size -= tokens.count(passages.pop().text) + LABELS.source
    return tuple(passages), size


def _parse(text: str, scope: Scope) -> Question:
    embedder = embedding.at_hand() if scope.embedded else None
    return questions.parse(text, embedder, timezone.localdate())


def _is_plain_order(text: str, question: Question) -> bool:
    """Whether it neither asks a question nor refers to what was said."""
    refers = question.about_past and not question.only_goes_back
    return not refers and {"?", "？"}.isdisjoint(text)


def _as_follow_up(text: str, before: Sequence[Entry], scope: Scope) -> list[tuple[Question, float]]:
    """A short question read with the turn `before` it. The less it says, the likelier that is."""
    said = substance(text[: questions.MOST_CHARACTERS])
    if not before or said > MOST_FOLLOW_UP_WORDS:
        return []
    together = "\n".join([*(entry.text[:FOLLOWED_CHARACTERS] for entry in before), text])
    both = _parse(together, scope)
    return [(Question(both.terms, both.vector), min(0.7, 8 ** (2 - said)))]


def _unsent(scope: Scope, question: Question) -> tuple[int, ...]:
    """The removed files that the question names, or is about."""
    if not scope.removed:
        return ()
    names = {pk: set(terms(PurePath(name).stem)) for pk, name in scope.removed.items()}
    named = {pk for pk, name in names.items() if name and name.issubset(question.terms)}
    return tuple(sorted(named | files_about(scope.index, question, scope.removed)))


def _passages(search: Search, room: int) -> tuple[Recalled, ...]:
    """The best passages that `room` holds, with those of one message side by side."""
    excerpts = choose(search, room - _frame(), LABELS)
    quoted = quote(
        Reference(message_id=each.source, file_id=each.file, start=each.start, end=each.end)
        for each in excerpts
    )
    passages, _size = within(quoted, room)  # Choosing only estimates the labels.
    places = dict.fromkeys((each.message_id, each.source) for each in passages)
    ranks = {place: rank for rank, place in enumerate(places)}
    joined = recalled.joined(recalled.in_order(passages))
    return tuple(sorted(joined, key=lambda each: ranks[each.message_id, each.source]))


@cache
def _frame() -> int:
    return tokens.count(f"{recalled.OPENING}\n{recalled.CLOSING}")
