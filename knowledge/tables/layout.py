"""Finds the tables among a file's rows: where each header is, and which rows are records."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from knowledge.tables import columns, dates, numbers
from knowledge.tables.values import Cell, Row, Span, Table, Type, Typed, value

SAMPLE = 50  # rows
MAX_NAME = 80
YEAR = re.compile(r"(19|20)\d\d")
FORMULA = re.compile(r"([A-Z]{1,3}\d+)?=")
TOTAL = re.compile(
    r"\b((sub|sous)?tota(l|ls|les?|ux|al)|sum|somme|suma|(zwischen|gesamt)?summe|gesamt\w*)\b"
    r"|итого|合计|合計",
    re.IGNORECASE,
)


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
    kept = tuple(spans[n] for n in layout.records)
    header = (0, 0) if layout.header is None else spans[layout.header]
    return Table(sheet, found, values, header, kept, layout.omitted)


def _opens_table(rows: Sequence[Row], n: int) -> bool:
    """Whether a row is a new header: labels above values, after a blank row or a title."""
    row, before, after = rows[n], rows[n - 1], rows[n + 1]
    if before and (_filled(before) > 1 or (n > 1 and rows[n - 2])):
        return False
    if _filled(row) < 2 or not _is_labels(row) or _filled(after) < 2 or _is_labels(after):
        return False
    # A record that lacks its amounts has no label above them. A repeated header is no new table.
    labelled = all(label for label, cell in zip(row, after, strict=True) if columns.is_value(cell))
    return labelled and row not in rows[: min(n, SAMPLE)]


def _layout(rows: Sequence[Row], section: list[int]) -> Layout:
    at = _header([rows[n] for n in section[:SAMPLE]])
    header = None if at is None else section[at]
    labels = _labels(rows, header)
    body = section if at is None else section[at + 1 :]
    records = list(_without_totals(rows, _without_notes(rows, body, header)))
    used = [x for x, label in enumerate(labels) if label or any(rows[n][x] for n in records)]
    return Layout(header, _names(labels, used), records, len(body) - len(records))


def _header(sample: list[Row]) -> int | None:
    """Find the first row that is as full as the records, if it or the one above holds labels."""
    counts = [_filled(row) for row in sample]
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
    if not header or _filled(rows[header - 1]) < 2:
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
        base = " ".join(labels[x].split())[:MAX_NAME] or f"column{x + 1}"
        candidates = (base if n == 1 else f"{base} {n}" for n in count(1))
        names[x] = next(name for name in candidates if name.lower() not in taken)
        taken.add(names[x].lower())
    return names


def _without_notes(rows: Sequence[Row], body: list[int], header: int | None) -> list[int]:
    """Drop repeated headers, units, and lone remarks at the foot or in a column of values."""
    body = [n for n in body if header is None or rows[n] != rows[header]]
    if header is not None and body[1:] and _is_units(rows[body[0]], rows[body[1]]):
        del body[0]
    full = [n for n in body if _filled(rows[n]) > 1]
    if not full:
        return body

    def is_note(n: int) -> bool:
        if _filled(rows[n]) > 1:
            return False
        x, cell = next((x, cell) for x, cell in enumerate(rows[n]) if cell)
        at_foot = n > full[-1] and not all(rows[full[-1] : n])
        return not columns.is_value(cell) and (at_foot or columns.is_value(rows[full[0]][x]))

    return [n for n in body if not is_note(n)]


def _is_units(row: Row, below: Row) -> bool:
    """Whether a row has only words, and only above values."""
    pairs = ((cell, under) for cell, under in zip(row, below, strict=True) if cell not in ("", "-"))
    return all(columns.is_value(under) and not columns.is_value(cell) for cell, under in pairs)


def _without_totals(rows: Sequence[Row], body: list[int]) -> Iterator[int]:
    """Drop the rows that add up those above them, which would count twice in any sum.

    "Total" is also a firm's name. So such a row must also add up, or be emptier than the records.
    """
    kept: list[int] = []
    group = 0  # where in `kept` the rows since the last total start
    for n in body:
        row = rows[n]
        words = [cell for cell in row if isinstance(cell, str) and cell]
        labelled = any(len(word) < MAX_NAME and TOTAL.search(word) for word in words)
        if kept and (labelled or n == body[-1]):
            emptier = _filled(row) < _filled(rows[kept[-1]])
            alone = labelled and len([word for word in words if _is_word(word)]) == 1
            bare = alone and any(TOTAL.fullmatch(word.rstrip(": ")) for word in words)
            unlabelled = emptier and len(kept) > 1 and not any(map(_is_word, words))
            parts = [kept[group:][-SAMPLE * 20 :], kept if n in body[-3:] else []]
            if (bare and (emptier or n == body[-1])) or (
                (alone or unlabelled or (labelled and emptier))
                and any(_adds_up(row, [rows[k] for k in part]) for part in parts if part)
            ):
                group = len(kept)
                continue
        kept.append(n)
        yield n


def _is_word(text: str) -> bool:
    return not (columns.is_value(text) or FORMULA.match(text))


def _adds_up(row: Row, above: list[Row]) -> bool:
    for x, cell in enumerate(row):
        for mark in (0, 1):
            if total := _amount(cell, mark):
                added = sum(_amount(each[x], mark) for each in above)
                if abs(added - total) <= 0.011:
                    return True
    return False


def _amount(cell: Cell, mark: int) -> float:
    if isinstance(cell, Typed) and cell.type is Type.NUMBER:
        return float(cell.value)
    number = numbers.parse(value(cell))
    return float(number[mark] or 0) if number else 0


def _filled(row: Row) -> int:
    return len(row) - row.count("")
