"""What a question brings back."""

from collections.abc import Sequence
from functools import cache
from pathlib import PurePath

import numpy as np
from django.conf import settings
from django.utils import timezone

from chat.context import recalled
from chat.context.values import Cutoffs, FileUse, Recalled, Recollection, Reference, Transcript
from chat.models import Conversation
from chat.recall.indexing import caught_up
from chat.recall.quoting import quote
from knowledge import tokens
from knowledge.models import KnowledgeBase
from knowledge.search import embedding, questions
from knowledge.search.choosing import Labels, choose, files_about
from knowledge.search.index import Index, Mask
from knowledge.search.loading import index_of
from knowledge.search.questions import Question
from knowledge.search.words import terms

# "Assistant:", "2027-01-02" and "File: annual report.pdf, page 150", each with its line break.
LABELS = Labels(source=2, day=7, file=14)
FOLLOWED_CHARACTERS = 500  # How much of each message of the turn before a follow-up is read.
END = 2**63 - 1


def find(conversation: Conversation, transcript: Transcript, room: int) -> Recollection:
    """Passages for the transcript's last question, which take at most `room` tokens as rendered."""
    entries, cutoffs = transcript.entries, transcript.cutoffs
    asked = [number for number, entry in enumerate(entries) if entry.role == "user"]
    if not asked or not (
        cutoffs.summary
        or cutoffs.files
        or conversation.attachments.filter(file__searched=True).exists()
    ):
        return Recollection()
    base = caught_up(conversation, before=entries[0].id)
    index = index_of(base)
    turn_before = entries[: asked[-1]][-2:]
    before = "\n".join(entry.text[:FOLLOWED_CHARACTERS] for entry in turn_before)
    readings = _readings(base, entries[asked[-1]].text, before)
    searched, removed = _files(conversation, cutoffs)
    allowed = _allowed(conversation, index, cutoffs.summary, searched)
    passages = _passages(index, allowed, readings, room)
    size = tokens.count(recalled.render(passages))
    return Recollection(passages, size, _unsent(index, readings[0][0], removed))


def search(conversation: Conversation, query: str, room: int) -> tuple[Recalled, ...]:
    """Like `find`, over the whole of the current branch."""
    base = caught_up(conversation, before=END)
    index = index_of(base)
    searched, _ = _files(conversation, Cutoffs())
    allowed = _allowed(conversation, index, END, searched)
    return _passages(index, allowed, _readings(base, query, before=""), room)


def _readings(base: KnowledgeBase, text: str, before: str) -> list[tuple[Question, float]]:
    embedded = base.last_embedded and base.embedding_model == settings.EMBEDDING_MODEL
    embedder = embedding.at_hand() if embedded else None
    return questions.readings(text, before, embedder, timezone.now().date())


def _files(conversation: Conversation, cutoffs: Cutoffs) -> tuple[list[int], dict[int, str]]:
    """The searched files, and the names of the removed ones."""
    uses = [(file, file.use_under(cutoffs)) for file in conversation.attachments.placed()]
    searched = [file.id for file, use in uses if use is FileUse.SEARCHED]
    return searched, {file.id: file.name for file, use in uses if use is FileUse.REMOVED}


def _allowed(conversation: Conversation, index: Index, depth: int, files: list[int]) -> Mask:
    """The passages of this branch before `depth`, and of `files`."""
    others = conversation.messages.filter(on_branch=False, depth__lt=depth)
    elsewhere = np.isin(index["source"], list(others.values_list("pk", flat=True)))
    messages = (index["source"] > 0) & (index["rank"] < depth) & ~elsewhere
    return messages | np.isin(index["file"], files)


def _unsent(index: Index, question: Question, removed: dict[int, str]) -> tuple[int, ...]:
    if not removed:
        return ()
    names = {pk: set(terms(PurePath(name).stem)) for pk, name in removed.items()}
    named = {pk for pk, name in names.items() if name and name.issubset(question.terms)}
    return tuple(sorted(named | files_about(index, question, removed)))


def _passages(
    index: Index, allowed: Mask, readings: Sequence[tuple[Question, float]], room: int
) -> tuple[Recalled, ...]:
    """Choosing only estimates the labels, so the text is counted and the least relevant may go."""
    excerpts = choose(index, allowed, readings, room - _frame(), LABELS)
    best_first = list(
        quote(
            Reference(message_id=each.source, file_id=each.file, start=each.start, end=each.end)
            for each in excerpts
        )
    )
    while True:
        ordered = sorted(best_first, key=lambda p: (p.message_id or 0, p.file_id or 0, p.start))
        passages = tuple(recalled.joined(ordered))
        excess = tokens.count(recalled.render(passages)) - room
        if excess <= 0 or not passages:
            return passages
        while excess > 0 and best_first:
            excess -= tokens.count(best_first.pop().text) + LABELS.source


@cache
def _frame() -> int:
    return tokens.count(f"{recalled.OPENING}\n{recalled.CLOSING}")
