"""Where the days, months or years of a stretch begin, found by bisection."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import pairwise

from django.utils import timezone

from chat.models import Conversation

FEW_MESSAGES = 100  # These are shown by day, however long they took.
FEW_DAYS = 12  # So is a sample that falls on no more days than these.
MOST_DAYS = 31
MOST_MONTHS = 36
SAMPLES = 64  # in the first round
MOST_READ = 1_500  # Only dates that are out of order could take more.


class Unit(StrEnum):
    DAY = "day"
    MONTH = "month"
    YEAR = "year"

    def start(self, day: date) -> date:
        if self is Unit.DAY:
            return day
        return day.replace(day=1, month=1 if self is Unit.YEAR else day.month)


@dataclass(frozen=True, slots=True)
class Period:
    """The messages from depth `first` up to `end`, in the period that starts on `day`."""

    first: int
    end: int
    day: date

    def __len__(self) -> int:
        return self.end - self.first


def divide(conversation: Conversation, first: int, end: int) -> tuple[Unit, list[Period]]:
    """Divide a stretch by the smallest unit that gives few periods, in the reader's time zone.

    A message that is dated before an earlier one stays in the period of that one.
    """
    if first >= end:
        return Unit.DAY, []
    days = _days(conversation, [*range(first, end, (end - first) // SAMPLES + 1), end - 1])
    if not days:
        return Unit.DAY, []
    unit = Unit.DAY if end - first <= FEW_MESSAGES else _unit(set(days.values()))
    while len(days) < MOST_READ and (found := _days(conversation, _middles(days, unit))):
        days |= found
    starts: list[tuple[int, date]] = []
    for depth, day in sorted(days.items()):
        if not starts or unit.start(day) > starts[-1][1]:
            starts.append((depth, unit.start(day)))
    ends = [*(depth for depth, _ in starts[1:]), max(days) + 1]
    return unit, [Period(depth, stop, day) for (depth, day), stop in zip(starts, ends, strict=True)]


def _unit(sampled: set[date]) -> Unit:
    days = (max(sampled) - min(sampled)).days
    if days <= MOST_DAYS or len(sampled) <= FEW_DAYS:
        return Unit.DAY
    return Unit.MONTH if days <= MOST_MONTHS * MOST_DAYS else Unit.YEAR


def _middles(days: dict[int, date], unit: Unit) -> list[int]:
    """The depth halfway between any two known ones that have the start of a period between them."""
    return [
        (low + high) // 2
        for low, high in pairwise(sorted(days))
        if high - low > 1 and unit.start(days[low]) < unit.start(days[high])
    ]


def _days(conversation: Conversation, depths: list[int]) -> dict[int, date]:
    zone = timezone.get_current_timezone()
    rows = conversation.branch().filter(depth__in=depths).values_list("depth", "created_at")
    return {depth: at.astimezone(zone).date() for depth, at in rows}
