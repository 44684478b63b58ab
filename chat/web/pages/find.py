"""Finding words in one chat: in the messages of its branch, newest first, and then in its files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import regex
from django.db.models import F

from chat.models import Conversation
from chat.models.spoken import spoken
from chat.web.pages.search import MOST_CHARACTERS
from knowledge.models import File
from knowledge.search import lookup, patterns

MOST_UNINDEXED = 20  # The newest messages that the index lacks are read instead.
MOST_IN_A_FILE = 500
NEARBY = 200  # In a file, the other words lie within this many characters of the longest.

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Found:
    """Match `number` of `total`, from 1. It is at `depth`, or else at `span` in a file."""

    pattern: str
    total: int
    in_files: int
    capped: bool
    indexing: bool
    number: int = 0
    depth: int | None = None
    file_id: int | None = None
    span: Span | None = None

    @property
    def first_in_files(self) -> int:
        return self.total - self.in_files + 1


def match(conversation: Conversation, query: str, number: int) -> Found | None:
    """Find one of the matches of `query`. The numbers go round. None if it has no words."""
    query = query[:MOST_CHARACTERS]
    if not (wanted := tuple(patterns.of(query))):
        return None
    depths, indexing = _depths(conversation, query, wanted)
    files = conversation.knowledge.files.filter(status=File.Status.READY).order_by("-pk")
    spans = {
        pk: _spans(pk, (sha256, edition), wanted)
        for pk, sha256, edition in files.values_list("pk", "sha256", "edition")
    }
    places = [(pk, span) for pk, own in spans.items() for span in own]
    capped = any(len(own) == MOST_IN_A_FILE for own in spans.values())
    total = len(depths) + len(places)
    counts = "|".join(wanted), total, len(places), capped, indexing
    if not total:
        return Found(*counts)
    index = (number - 1) % total
    if index < len(depths):
        return Found(*counts, index + 1, depth=depths[index])
    file_id, span = places[index - len(depths)]
    return Found(*counts, index + 1, file_id=file_id, span=span)


def _depths(
    conversation: Conversation, query: str, wanted: Sequence[str]
) -> tuple[list[int], bool]:
    """The depths of the messages with all the words, and whether some are yet to be indexed."""
    base, branch = conversation.knowledge, conversation.branch().reverse()
    # As a sum, the key is tested along the branch's index, and no message has to be read.
    indexed = branch.alias(key=F("pk") + 0).filter(key__in=lookup.keys_with(base.pk, query))
    depths = list(indexed.values_list("depth", flat=True))
    last = branch.values_list("pk", flat=True)[: MOST_UNINDEXED + 1]
    unindexed = [pk for pk in last if pk > base.last_source]
    fresh = [
        message.depth
        for message in spoken(unindexed[:MOST_UNINDEXED]).values()
        if all(regex.search(pattern, message.text) for pattern in wanted)
    ]
    return sorted({*fresh, *depths}, reverse=True), len(unindexed) > MOST_UNINDEXED


@lru_cache(maxsize=256)
def _spans(file_id: int, edition: tuple[str, int], wanted: tuple[str, ...]) -> list[Span]:
    """The matches in a file, which is read once for a query."""
    text = File.objects.filter(pk=file_id).values_list("text", flat=True).first() or ""
    return list(islice(_together(text, *map(regex.compile, wanted)), MOST_IN_A_FILE))


def _together(text: str, first: regex.Pattern[str], *others: regex.Pattern[str]) -> Iterator[Span]:
    """Where `text` has the first word with the others nearby. It leaps to the rarest of them."""
    at = 0
    while word := first.search(text, at):
        following = [other.search(text, max(word.start() - NEARBY, 0)) for other in others]
        if not all(following):
            return
        furthest = max((each.start() for each in following if each), default=0)
        if furthest <= word.start() + NEARBY:
            yield word.span()
        at = max(word.end(), furthest - NEARBY)
