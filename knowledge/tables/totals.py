"""Tells the rows that add up others, which would count twice in any sum, from the records.

"Total" is also a firm's name, so the label alone seldom decides.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from knowledge.tables import columns, dates, numbers
from knowledge.tables.values import SEPARATOR, Cell, Row, Type, Typed, filled, value

MAX_LABEL = 80
FORMULA = re.compile(r"([A-Z]{1,3}\d+)?=")
TOTAL = re.compile(
    r"\b(?:(?:grand |sub|sous)?tota(?:l|ls|les?|ux|al)|sum|somme|suma|(?:zwischen|gesamt)?summe"
    r"|gesamt\w*)\b|итого|合计|合計",
    re.IGNORECASE,
)
LEADING = re.compile(f"{SEPARATOR}((?:{TOTAL.pattern})[^{SEPARATOR}]{{0,20}})", re.IGNORECASE)


def records(rows: Sequence[Row], body: list[int]) -> Iterator[int]:
    """Yield the indexes in `body` that are not rows of totals, above or below what they add up."""
    if body[2:] and _is_labelled(first := rows[body[0]]) and not any(map(_is_date, first)):
        below = _Sums([rows[n] for n in body[1:]]).matches(first, 0)
        body = body[1:] if any(below[:1]) else body
    kept = _Sums([])
    group = 0  # where in `kept` the rows since the last total start
    for n in body:
        if kept.rows and _is_total(rows[n], kept, group, last=n == body[-1]):
            group = len(kept.rows)
        else:
            kept.rows.append(rows[n])
            yield n


def doubt(values: str) -> str:
    """A note for the model if a column still has a label such as Total, or else ""."""
    if not (found := LEADING.search(SEPARATOR + values)):
        return ""
    return f"{json.dumps(found[1], ensure_ascii=False)} in a row, which may be a total"


class _Sums:
    """Rows, with running sums of the columns that have been asked about."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.running: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0])

    def matches(self, row: Row, start: int) -> list[bool]:
        """Whether each amount of `row`, largest first, is its column's sum from `start` on."""
        amounts = {x: (_amount(cell, 0), _amount(cell, 1)) for x, cell in enumerate(row)}
        return [
            any(
                amount and abs(self._sum(x, mark, start) - amount) <= 0.011
                for mark, amount in enumerate(amounts[x])
            )
            for x in sorted(amounts, key=lambda x: -max(map(abs, amounts[x])))
            if any(amounts[x])
        ]

    def _sum(self, x: int, mark: int, start: int) -> float:
        running = self.running[x, mark]
        for row in self.rows[len(running) - 1 :]:
            running.append(running[-1] + _amount(row[x], mark))
        return running[-1] - running[start]


def _is_total(row: Row, kept: _Sums, group: int, *, last: bool) -> bool:
    labelled = _is_labelled(row)
    if not (labelled or last):
        return False
    words = [cell for cell in row if isinstance(cell, str) and _is_word(cell)]
    emptier, dated = filled(row) < filled(kept.rows[-1]), any(map(_is_date, row))
    if not labelled and (words or not emptier):
        return False
    bare = len(words) == 1 and TOTAL.fullmatch(words[0].rstrip(": "))
    if bare and not dated and (emptier or last):
        return True
    # A total may hold an average or a year too. A row that looks like a record must add up in full.
    like_record = dated or bool(row[0] and not labelled)
    for start in {group, 0}:
        matches, count = kept.matches(row, start), len(kept.rows) - start
        if count > 1 and not like_record:
            found = any(matches if emptier else matches[:1])
        else:
            enough = count > 1 or (not like_record and labelled and (emptier or len(words) == 1))
            found = enough and bool(matches) and all(matches)
        if found:
            return True
    return False


def _is_labelled(row: Row) -> bool:
    return any(isinstance(c, str) and len(c) < MAX_LABEL and TOTAL.search(c) for c in row)


def _is_word(text: str) -> bool:
    return bool(text) and not (columns.is_value(text) or FORMULA.match(text))


def _is_date(cell: Cell) -> bool:
    return bool(dates.parse(value(cell)))


def _amount(cell: Cell, mark: int) -> float:
    if isinstance(cell, Typed) and cell.type is Type.NUMBER:
        return float(cell.value)
    number = numbers.parse(value(cell))
    return float(number[mark] or 0) if number else 0
