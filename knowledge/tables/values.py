from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

SEPARATOR = "\x1f"  # between the values of a column


class Type(Enum):
    TEXT = auto()
    NUMBER = auto()
    DATE = auto()


class Typed(NamedTuple):
    """A cell whose value is not what it shows. `value` is written as SQL reads it."""

    shown: str
    value: str
    type: Type


Cell = str | Typed
Row = list[Cell]
Span = tuple[int, int]  # where a row stands in the file's text


def shown(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.shown


def filled(row: Row) -> int:
    return len(row) - row.count("")


def value(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.value


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: str  # in SQL
    note: str = ""  # for the model
    ambiguous: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    sheet: str
    columns: tuple[Column, ...]
    values: tuple[str, ...]  # each column's, joined by SEPARATOR
    header: Span  # empty if it has none
    spans: tuple[Span, ...]
    omitted: int = 0  # rows of totals or notes, which are in the text but not in `values`
