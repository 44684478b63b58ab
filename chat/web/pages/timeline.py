"""A stretch of a chat's branch with its markers, read in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import (
    F,
    OuterRef,
    QuerySet,
    Subquery,
    Sum,
)
from django.db.models.functions import Least
from django.utils import timezone

from chat.context.values import Cutoffs
from chat.models import Attachment, Compaction, Conversation, Message, ToolCall
from chat.models.compiled import compiled
from chat.models.messages import version_ids
from chat.state import transcripts
from chat.web.pages import documents, sources

PAGE = 20
PAGE_CHARACTERS = 20_000
SHOWN_RESULT_TOKENS = 500
CALL_MARKUP = 500  # characters around each tool call
LEAD_IN = 6  # messages shown above one that was linked to

# Past these, a message shows its start and offers the rest.
SHOWN_CHARACTERS = {Message.Role.USER.value: 3_000, Message.Role.ASSISTANT.value: 100_000}


@dataclass(frozen=True, slots=True)
class Versions:
    number: int
    count: int
    previous: int | None
    next: int | None


@dataclass(frozen=True, slots=True)
class Item:
    """A message with what the page shows around it."""

    message: Message
    attachments: list[Attachment]
    calls: list[ToolCall]
    versions: Versions | None
    sources: sources.Sources
    documents: list[documents.Sent]

    @property
    def opening(self) -> str:
        return self.message.text[: SHOWN_CHARACTERS[self.message.role]]

    @property
    def opens_day(self) -> date | None:
        """The message's day, if the one before it was on another. It must come from `dated`."""
        before: datetime | None = vars(self.message)["follows_at"]
        day = timezone.localdate(self.message.created_at)
        return None if before and timezone.localdate(before) == day else day

    @property
    def is_long(self) -> bool:
        too_long = len(self.message.text) > SHOWN_CHARACTERS[self.message.role]
        return too_long and self.message.status != Message.Status.RUNNING


@dataclass(frozen=True, slots=True)
class Stretch:
    """A page of the branch. `older` and `newer` are its end depths, where more lies beyond."""

    entries: list[Item | Compaction]
    older: int | None
    newer: int | None
    last_id: int | None
    cutoffs: Cutoffs


def latest(conversation: Conversation) -> Stretch:
    return _stretch(conversation, _page(conversation.branch().reverse())[::-1])


def before(conversation: Conversation, depth: int) -> Stretch:
    return _stretch(conversation, _before(conversation, depth, PAGE))


def after(conversation: Conversation, depth: int) -> Stretch:
    return _stretch(conversation, _page(conversation.branch().filter(depth__gt=depth)))


def around(conversation: Conversation, depth: int | None) -> Stretch:
    """Return the page around `depth`, or the last page if the branch has no such depth."""
    if depth is None or not (following := _page(conversation.branch().filter(depth__gte=depth))):
        return latest(conversation)
    return _stretch(conversation, _before(conversation, depth, LEAD_IN) + following)


def dated(messages: QuerySet[Message]) -> QuerySet[Message]:
    """Select with each message when its parent was written, for the day separators."""
    return messages.annotate(follows_at=F("parent__created_at"))


def items(conversation: Conversation, messages: Collection[Message]) -> list[Item]:
    ids = tuple(message.pk for message in messages)
    attachments, calls = _attachments(ids), _calls(ids)
    versions = version_ids(messages)
    found = sources.of(conversation, messages)
    sent = documents.sent_with(messages)
    return [
        Item(
            message,
            [each for each in attachments if each.message_id == message.pk],
            [each for each in calls if each.message_id == message.pk],
            _versions(message.pk, versions[message.pk]),
            found[message.pk],
            sent[message.pk],
        )
        for message in messages
    ]


def markers(conversation: Conversation, first: int | None, last: int | None) -> list[Compaction]:
    """Return the compactions shown between two depths. None stands for an end of the branch."""
    shown = conversation.markers().filter(shown_after__gte=first or 0)
    if last is not None:
        shown = shown.filter(shown_after__lte=last)
    return sorted(shown, key=lambda marker: (marker.shown_after, marker.pk))


def last_id(conversation: Conversation) -> int | None:
    last = transcripts.last_message(conversation)
    return last.pk if last else None


def _before(conversation: Conversation, depth: int, size: int) -> list[Message]:
    return _page(conversation.branch().filter(depth__lt=depth).reverse(), size)[::-1]


def _page(messages: QuerySet[Message], size: int = PAGE) -> list[Message]:
    page: list[Message] = []
    characters = 0
    for message in dated(messages).annotate(call_characters=_call_characters())[:size]:
        page.append(message)
        characters += min(len(message.text), SHOWN_CHARACTERS[message.role])
        characters += len(message.reasoning) + (message.call_characters or 0)
        if characters > PAGE_CHARACTERS and len(page) > 1:
            break
    return page


def _call_characters() -> Subquery:
    """About how much a message's tool calls put on the page, without reading their text."""
    tokens = F("said_tokens") + F("call_tokens") + Least("sent_tokens", SHOWN_RESULT_TOKENS)
    calls = ToolCall.objects.filter(message=OuterRef("pk")).values("message")
    return Subquery(calls.annotate(size=Sum(4 * tokens + CALL_MARKUP)).values("size"))


def _stretch(conversation: Conversation, messages: list[Message]) -> Stretch:
    end = last_id(conversation)
    if not messages:
        return Stretch([], None, None, end, Cutoffs())
    older = messages[0].depth or None
    newer = None if messages[-1].pk == end else messages[-1].depth
    entries: list[Item | Compaction] = [
        *items(conversation, messages),
        *markers(conversation, older, newer),
    ]
    entries.sort(
        key=lambda each: each.message.depth if isinstance(each, Item) else each.shown_after
    )
    return Stretch(entries, older, newer, end, transcripts.cutoffs(conversation))


def _versions(pk: int, ids: list[int]) -> Versions | None:
    older, newer = [each for each in ids if each < pk], [each for each in ids if each > pk]
    if not (older or newer):
        return None
    return Versions(len(older) + 1, len(ids), max(older, default=None), min(newer, default=None))


@compiled
def _attachments(messages: tuple[int, ...]) -> QuerySet[Attachment]:
    return Attachment.objects.with_outlines().filter(message__in=messages)


@compiled
def _calls(messages: tuple[int, ...]) -> QuerySet[ToolCall]:
    return ToolCall.objects.defer("whole", "echo").filter(message__in=messages)
