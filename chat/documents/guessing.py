"""Works out which of a chat's documents a turn is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from chat.documents.relevance import Comparison, Profile, Span, Turn
from chat.models import Conversation, Message, Version
from knowledge.models import KnowledgeBase
from knowledge.search.loading import index_of

# Older versions are reached only through the question's rarest words.
LATEST_VERSIONS = 120
TELLING_MESSAGES = 24


class Row(NamedTuple):
    chat: UUID
    document: int
    name: str
    base: int
    depth: int
    message: int
    request: int | None
    start: int
    end: int


def scores(conversation: Conversation, turn: Turn, cutoff: int) -> dict[int, float]:
    """The log-odds of each document that was weighed. Messages before `cutoff` are summarised."""
    found: dict[int, float] = {}
    for comparison, profiles in weighed(conversation, turn, cutoff):
        for pk, score in zip(profiles, comparison.scores(list(profiles.values())), strict=True):
            found[pk] = max(score, found.get(pk, score))
    return found


def weighed(
    conversation: Conversation, turn: Turn, cutoff: int
) -> Iterator[tuple[Comparison, dict[int, Profile]]]:
    """The documents in this chat's index, and those in the index of each chat that it continues."""
    versions = Version.objects.on_branch().filter(conversation=conversation)
    rows = _rows(versions.order_by("-depth")[:LATEST_VERSIONS])
    more = len(rows) == LATEST_VERSIONS
    if not rows or (rows[-1].depth >= cutoff and not more):
        return
    for base in KnowledgeBase.objects.filter(pk__in={row.base for row in rows}):
        own = base.pk == conversation.knowledge_id
        comparison = Comparison(turn, index_of(base), cutoff if own else 2**31)
        older = _older(conversation, comparison) if more else []
        here = [row for row in dict.fromkeys(rows + older) if row.base == base.pk]
        yield comparison, _profiles(here)


def _older(conversation: Conversation, comparison: Comparison) -> list[Row]:
    """The versions in the messages that have the turn's rarest words, or in the replies to them."""
    telling = comparison.telling_messages(TELLING_MESSAGES)
    replies = Message.objects.filter(parent__in=telling).values_list("pk", flat=True)
    near = Version.objects.on_branch().filter(message__in=[*telling, *replies])
    # Asked for by chat as well, the database would read all the chat's versions.
    return [row for row in _rows(near) if row.chat == conversation.pk]


def _rows(versions: QuerySet[Version]) -> list[Row]:
    columns = (
        "conversation",
        "document",
        "document__name",
        "message__conversation__knowledge",
        "depth",
    )
    spans = ("message", "message__parent", "start", "end")
    return [Row(*each) for each in versions.values_list(*columns, *spans)]


def _profiles(rows: Sequence[Row]) -> dict[int, Profile]:
    grouped, sharing = defaultdict(list), defaultdict(set)
    for row in rows:
        grouped[row.document].append(row)
        sharing[row.message].add(row.document)

    def spans(row: Row) -> Iterator[Span]:
        """A message with one document in it says nothing that is not about it."""
        yield (
            Span(row.message, row.start - 100, row.end)
            if len(sharing[row.message]) > 1
            else Span(row.message)
        )
        if row.request:
            yield Span(row.request)

    return {
        pk: Profile(own[0].name, tuple(span for row in own[:8] for span in spans(row)), len(own))
        for pk, own in grouped.items()
    }
