"""From references to words. Text is always read from its own row, so what is erased stays so."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from chat.context.values import Recalled, Reference, Role
from chat.models import Message, ToolCall
from knowledge.models import File


class Spoken(NamedTuple):
    """All that a message says: a reply's words between its tool calls too, but no results."""

    id: int
    depth: int
    role: Role
    at: datetime
    text: str


def spoken(ids: Collection[int]) -> dict[int, Spoken]:
    said = defaultdict(list)
    calls = ToolCall.objects.filter(message__in=ids).exclude(said="")
    for message_id, text in calls.values_list("message", "said"):
        said[message_id].append(text)
    rows: Iterable[Any] = Message.objects.filter(pk__in=ids).values_list(
        "pk", "depth", "role", "created_at", "text"
    )
    return {
        pk: Spoken(pk, depth, role, at, "\n\n".join(filter(None, [*said[pk], text])))
        for pk, depth, role, at, text in rows
    }


def quote(references: Iterable[Reference]) -> tuple[Recalled, ...]:
    """The passages that a receipt lists, in the order given. Erased ones are left out."""
    references = list(references)
    messages = spoken({pk for each in references if (pk := each["message_id"])})
    file_ids = {pk for each in references if (pk := each["file_id"])}
    files = File.objects.only("name", "places", "text").in_bulk(file_ids)
    passages = []
    for each in references:
        start, end = each["start"], each["end"]
        if message := messages.get(each["message_id"] or 0):
            text = message.text[start:end]
            passages.append(Recalled(text, start, end, message.id, message.role, message.at))
        elif file := files.get(each["file_id"]):
            text, source = file.text[start:end], _citation(file, start)
            passages.append(Recalled(text, start, end, file_id=file.pk, source=source))
    return tuple(passage for passage in passages if passage.text.strip())


def _citation(file: File, offset: int) -> str:
    """Its name, and the page or sheet. A file that has neither is cited by line."""
    if place := bisect_right(file.places, offset, key=lambda place: place[0]):
        return f"{file.name}, {file.places[place - 1][1]}"
    line = file.text.count("\n", 0, offset) + 1
    return f"{file.name}, line {line}"
