"""Rows of a searched table go whole, under their header, and with how many of them were sent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from chat.context import recalled
from chat.context.values import Recalled
from knowledge import tokens
from knowledge.models import File, Table
from knowledge.tables import matching

ALL = "all {total} rows of the table"
SOME = "only {sent} of the table's {total} rows, so a total or count from them may be wrong"
_LABEL = re.compile(r"(?:all|only (\d+) of the table's) (\d+) rows")


def as_rows(passages: Sequence[Recalled], question: str) -> tuple[Recalled, ...]:
    """Give the room that a table's passages take to the rows that match `question` best."""
    if not (file_ids := {each.file_id for each in passages if each.file_id}):
        return tuple(passages)
    result = list(passages)
    for table in Table.objects.filter(file__in=file_ids).only("file", "header", "rows", "spans"):
        if hits := [each for each in result if not each.label and _touches(each, table)]:
            at, others = result.index(hits[0]), [each for each in result if each not in hits]
            room = _size(result) - _size(others)
            result = [*others[:at], *_rows(table, hits, question, others, room), *others[at:]]
    return tuple(result)


def counts(label: str) -> tuple[int, int] | None:
    """The rows that were sent and the rows that there are, from the label of a table's passage."""
    match = _LABEL.match(label)
    return (int(match[1] or match[2]), int(match[2])) if match else None


def heading(file: File, start: int, end: int) -> str:
    """What must go before characters `start` to `end` of a file, if they hold some of a table."""
    lines = []
    for table in file.tables.only("file", "header", "rows", "spans"):
        spans = table.row_spans
        sent = int(((spans[:, 0] >= start) & (spans[:, 1] <= end)).sum())
        if 0 < sent < table.rows:
            lines.append(f"[Below are {_label(sent, table)}.]\n")
            lines.append(file.text[slice(*table.header)] if table.header[0] < start else "")
    return "".join(lines)


def _touches(passage: Recalled, table: Table) -> bool:
    first, last = table.row_spans[0, 0], table.row_spans[-1, 1]
    return passage.file_id == table.file_id and bool(passage.start < last and passage.end > first)


def _rows(
    table: Table, hits: list[Recalled], question: str, others: list[Recalled], room: int
) -> list[Recalled]:
    text, spans = File.objects.only("text").get(pk=table.file_id).text, table.row_spans
    extra, spare = [], room // 3
    for start, end in _between_rows(table, hits):
        if text[start:end].strip() and (spare := spare - tokens.count(text[start:end])) >= 0:
            extra.append((start, end))

    def passages(rows: list[int]) -> list[Recalled]:
        label = _label(len(rows), table)
        pieces = sorted(map(tuple, [table.header, *spans[rows].tolist(), *extra]))
        found = (
            replace(hits[0], text=text[start:end], start=start, end=end, label=label)
            for start, end in pieces
        )
        return [each for each in recalled.joined(found) if each.text.strip()]

    def fits(found: list[Recalled]) -> bool:
        return _size([*others, *found]) - _size(others) <= room

    tiers = matching.tiers(table, question) or [list(_overlapped(table, hits))]  # By meaning.
    rows = _within(room, tiers, text, table)
    while rows and not fits(passages(rows)):
        del rows[-max(1, len(rows) // 20) :]
    return passages(rows) if rows else hits  # Not even one row fits whole.


def _between_rows(table: Table, hits: list[Recalled]) -> Iterator[tuple[int, int]]:
    """What else stands in the passages that matched, such as a title, a total or a remark."""
    for hit in hits:
        at = hit.start
        for start, end in [
            table.header,
            *table.row_spans[list(_overlapped(table, [hit]))].tolist(),
        ]:
            if at < min(start, hit.end):
                yield at, min(start, hit.end)
            at = max(at, end)
        if at < hit.end:
            yield at, hit.end


def _within(room: int, tiers: list[list[int]], text: str, table: Table) -> list[int]:
    """The best rows that `room` holds. Of the groups after the first, only whole ones are taken."""
    chosen: list[int] = []
    for tier in tiers:
        for taken, row in enumerate(tier):
            if (room := room - tokens.count(text[slice(*table.row_spans[row])])) < 0:
                return chosen or tier[:taken]
        chosen += tier
    return chosen


def _overlapped(table: Table, hits: list[Recalled]) -> Iterator[int]:
    """The rows that these passages touch."""
    starts, ends = table.row_spans.T
    each_hit = (np.flatnonzero((starts < hit.end) & (ends > hit.start)).tolist() for hit in hits)
    return iter(dict.fromkeys(chain.from_iterable(each_hit)))


def _label(sent: int, table: Table) -> str:
    return (ALL if sent == table.rows else SOME).format(sent=sent, total=table.rows)


def _size(passages: list[Recalled]) -> int:
    return tokens.count(recalled.render(passages))
