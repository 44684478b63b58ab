"""Made-up weather. The sample's files and tables are drawn from it, and its sums are real."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from math import cos, tau
from random import Random

TANK = 1_000  # litres
LITRES_PER_MM = 20  # 24 m² of roof, less what splashes off


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    rain: float  # mm
    high: int  # °C
    drawn: int  # litres


def days(start: date) -> Iterator[Day]:
    random, day = Random(start.toordinal()), start
    while True:
        summer = (1 - cos(tau * (day.timetuple().tm_yday - 20) / 365)) / 2
        rain = round(random.expovariate(0.22), 1) if random.random() < 0.45 - 0.2 * summer else 0
        high = round(7 + 18 * summer + random.gauss(0, 2.5))
        yield Day(day, rain, high, 0 if rain > 2 else 5 * max(0, high - 14))
        day += timedelta(days=1)


def months(start: date) -> Iterator[tuple[list[Day], int, int]]:
    """Each month, with the tank's lowest level and its level at the end."""
    level = TANK
    for _month, group in groupby(days(start), lambda day: day.date.month):
        month, lowest = list(group), level
        for day in month:
            level = min(TANK, max(0, level + round(day.rain * LITRES_PER_MM) - day.drawn))
            lowest = min(lowest, level)
        yield month, lowest, level


def gauge(start: date, readings: int) -> tuple[str, float]:
    """A rain gauge's log as CSV, and its total. A long log has several readings a day."""
    each_day = 1 if readings < 730 else 24 if readings < 20_000 else 144
    lines, total = ["time,rain_mm"], 0.0
    for day in days(start):
        for n in range(min(each_day, readings + 1 - len(lines))):
            rain = day.rain if n == day.date.toordinal() % each_day else 0
            hour, minute = divmod(n * 1_440 // each_day, 60)
            lines.append(f"{day.date} {hour:02}:{minute:02},{rain}")
            total += rain
        if len(lines) > readings:
            break
    return "\n".join(lines) + "\n", total
