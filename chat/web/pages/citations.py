"""The passages of files that a reply was sent: as a list under it, and open beside the chat."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.urls import reverse

from chat.context import recalled
from chat.context.values import Recalled, Reference
from chat.recall import rows
from knowledge.models import File
from knowledge.reading.values import Kind

MAX_SPANS = 500
BEFORE, AFTER = 400, 3_000  # characters shown around a passage
SPAN = re.compile(r"(\d{1,9})-(\d{1,9})")


@dataclass(frozen=True, slots=True)
class RowCount:
    file: File
    sent: int
    total: int


@dataclass(frozen=True, slots=True)
class Excerpt:
    place: str
    page: int | None  # of a PDF
    parts: list[tuple[str, bool]]  # each stretch of text, and whether it was cited


def one_per_table(references: Iterable[Reference]) -> list[Reference]:
    """Let the first of a table's passages stand for all of its rows."""
    firsts: dict[object, Reference] = {}
    for n, each in enumerate(references):
        is_row = each["file_id"] and "label" in each
        firsts.setdefault((each["file_id"], each["label"]) if is_row else n, each)
    return list(firsts.values())


def address(passage: Recalled, references: Iterable[Reference]) -> str:
    """Where a file's passage opens. A table's opens with all the rows that were sent."""
    table = (passage.file_id, passage.label)
    cited = [each for each in references if (each["file_id"], each.get("label")) == table]
    spans = (f"{each['start']}-{each['end']}" for each in cited[:MAX_SPANS] or [passage.reference])
    return f"{reverse('file-passage', args=[passage.file_id])}?at={','.join(spans)}"


def row_counts(references: Iterable[Reference], files: Iterable[File]) -> Iterator[RowCount]:
    """How many rows of each searched table were sent."""
    labels = dict.fromkeys((each["file_id"], each.get("label", "")) for each in references)
    for file in files:
        for file_id, label in labels:
            if file_id == file.pk and (counts := rows.counts(label)):
                yield RowCount(file, *counts)


def excerpt(file: File, spans: str) -> Excerpt:
    """The cited stretches of a file, with the text around them where they are close together."""
    text = file.text
    cited = sorted((int(start), int(end)) for start, end in SPAN.findall(spans)[:MAX_SPANS])
    first = cited[0][0] if cited else 0
    at = text.rfind("\n", max(0, first - 2 * BEFORE), max(0, first - BEFORE)) + 1
    at = at or max(0, first - BEFORE)
    parts = []
    for start, end in cited:
        between = text[at:start]
        parts.append((between if len(between) <= 2 * BEFORE else f"{recalled.GAP}\n", False))
        parts.append((text[max(at, start) : end], True))
        at = max(at, end)
    parts.append((text[at : at + AFTER] + recalled.GAP * (at + AFTER < len(text)), False))
    place = bisect_right(file.places, first, key=lambda each: each[0])
    label = file.places[place - 1][1] if place else ""
    return Excerpt(label, place if file.kind == Kind.PDF else None, parts)
