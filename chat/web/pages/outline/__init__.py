"""A chat's outline: years or months that unfold into days, and days into subjects.

Any stretch is outlined from a bounded number of its messages, however long it is.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from chat.models import Conversation, Version
from chat.web.pages.documents import Numbered
from chat.web.pages.outline import periods, subjects
from chat.web.pages.outline.periods import Period, Unit

VERSIONS_SHOWN = 2  # under each subject


@dataclass(slots=True)
class Subject:
    """The messages from depth `first` up to `end`."""

    first: int
    end: int
    title: str
    day: date | None  # if it opens one
    divisible: bool
    versions: list[Numbered] = field(default_factory=list)
    more_versions: int = 0

    def __len__(self) -> int:
        return self.end - self.first


@dataclass(frozen=True, slots=True)
class Outline:
    """It has folded `periods` if the stretch took many days, and otherwise `subjects`."""

    unit: Unit
    periods: Sequence[Period] = ()
    subjects: Sequence[Subject] = ()


def of(conversation: Conversation, first: int, end: int, cut: int) -> Outline:
    """Outline the messages from depth `first` up to `end`. A subject begins at depth `cut`."""
    unit, found = periods.divide(conversation, first, end)
    if not found or (unit is not Unit.DAY and len(found) > 1):
        return Outline(unit, periods=found)
    days = {period.first: period.day for period in found if unit is Unit.DAY}
    first, end = found[0].first, found[-1].end
    breaks = sorted({first, *days, *([cut] if first < cut < end else []), end})
    starts = subjects.starts(conversation, breaks)
    rows = [
        Subject(start, stop, starts[start], days.get(start), len(starts) > 1 and stop - start > 2)
        for start, stop in pairwise([*starts, end])
    ]
    _add_versions(conversation, rows)
    return Outline(unit, subjects=rows)


def _add_versions(conversation: Conversation, rows: Sequence[Subject]) -> None:
    """Give each subject the last few document versions that were written in it."""
    firsts = [row.first for row in rows]
    whole = Version.objects.on_branch().filter(conversation=conversation, amends=None)
    ordered = whole.filter(depth__lt=rows[-1].end).order_by("depth", "start")
    counts: Counter[int] = Counter()
    numbers: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for pk, document, depth in ordered.values_list("pk", "document", "depth"):
        counts[document] += 1
        if depth >= firsts[0]:
            numbers[bisect_right(firsts, depth) - 1].append((pk, counts[document]))
    shown = [pk for own in numbers.values() for pk, _ in own[-VERSIONS_SHOWN:]]
    versions = Version.objects.select_related("document").defer("terms", "shingles").in_bulk(shown)
    for index, own in numbers.items():
        rows[index].more_versions = len(own[:-VERSIONS_SHOWN])
        rows[index].versions = [
            Numbered(versions[pk], versions[pk].document.name, number)
            for pk, number in own
            if pk in versions
        ]
