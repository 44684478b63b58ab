"""All the words of a message, which is the text that every stored span refers to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from chat.context.values import Role
from chat.models.messages import Message
from chat.models.tools import ToolCall


class Spoken(NamedTuple):
    """All that a message says: a reply's words between its tool calls too, but no results."""

    id: int
    depth: int
    role: Role
    at: datetime
    text: str


def joined(said: Iterable[str], text: str) -> str:
    """A reply's words before each of its tool calls, and then its text."""
    return "\n\n".join(filter(None, [*said, text]))


def spoken(ids: Collection[int]) -> dict[int, Spoken]:
    said = defaultdict(list)
    calls = ToolCall.objects.filter(message__in=ids).exclude(said="")
    for message_id, text in calls.values_list("message", "said"):
        said[message_id].append(text)
    rows: Iterable[Any] = Message.objects.filter(pk__in=ids).values_list(
        "pk", "depth", "role", "created_at", "text"
    )
    return {
        pk: Spoken(pk, depth, role, at, joined(said[pk], text))
        for pk, depth, role, at, text in rows
    }
