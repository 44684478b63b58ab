"""Keeps the cells of a table under their columns, going by the gaps between them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from knowledge.reading.pdf.glyphs import Glyphs
from knowledge.reading.pdf.lines import DIGIT, Line

GUTTER = 0.9  # in heights of the line: a wider gap parts two cells
SPARSE = 0.56  # in heights of the line, for each character
DENSEST = 4  # points for each character, in a row of the smallest print
SAMPLE = 20  # rows
NEAR = 4  # lines, from a row to the next one or to its header
LAST_AMOUNT = re.compile(r"\S\s+([^\w\s]{0,2}\d[\d.,']*(?:\s\d{3}[\d.,]*)*\s?[^\w\s]{0,2})$")
TAIL = 30  # characters in which to look for it


class Cell(NamedTuple):
    at: int  # its first character in the line
    left: float
    right: float


Rows = dict[int, list[Cell]]  # by the number of the line


def mark(glyphs: Glyphs, lines: list[Line]) -> None:
    """Write bars between the cells of each table in which a row skips a column."""
    for run in _runs(glyphs, lines):
        for rows in _tables(run, lines):
            edges = _left_edges(rows.values())
            places = {n: _places(cells, edges) for n, cells in rows.items()}
            amounts = any(_ends_in_amount(glyphs, lines[n]) for n in [*rows][1:])
            if _has_gaps(list(places.values()), len(edges), amounts):
                for n, cells in rows.items():
                    _write_bars(lines[n], cells, places[n], len(edges))


def _runs(glyphs: Glyphs, lines: list[Line]) -> Iterator[Rows]:
    """The runs of lines that have several cells. Only lines near a likely row are measured."""
    reached = 0
    for n, line in enumerate(lines):
        if n < reached or not (_is_sparse(glyphs, line) or _ends_in_amount(glyphs, line)):
            continue
        if len(_cells(glyphs, line)) > 1:
            above = _rows(glyphs, lines, range(n - 1, reached - 1, -1))
            run = dict(sorted((above | _rows(glyphs, lines, range(n, len(lines)))).items()))
            reached = max(run) + 1
            yield run


def _rows(glyphs: Glyphs, lines: list[Line], numbers: range) -> Rows:
    """The lines among `numbers` that have several cells, until too many in a row have not."""
    rows, misses = {}, 0
    for n in numbers:
        if len(cells := _cells(glyphs, lines[n])) > 1:
            rows[n], misses = cells, 0
        elif (misses := misses + 1) == NEAR:
            break
    return rows


def _tables(run: Rows, lines: list[Line]) -> Iterator[Rows]:
    """Part a run before each row of words that does not fit the columns of the rows above it."""
    rows: Rows = {}
    for n, cells in run.items():
        if rows and not DIGIT.search(lines[n].text):
            recent = [*rows.values()][-SAMPLE:]
            before, after = _left_edges(recent), _left_edges([*recent, cells])
            lost = len({*_places([Cell(0, edge, edge) for edge in before], after)}) < len(before)
            if lost or len({*_places(cells, after)}) < len(cells):
                yield rows
                rows = {}
        rows[n] = cells
    yield rows


def _has_gaps(places: list[list[int]], width: int, amounts: bool) -> bool:
    """Whether a row skips a column.

    Words also line up by chance, so without amounts it takes a row that heads the columns.
    """
    skips = any(len(set(row)) <= row[-1] - row[0] for row in places)
    # Among several rows, the header's corner may be empty.
    needed = {*range(2 if places[2:] else 1, width + 1)}
    headed = any({*row} >= needed for row in places[:NEAR])
    indented = any(row[0] > 1 and len(row) < width - 1 for row in places)
    return (skips and amounts) or (headed and (skips or indented))


def _is_sparse(glyphs: Glyphs, line: Line) -> bool:
    """Whether a line is too long for its characters, as a row is and prose is not."""
    return line.pitch > DENSEST and line.pitch > SPARSE * glyphs.box(line.indexes[0]).height


def _ends_in_amount(glyphs: Glyphs, line: Line) -> bool:
    text = line.plain
    last = DIGIT.search(text[-5:]) and LAST_AMOUNT.search(text, max(0, len(text) - TAIL))
    return bool(last and _is_gutter(glyphs, line, last.start(), last.start(1)))


def _places(cells: list[Cell], edges: list[float]) -> list[int]:
    """The column of each cell, counted from 1."""
    return [bisect_right(edges, cell.left) for cell in cells]


def _cells(glyphs: Glyphs, line: Line) -> list[Cell]:
    if line.barred:
        return []
    text = line.plain
    gaps = re.finditer(r"(?<=\S)\s+(?=\S)", text)
    wide = [gap for gap in gaps if _is_gutter(glyphs, line, gap.start() - 1, gap.end())]
    starts, ends = [0, *(gap.end() for gap in wide)], [*(gap.start() for gap in wide), len(text)]
    return [
        Cell(start, glyphs.box(line.indexes[start]).left, glyphs.box(line.indexes[end - 1]).right)
        for start, end in zip(starts, ends, strict=True)
    ]


def _is_gutter(glyphs: Glyphs, line: Line, before: int, after: int) -> bool:
    left, right = glyphs.box(line.indexes[before]), glyphs.box(line.indexes[after])
    return right.left - left.right > GUTTER * (left.top - left.bottom)


def _left_edges(rows: Iterable[list[Cell]]) -> list[float]:
    """Where each column starts. Cells that overlap from side to side are of one column."""
    edges, reached = [], float("-inf")
    for cell in sorted(chain(*rows), key=lambda cell: cell.left):
        if cell.left > reached:
            edges.append(cell.left)
        reached = max(reached, cell.right)
    return edges


def _write_bars(line: Line, cells: list[Cell], places: list[int], width: int) -> None:
    for cell, before, place in zip(cells, [0, *places], places, strict=False):
        line.write(cell.at, "| " * (place - before) + line.chars[cell.at])
    line.write(-1, line.chars[-1] + " |" * (width - places[-1] + 1))
