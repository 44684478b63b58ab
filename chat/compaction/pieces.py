"""Which written pieces cover a branch, and which stretches they leave open."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from chat.models import Conversation, Piece


class Span(NamedTuple):
    id: int
    start: int
    end: int
    tokens: int


def on_branch(conversation: Conversation) -> QuerySet[Piece]:
    return conversation.pieces.filter(last__on_branch=True)


def spans(conversation: Conversation) -> list[Span]:
    """By where they start; of those that start together, the longest and then the newest first."""
    rows = on_branch(conversation).order_by("start", "-end", "-pk")
    return [Span(*row) for row in rows.values_list("pk", "start", "end", "tokens")]


def chain(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """The fewest pieces that cover what can be covered between the two depths."""
    chosen: list[Span] = []
    for span in spans:
        if span.start >= (chosen[-1].end if chosen else start) and span.end <= end:
            chosen.append(span)
    return chosen


def gaps(chain: Sequence[Span], start: int, end: int) -> Iterator[range]:
    for span in chain:
        if span.start > start:
            yield range(start, span.start)
        start = span.end
    if end > start:
        yield range(start, end)


def load(chain: Sequence[Span]) -> list[Piece]:
    return list(Piece.objects.filter(pk__in=[span.id for span in chain]).order_by("start"))
