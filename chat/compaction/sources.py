"""The original messages as the summariser reads them: words, and placeholders for the rest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import Sum

from chat.context import wording
from chat.context.summaries import notes
from chat.context.summaries.notes import Utterance
from chat.context.values import position
from chat.models import Conversation, Message
from knowledge import tokens

# The number and speaker before each message.
LABEL = 7
MOST_MESSAGES = 2_000


@dataclass(frozen=True, slots=True)
class Portion:
    """What one piece is written from. It takes several batches only for one oversized message."""

    batches: list[list[Utterance]]
    start: int
    last: Message

    @property
    def tokens(self) -> int:
        return sum(source.tokens for batch in self.batches for source in batch)


def size(conversation: Conversation, gap: range) -> int:
    messages = conversation.branch().filter(depth__gte=gap.start, depth__lt=gap.stop)
    return messages.aggregate(size=Sum("tokens"))["size"] or 0


def next_portion(conversation: Conversation, gap: range, room: int) -> Portion | None:
    """As much of the start of `gap` as `room` holds. None if the branch has no such messages."""
    ahead = conversation.branch().filter(depth__gte=gap.start, depth__lt=gap.stop)
    stop, total = gap.start, 0
    for depth, count in ahead.values_list("depth", "tokens")[:MOST_MESSAGES]:
        stop, total = depth + 1, total + LABEL + count
        if total > room:
            break
    messages = list(ahead.filter(depth__lt=stop).only("conversation", "depth", "role", "text"))
    if not messages:
        return None
    placeholders = _placeholders(conversation, gap.start, stop)
    taken: list[Utterance] = []
    free, last = room, messages[0]
    for message in messages:
        source = _source(message, placeholders[message.pk])
        free -= LABEL + source.tokens
        if free < 0 and taken:
            break
        if free < 0:
            return Portion([[part] for part in _parts(source, room - LABEL)], gap.start, message)
        taken += [source] if source.text else []
        last = message
    return Portion([taken] if taken else [], gap.start, last)


def _source(message: Message, placeholders: list[str]) -> Utterance:
    text = wording.paragraphs([*placeholders, message.text])
    speaker = notes.USER if message.role == Message.Role.USER else notes.ASSISTANT
    return Utterance(speaker, text, tokens.count(text), message.depth, message.depth)


def _placeholders(conversation: Conversation, start: int, stop: int) -> dict[int, list[str]]:
    span = position(start), position(stop) - 1
    found = defaultdict(list)
    files = conversation.attachments.filter(position__range=span, file__excluded=False)
    for message, name in files.values_list("message", "file__name"):
        found[message].append(f"[attached the file {name}]")
    calls = conversation.tool_calls.filter(position__range=span)
    for message, said, name in calls.values_list("message", "said", "name"):
        found[message] += [said, f"[used the tool {name}]"]
    return found


def _parts(source: Utterance, room: int) -> Iterator[Utterance]:
    rest = source.text
    while rest:
        part = tokens.clip(rest, room)
        yield replace(source, text=part, tokens=tokens.count(part))
        rest = rest[len(part) :]
