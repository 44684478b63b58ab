"""Searching all of one's chats."""

from dataclasses import dataclass
from uuid import UUID

import regex

from chat.models import Conversation, Message
from chat.models.spoken import spoken
from knowledge.search import lookup, patterns
from knowledge.search.splitting import spans
from knowledge.words import fold

MOST_MESSAGES = 30
MOST_CHATS = 5
MOST_CHARACTERS = 200
BEFORE, AFTER = 50, 150  # The characters that a snippet shows around its first match.


@dataclass(frozen=True, slots=True)
class Hit:
    message: Message
    snippet: list[tuple[str, bool]]  # pieces of text, and whether each is a match


@dataclass(frozen=True, slots=True)
class Results:
    chats: list[tuple[UUID, str]]  # ids and titles
    hits: list[Hit]
    more: bool


def everywhere(owner_id: int, query: str) -> Results:
    """Find the newest messages with all the words, on any branch, and chats so titled."""
    query = query[:MOST_CHARACTERS]
    if not (words := lookup.wanted(query)):
        return Results([], [], more=False)
    ids = lookup.sources_with(owner_id, query, MOST_MESSAGES + 1)
    messages = (
        Message.objects.filter(pk__in=ids[:MOST_MESSAGES])
        .select_related("conversation")
        .only("depth", "role", "on_branch", "created_at", "conversation__title")
        .order_by("-created_at", "-pk")
    )
    texts = spoken(ids[:MOST_MESSAGES])
    hits = [
        Hit(each, _snippet(texts[each.pk].text, query)) for each in messages if each.pk in texts
    ]
    shown = {hit.message.conversation_id for hit in hits}
    chats = [(pk, title) for pk, title in _titled(owner_id, words) if pk not in shown]
    return Results(chats, hits, more=len(ids) > MOST_MESSAGES)


def _titled(owner_id: int, words: list[str]) -> list[tuple[UUID, str]]:
    """Find chats by title, in Python: SQLite ignores neither accents nor their letters' case."""
    chats = Conversation.objects.filter(owner=owner_id, active_at__isnull=False)
    titles = chats.order_by("-active_at").values_list("title", flat=True)
    found = [title for title in titles if all(word in fold(title) for word in words)][:MOST_CHATS]
    named = chats.filter(title__in=found).order_by("-active_at")
    return list(named.values_list("pk", "title")[:MOST_CHATS])


def _snippet(text: str, query: str) -> list[tuple[str, bool]]:
    passage = " ".join(_best_passage(text, lookup.wanted(query)).split())
    matches = [match.span() for match in regex.finditer("|".join(patterns.of(query)), passage)]
    first = matches[0][0] if matches else 0
    at, end = max(0, first - BEFORE), first + AFTER
    if at:
        at = passage.find(" ", at, first) + 1 or at
    pieces = [("…", False)] if at else []
    for start, stop in matches:
        if at <= start < end:
            pieces += [(passage[at:start], False), (passage[start:stop], True)]
            at = stop
    rest = passage[at:end] + ("…" if end < len(passage) else "")
    return [*pieces, (rest, False)]


def _best_passage(text: str, words: list[str]) -> str:
    best, most = "", -1
    for start, end in spans(text):
        folded = fold(text[start:end])
        if (count := sum(word in folded for word in words)) > most:
            best, most = text[start:end], count
        if most == len(words):
            break
    return best
