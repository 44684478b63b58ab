"""Keeps the amounts of a table under their columns, where empty cells would leave that open."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.reading.pdf.glyphs import Glyphs
from knowledge.reading.pdf.lines import Line

GUTTER = 0.9  # in heights of the line: a wider gap parts two cells
NEAR = 4  # lines, from a row to the next one or to its header
LAST_AMOUNT = re.compile(r"\S\s+([^\w\s]{0,2}\d[\d.,']*(?:\s\d{3}[\d.,]*)*\s?[^\w\s]{0,2})$")
TAIL = 30  # characters in which to look for it


class Cell(NamedTuple):
    at: int  # its first character in the line
    left: float
    right: float


def mark(glyphs: Glyphs, lines: list[Line]) -> None:
    """Write bars between the cells of each table in which a row skips a column."""
    for numbers in _tables(glyphs, lines):
        rows = {n: _cells(glyphs, lines[n]) for n in numbers}
        above = range(numbers[0] - 1, max(numbers[0] - NEAR, 0) - 1, -1)
        headers = ((n, cells) for n in above if len(cells := _cells(glyphs, lines[n])) > 1)
        rows |= dict([header] if (header := next(headers, None)) else [])
        edges = _left_edges([cell for cells in rows.values() for cell in cells])
        places = {n: [sum(edge <= cell.left for edge in edges) for cell in rows[n]] for n in rows}
        if any(len(set(each)) <= each[-1] - each[0] for each in places.values()):
            for n, cells in rows.items():
                _write_bars(lines[n], cells, places[n], len(edges))


def _tables(glyphs: Glyphs, lines: list[Line]) -> Iterator[list[int]]:
    """The runs of lines that end in an amount which stands apart."""
    run: list[int] = []
    for n, line in enumerate(lines):
        tail = max(0, len(line.chars) - TAIL)
        last = LAST_AMOUNT.search(_plain(line), tail)
        if last and _is_gutter(glyphs, line, last.start(), last.start(1)):
            if run and n - run[-1] > NEAR:
                yield run
                run = []
            run.append(n)
    if run:
        yield run


def _cells(glyphs: Glyphs, line: Line) -> list[Cell]:
    text = _plain(line)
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


def _left_edges(cells: list[Cell]) -> list[float]:
    """Where each column starts. Cells that overlap from side to side are of one column."""
    edges, reached = [], float("-inf")
    for cell in sorted(cells, key=lambda cell: cell.left):
        if cell.left > reached:
            edges.append(cell.left)
        reached = max(reached, cell.right)
    return edges


def _write_bars(line: Line, cells: list[Cell], places: list[int], width: int) -> None:
    for cell, before, place in zip(cells, [0, *places], places, strict=False):
        line.write(cell.at, "| " * (place - before) + line.chars[cell.at])
    line.write(-1, line.chars[-1] + " |" * (width - places[-1] + 1))


def _plain(line: Line) -> str:
    """A line's text with one character for each of its own, whatever marks they have been given."""
    return line.chars if isinstance(line.chars, str) else "".join(char[-1] for char in line.chars)
