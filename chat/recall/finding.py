"""What a question brings back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from django.utils import timezone

from chat.context import recalled
from chat.context.values import Recalled, Transcript
from chat.models import Attachment, Conversation
from chat.recall.quoting import quote
from knowledge import tokens
from knowledge.models import File, KnowledgeBase
from knowledge.search import embedding, questions
from knowledge.search.index import Index, Mask
from knowledge.search.loading import index_of
from knowledge.search.ranking import Excerpt, Labels, choose

# "Assistant:", "2027-01-02" and "File: annual report.pdf, page 150", each with its line break.
LABELS = Labels(source=2, day=7, file=14)


@dataclass(frozen=True, slots=True)
class Recollection:
    passages: tuple[Recalled, ...] = ()
    unsent_files: tuple[int, ...] = ()


def find(conversation: Conversation, transcript: Transcript, room: int) -> Recollection:
    """Passages for the transcript's last question, which take at most `room` tokens as rendered."""
    asked = [entry.text for entry in transcript.entries if entry.role == "user"]
    reach = transcript.reach
    if not asked or not (reach.summary or reach.files or transcript.searches_files):
        return Recollection()
    return Recollection(_passages(conversation, asked[-1:], reach.summary, room))


def search(conversation: Conversation, query: str, room: int) -> tuple[Recalled, ...]:
    """Like `find`, over the whole of the current branch."""
    return _passages(conversation, [query], 2**31 - 1, room)


def _passages(
    conversation: Conversation, texts: Sequence[str], depth: int, room: int
) -> tuple[Recalled, ...]:
    base = KnowledgeBase.objects.get(pk=conversation.knowledge_id)
    index = index_of(base)
    embedder = embedding.at_hand() if base.last_embedded else None
    asked = [questions.parse(text, embedder, timezone.now().date()) for text in texts]
    allowed = _on_branch(conversation, index, depth)
    sent = Attachment.objects.filter(conversation=conversation, message__on_branch=True)
    files = File.objects.filter(attachments__in=sent, searched=True, excluded=False)
    allowed |= np.isin(index["file"], list(files.values_list("pk", flat=True)))
    return _fitted(choose(index, allowed, asked, room - _frame(), LABELS), room)


def _on_branch(conversation: Conversation, index: Index, depth: int) -> Mask:
    others = conversation.messages.filter(on_branch=False, depth__lt=depth)
    elsewhere = np.isin(index["source"], list(others.values_list("pk", flat=True)))
    return (index["source"] > 0) & (index["rank"] < depth) & ~elsewhere


def _fitted(excerpts: list[Excerpt], room: int) -> tuple[Recalled, ...]:
    """Labels were estimated. Here the text is counted, and the least relevant goes if need be."""
    best_first = list(
        quote(
            {"message_id": each.source, "file_id": each.file, "start": each.start, "end": each.end}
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
