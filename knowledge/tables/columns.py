"""Gives a table's columns their types. A column that can be read in two ways stays text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from knowledge.tables import dates, numbers
from knowledge.tables.values import SEPARATOR, Cell, Column, Type, Typed, shown, value

BLANKS = {"", "-", "–", "—", "n/a", "na", "n.a.", "#n/a", "nan", "null", "none"}
CENTURY = "years of two digits are taken as 1950 to 2049"


def typed(names: Sequence[str], cells: Sequence[Sequence[Cell]]) -> list[tuple[Column, str]]:
    """Each column, with its values as SQL reads them.

    Where a column's own values leave its decimal mark or the order of its dates open, the other
    columns may settle it.
    """
    parsed = [_Parsed.of(column) for column in cells]
    clean = [each for each in parsed if not each.words]
    marks = {mark for each in clean for mark in each.marks}
    orders = {order for each in clean for order in each.orders}
    results = []
    for name, column, each in zip(names, cells, parsed, strict=True):
        found, values = each.settle(name, marks, orders)
        written = (values.get(cell, value(cell)).replace(SEPARATOR, " ") for cell in column)
        # An é may be saved as one character or as two, and `=` must find both.
        results.append((found, normalize("NFC", SEPARATOR.join(written))))
    return results


def is_value(cell: Cell) -> bool:
    """Whether a cell holds a number or a date."""
    if isinstance(cell, Typed) and cell.type is not Type.TEXT:
        return True
    return bool(numbers.parse(value(cell)) or dates.parse(value(cell)))


@dataclass(slots=True)
class _Parsed:
    """A column's distinct cells, sorted by what they could be."""

    amounts: dict[Cell, numbers.Number]
    days: dict[Cell, dates.Date]
    blanks: list[Cell]
    words: list[str]

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "_Parsed":
        found = cls({}, {}, [], [])
        for cell in dict.fromkeys(cells):
            text, kind = (cell, Type.TEXT) if isinstance(cell, str) else (cell.value, cell.type)
            if kind is Type.NUMBER:
                found.amounts[cell] = numbers.Number(text, text, numbers.unit_of(shown(cell)))
            elif kind is Type.DATE:
                found.days[cell] = dates.Date(text, text)
            elif amount := numbers.parse(text):
                found.amounts[cell] = amount
            elif day := dates.parse(text):
                found.days[cell] = day
            elif text.lower().strip("$€£ \xa0") in BLANKS:
                found.blanks.append(cell)
            else:
                found.words.append(text)
        return found

    @property
    def marks(self) -> set[str]:
        return numbers.decimal_marks(self.amounts.values())

    @property
    def orders(self) -> set[bool]:
        """Whether the day comes first, according to each date that has only one reading."""
        return {bool(day.day_first) for day in self.days.values() if not all(day)}

    def settle(
        self, name: str, marks: set[str], orders: set[bool]
    ) -> tuple[Column, dict[Cell, str]]:
        """The column, and the value of each cell that is not to be taken as it is written."""
        if len(self.words) > max(len(self.amounts), len(self.days)) or not (
            self.amounts or self.days
        ):
            return Column(name, "VARCHAR"), {}
        if len(self.amounts) >= len(self.days):
            column, values = self._as_numbers(name, self.marks or marks)
            others, kind = [*self.words, *map(value, self.days)], "numbers"
        else:
            column, values = self._as_dates(name, self.orders or orders)
            others, kind = [*self.words, *map(value, self.amounts)], "dates"
        if others and values:
            note = f"not all {kind}: {_quoted(others[0])}"
            # Among codes such as 007, the others are codes too.
            return Column(name, "VARCHAR", note), {} if others[0].isdecimal() else values
        return column, values and values | dict.fromkeys(self.blanks, "")

    def _as_numbers(self, name: str, marks: set[str]) -> tuple[Column, dict[Cell, str]]:
        units = sorted({amount.unit for amount in self.amounts.values()} - {""})
        if len(units) > 1:
            return _ambiguous(name, f"it mixes {' and '.join(units)}")
        values = {}
        for cell, (point, comma, _) in self.amounts.items():
            if point and comma and point != comma and len(marks) != 1:
                return _ambiguous(name, f"{_quoted(value(cell))} may be {point} or {comma}")
            values[cell] = (comma or point) if marks == {","} else (point or comma)
        note = "" if not units else "1 is 100%" if units == ["%"] else f"in {units[0]}"
        return Column(name, numbers.sql_type(values.values()), note), values

    def _as_dates(self, name: str, orders: set[bool]) -> tuple[Column, dict[Cell, str]]:
        values = {}
        for cell, (by_day, by_month) in self.days.items():
            if by_day and by_month and by_day != by_month and len(orders) != 1:
                return _ambiguous(name, f"{_quoted(value(cell))} may be {by_day} or {by_month}")
            values[cell] = (by_day or by_month) if orders == {True} else (by_month or by_day)
        timed = any(" " in each for each in values.values())
        short = any(day[:4] not in value(cell) for cell, day in values.items())
        return Column(name, "TIMESTAMP" if timed else "DATE", CENTURY if short else ""), values


def _ambiguous(name: str, reason: str) -> tuple[Column, dict[Cell, str]]:
    return Column(name, "VARCHAR", f"ambiguous, ask the user: {reason}", ambiguous=True), {}


def _quoted(text: str) -> str:
    return json.dumps(text[:30], ensure_ascii=False)
