"""Finds the tables among a file's rows: where each header is, and which rows are records."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from unicodedata import normalize

from knowledge.tables import columns, dates, totals
from knowledge.tables.values import Cell, Row, Span, Table, filled, value

SAMPLE = 50  # rows
MAX_NAME = 80
YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Layout:
    """One table, by the indexes of its rows."""

    header: int | None
    names: dict[int, str]  # by the index of the column
    records: list[int]
    omitted: int


def find(rows: Sequence[Row]) -> list[Layout]:
    """Rows are padded to one length, except that a blank row is an empty list."""
    starts = [0, *(n for n in range(1, len(rows) - 1) if _opens_table(rows, n))]
    sections = ([n for n in range(*ends) if rows[n]] for ends in pairwise([*starts, len(rows)]))
    found = [each for section in sections if section and (each := _layout(rows, section)).records]
    # A few labels with their values, above a wider table, are a part of its title.
    while found[1:] and len(found[0].names) <= 2 < len(found[1].names) and not found[0].records[9:]:
        del found[0]
    return found


def table(layout: Layout, rows: Sequence[Row], spans: Sequence[Span], sheet: str = "") -> Table:
    """Type the columns of a layout. `spans` say where each row stands in the file's text."""
    cells = [[rows[n][x] for n in layout.records] for x in layout.names]
    found, values = zip(*columns.typed(list(layout.names.values()), cells), strict=True)
    found = tuple(
        replace(column, note=totals.doubt(each)) if not column.note else column
        for column, each in zip(found, values, strict=True)
    )
    kept = tuple(spans[n] for n in layout.records)
    header = (0, 0) if layout.header is None else spans[layout.header]
    return Table(sheet, found, values, header, kept, layout.omitted)


def _opens_table(rows: Sequence[Row], n: int) -> bool:
    """Whether a row is a new header: labels above values, after a blank row or a title."""
    row, before, after = rows[n], rows[n - 1], rows[n + 1]
    if before and (filled(before) > 1 or (n > 1 and rows[n - 2])):
        return False
    if filled(row) < 2 or not _is_labels(row) or filled(after) < 2 or _is_labels(after):
        return False
    # A record that lacks its amounts has no label above them. A repeated header is no new table.
    labelled = all(label for label, cell in zip(row, after, strict=True) if columns.is_value(cell))
    return labelled and row not in rows[: min(n, SAMPLE)]


def _layout(rows: Sequence[Row], section: list[int]) -> Layout:
    at = _header([rows[n] for n in section[:SAMPLE]])
    header = None if at is None else section[at]
    labels = _labels(rows, header)
    body = section if at is None else section[at + 1 :]
    records = list(totals.records(rows, _without_notes(rows, body, header)))
    used = [x for x, label in enumerate(labels) if label or any(rows[n][x] for n in records)]
    return Layout(header, _names(labels, used), records, len(body) - len(records))


def _header(sample: list[Row]) -> int | None:
    """Find the first row that is as full as the records, if it or the one above holds labels."""
    counts = [filled(row) for row in sample]
    usual = sorted(counts)[len(counts) * 3 // 4]
    for at, row in enumerate(sample):
        blank_corner = not row[0] and counts[at] + 1 == usual and _is_labels(row)
        if counts[at] < usual and not blank_corner:
            continue
        if _is_labels(row) or _is_periods(row, sample[at + 1 : at + 2]):
            return at
        above = (n for n in reversed(range(at)) if counts[n] > 1 and _is_labels(sample[n]))
        return next(above, None)
    return None


def _is_labels(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    years = sum(bool(YEAR.fullmatch(value(cell))) for cell in cells)
    return sum(map(columns.is_value, cells)) == (years if years > 1 else 0)


def _is_periods(row: Row, following: list[Row]) -> bool:
    """Whether a row heads its columns with dates or a year, above cells that are neither."""
    return bool(following) and all(
        _is_period(cell) and not _is_period(below) and bool(below)
        for cell, below in zip(row, following[0], strict=True)
        if columns.is_value(cell)
    )


def _is_period(cell: Cell) -> bool:
    return bool(YEAR.fullmatch(value(cell)) or dates.parse(value(cell)))


def _labels(rows: Sequence[Row], header: int | None) -> list[str]:
    """A header's labels. Those that are missing or repeated take the one above them too."""
    if header is None:
        return [""] * len(next(row for row in rows if row))
    own = [value(cell) for cell in rows[header]]
    if not header or filled(rows[header - 1]) < 2:
        return own
    labels, group, uses = [], "", Counter(own)
    for label, above in zip(own, map(value, rows[header - 1]), strict=True):
        group = above or group
        labels.append(above if not label else f"{group} {label}" if uses[label] > 1 else label)
    return labels


def _names(labels: list[str], used: list[int]) -> dict[int, str]:
    names: dict[int, str] = {}
    taken = set()
    for x in used:
        base = " ".join(normalize("NFC", labels[x]).split())[:MAX_NAME] or f"column{x + 1}"
        candidates = (base if n == 1 else f"{base} {n}" for n in count(1))
        names[x] = next(name for name in candidates if name.lower() not in taken)
        taken.add(names[x].lower())
    return names


def _without_notes(rows: Sequence[Row], body: list[int], header: int | None) -> list[int]:
    """Drop repeated headers, units, and lone remarks at the foot or in a column of values."""
    body = [n for n in body if header is None or rows[n] != rows[header]]
    if header is not None and body[1:] and _is_units(rows[body[0]], rows[body[1]]):
        del body[0]
    full = [n for n in body if filled(rows[n]) > 1]
    if not full:
        return body

    def is_note(n: int) -> bool:
        if filled(rows[n]) > 1:
            return False
        x, cell = next((x, cell) for x, cell in enumerate(rows[n]) if cell)
        at_foot = n > full[-1] and not all(rows[full[-1] : n])
        return not columns.is_value(cell) and (at_foot or columns.is_value(rows[full[0]][x]))

    return [n for n in body if not is_note(n)]


def _is_units(row: Row, below: Row) -> bool:
    """Whether a row has only words, and only above values."""
    pairs = ((cell, under) for cell, under in zip(row, below, strict=True) if cell not in ("", "-"))
    return all(columns.is_value(under) and not columns.is_value(cell) for cell, under in pairs)
