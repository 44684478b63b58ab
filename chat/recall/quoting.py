"""From references to words. Text is always read from its own row, so what is erased stays so."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models.functions import Substr

from chat.context.values import Recalled, Role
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


def quote(references: Iterable[Mapping[str, Any]]) -> tuple[Recalled, ...]:
    """The passages that a receipt lists, in the order given. Erased ones are left out.

    Each reference has `start`, `end`, and a `message_id` or a `file_id`.
    """
    references = list(references)
    messages = spoken({each["message_id"] for each in references if each.get("message_id")})
    files = _of_files([each for each in references if each.get("file_id")])
    passages = []
    for each in references:
        start, end = each["start"], each["end"]
        if message := messages.get(each.get("message_id", 0)):
            text = message.text[start:end]
            passages.append(Recalled(text, start, end, message.id, message.role, message.at))
        elif passage := files.get((each.get("file_id", 0), start)):
            passages.append(passage)
    return tuple(passage for passage in passages if passage.text.strip())


def _of_files(references: list[Mapping[str, Any]]) -> dict[tuple[int, int], Recalled]:
    passages = {}
    for file_id in {each["file_id"] for each in references}:
        spans = [(each["start"], each["end"]) for each in references if each["file_id"] == file_id]
        # The database cuts them out: a searched file may hold megabytes.
        cuts = [Substr("text", start + 1, end - start) for start, end in spans]
        for name, places, *texts in File.objects.filter(pk=file_id).values_list(
            "name", "places", *cuts
        ):
            for (start, end), text in zip(spans, texts, strict=True):
                place = bisect_right(places, start, key=lambda place: place[0])
                source = f"{name}, {places[place - 1][1]}" if place else name
                passages[file_id, start] = Recalled(
                    text, start, end, file_id=file_id, source=source
                )
    return passages
