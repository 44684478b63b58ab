"""Reads a ruled table by its rules, which also part cells that nearly touch or that wrap."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.pdf.lines import WORD, Line
from knowledge.reading.pdf.shapes import THIN, merged

FEWEST_RULES = 5  # three between rows, and two across them
Row = dict[int, list[Line]]  # the words of each cell, by its column


def read(glyphs: Glyphs, lines: list[Line], rules: list[Box], others: list[Box]) -> list[Line]:
    """The page's lines, with one for each row of a ruled table that has empty cells.

    A table that meets one of the `others`, such as a field, is left: its cells only seem empty.
    """
    upright = [rule for rule in rules if rule.height > max(rule.width, THIN)]
    if len(rules) < FEWEST_RULES or not upright:
        return lines
    for frame in merged(rules, THIN):
        walls = [rule for rule in upright if frame.covers(rule)]
        if walls and not any(map(frame.meets, others)):
            floors = [rule for rule in rules if rule.width > rule.height and frame.covers(rule)]
            lines = _with_table(glyphs, lines, _Grid(frame, walls, floors))
    return lines


class _Grid:
    def __init__(self, frame: Box, walls: list[Box], floors: list[Box]) -> None:
        self.frame, self.walls = frame, walls
        self.xs = _distinct([frame.left, frame.right, *(wall.left for wall in walls)])
        self.ys = _distinct([frame.bottom, frame.top, *(floor.bottom for floor in floors)])
        self._starts: dict[int, list[int]] = {}

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The band between two level rules, and the column in which the cell at a point starts."""
        band = min(max(bisect_right(self.ys, y), 1), len(self.ys) - 1)
        if band not in self._starts:
            middle = (self.ys[band - 1] + self.ys[band]) / 2
            lefts = (wall.left for wall in self.walls if wall.bottom <= middle <= wall.top)
            self._starts[band] = sorted({0, *(self._column(left) for left in lefts)})
        starts = self._starts[band]
        return band, starts[bisect_right(starts, self._column(x)) - 1]

    def _column(self, x: float) -> int:
        return min(max(bisect_right(self.xs, x), 1), len(self.xs) - 1) - 1


def _with_table(glyphs: Glyphs, lines: list[Line], grid: _Grid) -> list[Line]:
    width = len(grid.xs) - 1
    if width < 2 or len(grid.ys) < 3:
        return lines
    inside = {
        n: line
        for n, line in enumerate(lines)
        if all(grid.frame.holds(*glyphs.origin(line.indexes[end])) for end in (0, -1))
    }
    # Text that is turned, or that runs from right to left, has its rows and columns otherwise.
    if 2 * sum(line.pitch > 1 for line in inside.values()) <= sum(
        len(line.chars) > 1 for line in inside.values()
    ):
        return lines
    rows = list(_rows(glyphs, inside.values(), grid))
    if all(len(row) == width for row in rows) or all(len(row) == 1 for row in rows):
        return lines
    first = min(inside)
    rest = [line for n, line in enumerate(lines) if n > first and n not in inside]
    return [*lines[:first], *(_barred(row, width) for row in rows), *rest]


def _rows(glyphs: Glyphs, lines: Iterable[Line], grid: _Grid) -> Iterator[Row]:
    """The rows from the top. A band holds several if its text goes back to an earlier column."""
    bands: dict[int, list[Row]] = defaultdict(list)
    # With a rule under the header alone, each line is a row.
    wraps = len(grid.ys) > 3
    for line in lines:
        for word in WORD.finditer(line.plain):
            at = slice(*word.span())
            x, y = glyphs.origin(line.indexes[word.start()])
            band, column = grid.cell(x + 1, y + 1)
            rows = bands[band]
            if not rows or column < max(rows[-1]) or not (wraps or word.start()):
                rows.append({})
            rows[-1].setdefault(column, []).append(Line(line.indexes[at], line.chars[at]))
    for band in sorted(bands, reverse=True):
        yield from bands[band]


def _barred(row: Row, width: int) -> Line:
    """A row as one line, with a bar before each cell and after the last."""
    indexes: list[int] = []
    chars: list[str] = []
    reached = -1
    for column, words in row.items():
        for word in words:
            chars += [" " * bool(chars) + "| " * (column - reached) + word.chars[0]]
            chars += word.chars[1:]
            indexes += word.indexes
            reached = column
    chars[-1] += " |" * (width - reached)
    return Line(indexes, chars, barred=True)


def _distinct(places: list[float]) -> list[float]:
    """The places in order, without those that only double the one before."""
    ordered = sorted(places)
    return [b for a, b in zip([float("-inf"), *ordered], ordered, strict=False) if b - a > THIN + 1]
