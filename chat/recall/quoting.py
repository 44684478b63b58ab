"""From references to words. Text is always read from its own row, so what is erased stays so."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice
from typing import Any

from django.utils import timezone

from chat import documents
from chat.context.values import Recalled, Recollection, Reference
from chat.models import Message
from chat.models.spoken import spoken
from knowledge.models import File


def quote(references: Iterable[Reference]) -> tuple[Recalled, ...]:
    """The passages that a receipt lists, in the order given. Erased ones are left out."""
    return tuple(filter(None, _quoted(list(references))))


def recollections(reply_ids: Collection[int]) -> tuple[dict[int, Recollection], bool]:
    """What these replies recalled, by question id, and whether all of it is still there."""
    replies = Message.objects.filter(pk__in=reply_ids, receipt__isnull=False)
    rows: list[Any] = list(replies.values_list("pk", "parent", "receipt"))
    quoted = _quoted([each for *_, receipt in rows for each in receipt["recalled"]])
    passages = iter(quoted)
    found = {
        question: Recollection(
            tuple(filter(None, islice(passages, len(receipt["recalled"])))),
            dict(receipt.get("carried", [])).get(pk, 0),
            tuple(receipt["unsent_files"]),
            receipt.get("cut_short", False),
            tuple(receipt.get("above", [])),
        )
        for pk, question, receipt in rows
    }
    return found, len(rows) == len(reply_ids) and all(quoted)


def _quoted(references: list[Reference]) -> list[Recalled | None]:
    messages = spoken({pk for each in references if (pk := each["message_id"])})
    file_ids = {pk for each in references if (pk := each["file_id"])}
    files = File.objects.only("name", "places", "text").in_bulk(file_ids)

    version_ids = {pk for each in references if (pk := each.get("version_id"))}
    names = documents.names(version_ids) if version_ids else {}
    zone = timezone.get_current_timezone()

    def passage(reference: Reference) -> Recalled | None:
        start, end = reference["start"], reference["end"]
        version, label = reference.get("version_id"), reference.get("label", "")
        span = partial(Recalled, start=start, end=end, version_id=version, label=label)
        if message := messages.get(reference["message_id"] or 0):
            found = span(
                message.text[start:end],
                message_id=message.id,
                role=message.role,
                at=message.at.astimezone(zone),
                source=names.get(version or 0, ""),
            )
        elif file := files.get(reference["file_id"]):
            found = span(file.text[start:end], file_id=file.pk, source=_citation(file, start))
        else:
            return None
        return found if found.text.strip() else None

    return [passage(each) for each in references]


def _citation(file: File, offset: int) -> str:
    """Its name, and the page or sheet. A file that has neither is cited by line."""
    if place := bisect_right(file.places, offset, key=lambda place: place[0]):
        return f"{file.name}, {file.places[place - 1][1]}"
    line = file.text.count("\n", 0, offset) + 1
    return f"{file.name}, line {line}"
