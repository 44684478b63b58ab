"""The days that a question names, in English, French, Spanish or German."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

Period = tuple[date, date]  # its first and last day


def _numbered(names: str, first: int) -> dict[str, int]:
    """Each word of the comma-separated groups in `names`, with the number of its group."""
    groups = enumerate(names.split(","), first)
    return {name: number for number, group in groups for name in group.split()}


_MONTHS = _numbered(
    """january janvier enero januar, february fevrier febrero februar, march mars marzo marz,
    april avril abril, may mai mayo, june juin junio juni, july juillet julio juli,
    august aout agosto, september septembre septiembre, october octobre octubre oktober,
    november novembre noviembre, december decembre diciembre dezember""",
    first=1,
)
_WEEKDAYS = _numbered(
    """monday lundi lunes montag, tuesday mardi martes dienstag,
    wednesday mercredi miercoles mittwoch, thursday jeudi jueves donnerstag,
    friday vendredi viernes freitag, saturday samedi sabado samstag,
    sunday dimanche domingo sonntag""",
    first=0,
)
_NUMBERS = _numbered(
    """a one un une una uno einem einer, two deux dos zwei, three trois tres drei,
    four quatre cuatro vier, five cinq cinco funf, six seis sechs, seven sept siete sieben,
    eight huit ocho acht, nine neuf nueve neun, ten dix diez zehn, eleven onze once elf,
    twelve douze doce zwolf, thirteen treize trece, fourteen quatorze catorce vierzehn,
    fifteen quinze quince""",
    first=1,
)

_DAY = r"(\d{1,2})(?:st|nd|rd|th|er|\.)?"
_WRITTEN_DATE = re.compile(
    rf"\b(?:{_DAY} (?:of |de )?)?({'|'.join(_MONTHS)})\b(?: {_DAY}(?!\d))?"
    r"(?:,? ?(?:de )?(\d{4})\b)?"
)
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})[-年](\d{1,2})(?!\d)(?:[-月](\d{1,2}))?")

_WEEK, _MONTH = "weeks?|semaines?|semanas?|wochen?", "months?|mois|mes(?:es)?|monat(?:en)?"
_WEEKEND = "week-?end|fin de semana|finde|wochenende"
_AMOUNT = (
    rf"(?:(?P<number>\d{{1,3}}|{'|'.join(_NUMBERS)})"
    r"|(?:a )?couple(?: of)?|(?:a )?few|several|quelques|un[oa]s(?: poc[oa]s)?|un par de"
    r"|(?:ein )?paar|einigen)"
    rf" (?:days?|jours?|dias?|tag(?:en)?|(?P<weeks>{_WEEK})|(?P<months>{_MONTH}))"
)
_AGO = [
    re.compile(rf"\b{_AMOUNT} (?:ago|back|atras)\b"),
    re.compile(rf"\b(?:il y a|y['’ ]?a|hace|vor) {_AMOUNT}\b"),
]


def _last(unit: str) -> str:
    before = r"last|past|previous|pasad[oa]|(?:letzt|vorig|vergangen)e[nrs]?"
    return rf"(?:{before}) (?:{unit})|(?:{unit}) (?:derniere?|passee?|pasad[oa])"


def _this(unit: str) -> str:
    return rf"(?:this|ce|cette|est[ae]|diese[nrs]?) (?:{unit})"


_NAMED = re.compile(
    r"\b(?:(?P<two_days>day before yesterday|avant[- ]hier|anteayer|antes de ayer|antier"
    r"|vorgestern)"
    # In German, "hier" is "here".
    r"|(?P<yesterday>yesterday|yday|last night|ayer|anoche|gestern|(?P<hier>hier))"
    r"|(?P<today>earlier today|this morning|ce matin|esta manana|heute (?:morgen|fruh))"
    r"|(?P<lately>the other day|l['’]autre jour|el otro dia|neulich)"
    rf"|(?P<weekend>{_last(_WEEKEND)}|(?:the|le|el|am) (?:{_WEEKEND}))"
    rf"|(?P<last_week>{_last(_WEEK)})|(?P<this_week>{_this(_WEEK)})"
    rf"|(?P<last_month>{_last(_MONTH)})|(?P<this_month>{_this(_MONTH)})"
    rf"|(?P<weekday>{'|'.join(_WEEKDAYS)}))\b"
)
_GERMAN = re.compile(r"\b(?:ich|ist|und|wir|nicht|das|der|habe|bitte|wie)\b")


def absolute(text: str, today: date) -> Iterator[Period]:
    """The dates and months written in folded `text`. Without a year, each is the latest past."""
    named = [(year, int(month), day) for year, month, day in _NUMERIC_DATE.findall(text)]
    for before, month, after, year in _WRITTEN_DATE.findall(text):
        if before or after or year or month not in ("may", "march", "mars"):  # Words as well.
            named.append((year, _MONTHS[month], before or after))
    for given_year, month, day in named:
        with suppress(ValueError):  # Not every number beside a month is a day.
            to_come = (month, int(day or 1)) > (today.month, today.day)
            first = date(int(given_year or today.year - to_come), month, int(day or 1))
            yield (first, first) if day else _month_of(first)


def relative(text: str, today: date) -> Iterator[Period]:
    """The days that folded `text` counts back to from `today`, as loosely as people mean them."""
    for match in (match for pattern in _AGO for match in pattern.finditer(text)):
        unit, slack = (7, 4) if match["weeks"] else (30, 15) if match["months"] else (1, 0)
        number = match["number"]
        fewest, most = [_NUMBERS.get(number) or int(number)] * 2 if number else (2, 5)
        slack = slack or most // 7
        yield _back(today, most * unit + slack, fewest * unit - slack)
    for match in _NAMED.finditer(text):
        if not (match["hier"] and _GERMAN.search(text)):
            yield _named(match, today)


def without_dates(text: str) -> str:
    """Folded `text` without the words that name days."""
    for pattern in (*_AGO, _NAMED, _NUMERIC_DATE, _WRITTEN_DATE):
        text = pattern.sub(" ", text)
    return text


def _named(match: re.Match[str], today: date) -> Period:
    monday = today.weekday()  # days ago
    if match["last_month"]:
        return _month_of(today.replace(day=1) - timedelta(1))
    weekday = (monday - _WEEKDAYS.get(match["weekday"], 0) - 1) % 7 + 1
    days_ago = {
        "today": (0, 0),
        "yesterday": (1, 1),
        "two_days": (2, 2),
        "lately": (7, 1),
        "weekday": (weekday, weekday),
        "weekend": (monday + 2, monday + 1),
        "this_week": (monday, 0),
        # The calendar's last week, and whatever else was about seven days ago.
        "last_week": (max(monday + 7, 10), min(monday + 1, 5)),
        "this_month": (today.day - 1, 0),
    }
    return _back(today, *days_ago[match.lastgroup or ""])


def _back(today: date, most: int, fewest: int) -> Period:
    return today - timedelta(most), today - timedelta(fewest)


def _month_of(day: date) -> Period:
    return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
