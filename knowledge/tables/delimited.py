"""The tables in a CSV file, whatever its delimiter."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from knowledge.tables import layout
from knowledge.tables.values import Row, Table

DELIMITERS = "\t;,|"  # The first wins a tie, since commas are also in amounts.
DECLARATION = re.compile(r'"?sep=(.)"?\n')
OVERFLOW = "ambiguous, tell the user: rows with a value here have more cells than the header"
MAX_CELLS = 10_000_000
AMOUNT = re.compile(r"\W*[\d. ]+(,\d\d?)?\W*")
LONGEST_AMOUNT = 60  # characters. On a long run of dots, the pattern takes cubic time.


def tables(text: str) -> tuple[Table, ...]:
    """None are found in a text that is not well-formed CSV. It is still sent as it is."""
    csv.field_size_limit(len(text) + 1)
    lines = re.findall(r".*\n|.+", text)
    offsets = [0, *accumulate(map(len, lines))]
    if declared := DECLARATION.match(text):
        delimiter, lines[0] = declared[1], "\n"
    else:
        delimiter = max(DELIMITERS, key=lambda each: _regularity(lines, each))
    rows: list[Row] = []
    ends = [0]
    for cells, line in _records(lines, delimiter):
        rows.append([cell.strip() for cell in cells])
        ends.append(offsets[line])
    width = max(map(len, rows), default=0)
    if ends[-1] != len(text) or width * len(rows) > MAX_CELLS:
        return ()
    widths = list(map(len, rows))
    rows = [row + [""] * (width - len(row)) if any(row) else [] for row in rows]
    spans = list(pairwise(ends))
    return tuple(
        _with_overflow(layout.table(each, rows, spans), each, widths) for each in layout.find(rows)
    )


def _with_overflow(table: Table, found: layout.Layout, widths: list[int]) -> Table:
    """Mark the columns past the header's last, which an unquoted delimiter in a value makes."""
    if found.header is None:
        return table
    columns = (
        column if x < widths[found.header] else replace(column, note=OVERFLOW, ambiguous=True)
        for x, column in zip(found.names, table.columns, strict=True)
    )
    return replace(table, columns=tuple(columns))


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each record, and the number of its last line. They end early at a quote left open."""
    # The extra line is a record of its own unless a quote swallows it.
    reader = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if reader.line_num <= len(lines):
            yield cells, reader.line_num


def _regularity(lines: list[str], delimiter: str) -> int:
    """How many of the first records a delimiter cuts into the same number of cells."""
    records = [cells for cells, _ in islice(_records(lines[:1000], delimiter), 100) if any(cells)]
    widths = Counter(len(cells) for cells in records if len(cells) > 1)
    # One column of amounts such as 12,50 has a comma in every line but its header.
    if delimiter == "," and set(widths) == {2} and len(records[0]) == 1:
        halves = (",".join(cells) for cells in records[1:])
        if all(len(each) <= LONGEST_AMOUNT and AMOUNT.fullmatch(each) for each in halves):
            return 0
    return max(widths.values(), default=0)
