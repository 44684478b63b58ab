"""Dates as people write them: 2024-03-15, 15.03.2024, 3/15/24 2:30 PM, 15 mars 2024."""

import re
from datetime import date, time
from typing import NamedTuple

# In English, French, Spanish, German, Italian, Portuguese and Dutch.
MONTHS = (
    "january janvier enero januar gennaio janeiro januari",
    "february février febrero februar febbraio fevereiro februari",
    "march mars marzo märz março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin junio juni giugno junho",
    "july juillet julio juli luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre octubre oktober ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre diciembre dezember dicembre dezembro",
)
_BY_NAME = {
    name[:length]: number
    for number, names in enumerate(MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
} | {"mrz": 3}

_TIME = r"(?:(?:T|,? )(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?(?:Z| ?UTC|\+00:?00)?)?"
_NUMERIC = re.compile(rf"(\d{{1,4}})([-/.])(\d\d?)\2(\d{{1,4}}){_TIME}", re.IGNORECASE)
_DAY, _NAME, _YEAR = r"(\d\d?)(?:st|nd|rd|th|er|\.)?", r"([^\W\d]{3,10})\.?", r"(\d{4}|\d\d)"
_DAY_FIRST = re.compile(rf"{_DAY}[- ](?:de )?{_NAME},?[- ](?:de )?{_YEAR}{_TIME}", re.IGNORECASE)
_NAME_FIRST = re.compile(rf"{_NAME} {_DAY},? {_YEAR}{_TIME}", re.IGNORECASE)


class Date(NamedTuple):
    """What a text means if the day comes first, and if the month does. Empty if nothing."""

    day_first: str
    month_first: str


def parse(text: str) -> Date | None:
    if len(text) > 40:
        return None
    if match := _NUMERIC.fullmatch(text):
        first, mark, second, third, *clock = match.groups()
        if len(first) == 4:
            found = Date(*[_iso(first, second, third, clock)] * 2)
        else:
            american = "" if mark == "." else _iso(third, first, second, clock)
            found = Date(_iso(third, second, first, clock), american)
    elif match := _DAY_FIRST.fullmatch(text):
        day, name, year, *clock = match.groups()
        found = Date(*[_iso(year, _BY_NAME.get(name.lower(), 0), day, clock)] * 2)
    elif match := _NAME_FIRST.fullmatch(text):
        name, day, year, *clock = match.groups()
        found = Date(*[_iso(year, _BY_NAME.get(name.lower(), 0), day, clock)] * 2)
    else:
        return None
    return found if any(found) else None


def month_names(text: str) -> str:
    """The names of the months of the ISO dates in `text`, by which a question may ask for them."""
    months = dict.fromkeys(re.findall(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d\b", text))
    return " ".join(MONTHS[int(month) - 1] for month in months)


def _iso(year: str, month: str | int, day: str, clock: list[str]) -> str:
    if len(year) not in (2, 4):
        return ""
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    hour, minute, second, half = clock
    try:
        written = date(century + int(year), int(month), int(day)).isoformat()
        if not hour:
            return written
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        return f"{written} {time(hours, int(minute), int(second or 0))}"
    except ValueError:
        return ""
