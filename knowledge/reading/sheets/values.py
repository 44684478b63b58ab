from collections import defaultdict
from dataclasses import dataclass, field

from knowledge.reading.values import Caveats
from knowledge.tables.values import Cell, Type, Typed, shown


@dataclass(slots=True)
class Sheet:
    """The cells that hold something, by row and column. Both count from 0."""

    name: str
    hidden: bool = False
    rows: defaultdict[int, dict[int, Cell]] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, int]] = field(default_factory=list)  # rows, and their column
    asides: list[str] = field(default_factory=list)

    def annotate(self, row: int, column: int, comment: str) -> None:
        """Show a comment in its cell, whose value stays as it is."""
        cell = self.rows[row].get(column, "")
        typed = Typed(cell, cell, Type.TEXT) if isinstance(cell, str) else cell
        self.rows[row][column] = typed._replace(shown=f"{shown(cell)} {comment}".strip())


@dataclass(slots=True)
class Workbook:
    sheets: list[Sheet] = field(default_factory=list)
    caveats: Caveats = field(default_factory=lambda: defaultdict(int))
