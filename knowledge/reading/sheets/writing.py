"""A workbook as Markdown, with the tables that can be queried."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from knowledge.reading import marks, symbols
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import MAX_CHARACTERS, Caveat, Kind, Problem, Reading, Unreadable
from knowledge.tables import layout
from knowledge.tables.values import Row, Table, shown

LINE_BREAK = re.compile(r"(?<!\s)[^\S\r\n]*+[\r\n]\s*")


def reading(kind: Kind, book: Workbook) -> Reading:
    left_out = Counter(book.caveats)
    parts: list[tuple[str, str]] = []
    tables: list[Table] = []
    offset = 0
    for sheet in book.sheets:
        if sheet.hidden:
            left_out[Caveat.HIDDEN_SHEETS] += 1
            continue
        left_out[Caveat.HIDDEN_ROWS] += len(sheet.hidden_rows & sheet.rows.keys())
        left_out[Caveat.HIDDEN_COLUMNS] += len(sheet.hidden_columns & _columns(sheet))
        text, found = _write(sheet, list(_visible_rows(sheet)), offset)
        if text:
            parts.append((f"sheet {sheet.name}", text))
            tables += found
            offset += len(text)
    return replace(Reading.of_parts(kind, parts), caveats=dict(left_out), tables=tuple(tables))


def _columns(sheet: Sheet) -> set[int]:
    return set().union(*sheet.rows.values())


def _visible_rows(sheet: Sheet) -> Iterator[Row]:
    """Yield the rows without empty columns, and one empty list for each run of blank rows."""
    columns = sorted(_columns(sheet) - sheet.hidden_columns)
    if len(columns) * len(sheet.rows) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_LONG)
    # A label that is merged across rows belongs to each of them. An amount must not count twice.
    for rows, x in sheet.merged:
        if (label := sheet.rows.get(rows.start, {}).get(x)) and isinstance(label, str):
            for y in filter(sheet.rows.__contains__, rows):
                sheet.rows[y][x] = label
    for before, y in pairwise([-1, *sorted(sheet.rows)]):
        if y > before + 1:
            yield []
        if y not in sheet.hidden_rows:
            row = [sheet.rows[y].get(x, "") for x in columns]
            yield row if any(row) else []


def _write(sheet: Sheet, rows: list[Row], offset: int) -> tuple[str, list[Table]]:
    asides = [marks.resolve(aside) for aside in dict.fromkeys(sheet.asides) if aside]
    if not (any(rows) or asides):
        return "", []
    layouts = layout.find(rows)
    lines = [_line(row) for row in rows]
    for each in layouts:
        if each.header is not None:
            lines[each.header] += "|" + " --- |" * len(rows[each.header]) + "\n"
    heading = f"## {sheet.name}\n\n"
    spans = list(pairwise(accumulate(map(len, lines), initial=offset + len(heading))))
    text = "".join([heading, *lines, *(f"\n{aside}\n" for aside in asides), "\n"])
    tables = [layout.table(each, rows, spans, sheet.name) for each in layouts]
    return symbols.without_private(text), tables


def _line(row: Row) -> str:
    if not row:
        return "\n"
    line = " | ".join([shown(cell).replace("|", "\\|") for cell in row]).replace("\0", "")
    if "\n" in line or "\r" in line:
        line = LINE_BREAK.sub("<br>", line)
    return f"| {line} |\n"
