"""The numbers in a text, in one form however they are written."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from chat.context.summaries import cues

_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"\b[a-z][a-z_-]{0,24}\d[a-z\d.-]*", re.ASCII)  # The 40 of B40 counts nothing.
_DIGITS = re.compile(
    r"(?<!\d)(?<!\d:(?=00))([1-9]\d{0,2}(?:[.,' ]\d{3})+(?!\d)|\d{1,30})(?:[.,](\d{1,12})(?!\d))?"
    r"(k\b|\s?(?:thousand|million|billion)|[千万])?"
)
_COUNTING = [
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
    "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze"
    " seize - - - vingt trente quarante cinquante soixante",
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince"
    " dieciseis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta",
    "eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
    "um dois tres quatro cinco seis sete oito nove dez",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "一 二 三 四 五 六 七 八 九",
]
_SCALES = {"十": 10, "百": 100, "千": 1_000, "万": 10_000, "k": 1_000, "dozen": 12}
_SCALES |= {"hundred": 100, "cent": 100, "cents": 100, "cien": 100, "million": 10**6}
_SCALES |= {"thousand": 1_000, "mille": 1_000, "mil": 1_000, "billion": 10**9}
_VALUES = {"两": 2, "twice": 2, "both": 2, "couple": 2, "noon": 12} | {
    word: value
    for words in _COUNTING
    for word, value in zip(words.split(), [*range(1, 20), *range(20, 100, 10)], strict=False)
}
# These are ordinary words too, so they can bear a number out but do not state one.
_AMBIGUOUS = {"one", "un", "uno", "um", "once", "elf", "tres", "dos", "sept", "seize", "neuf"}
_AMBIGUOUS |= {"cent", "cents", "mil", "k", "both", "couple", "twice", "noon", "quince", "nove"}
_AMBIGUOUS |= {*_COUNTING[-2].split(), *_COUNTING[-1].split(), *"两十百千万"}
_ALL_WORDS = frozenset({*_VALUES, *_SCALES} - {"-"})
WORDS = _ALL_WORDS - _AMBIGUOUS

_MONTHS = [
    *("january janvier enero januar jan", "february fevrier febrero februar feb"),
    *("march mars marzo marz mar", "april avril abril apr", "may mai mayo"),
    *("june juin junio juni jun", "july juillet julio juli jul", "august aout agosto aug"),
    *("september septembre septiembre sep sept", "october octobre octubre oktober oct"),
    *("november novembre noviembre nov", "december decembre diciembre dezember dec"),
]
MONTHS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAYS_AWAY = {"today": 0, "tonight": 0, "aujourd": 0, "hoy": 0, "heute": 0}
_DAYS_AWAY |= {"tomorrow": 1, "demain": 1, "manana": 1, "morgen": 1}
_DAYS_AWAY |= {"yesterday": -1, "hier": -1, "ayer": -1, "gestern": -1}
ISO_DATE = re.compile(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d\b")
_HOUR = re.compile(r"\b(\d\d?)(?::\d\d|h|\s?pm)")

_UNITS = [
    *("€ eur euro euros", "$ usd dollar dollars dolares", "£ gbp pound pounds lb lbs", "% percent"),
    *("mg", "mcg", "g gram grams", "kg kilo kilos kilograms", "ml", "l litre litres liter liters"),
    *("mm", "cm", "km kilometres kilometers", "mile miles", "kb", "mb", "gb", "tb", "ms", "am"),
    *("pm", "second seconds", "min minute minutes minutos", "hour hours heures horas"),
    *("day days jours dias", "week weeks semaines semanas", "month months mois meses"),
    "year years ans anos",
]
_UNIT = {name: names.split()[0] for names in _UNITS for name in names.split()}
_MEASURE = re.compile(r"([$€£])?(\d[\d.,]*)[\s-]?([$€£%]|[a-z]+)?")


def stated(folded: str, words: list[str]) -> frozenset[Decimal]:
    """The numbers that a text plainly states, given its `words` in order."""
    found = (
        {_value(*match) for match in _DIGITS.findall(_CODE.sub("", folded))}
        if _DIGIT.search(folded)
        else set()
    )
    if not WORDS.isdisjoint(words):
        found.update(value for value, run in _spelled_out(words) if not WORDS.isdisjoint(run))
    return frozenset(found)


def implied(folded: str, words: list[str]) -> set[Decimal]:
    """Every number that a text can be read as holding."""
    found: set[Decimal] = set()
    if _DIGIT.search(folded):
        found.update(_value(*match) for match in _DIGITS.findall(folded))
        found.update(Decimal(digits) for digits in re.findall(r"\d{1,30}", folded))
        found.update(Decimal((int(hour) + 12) % 24) for hour in _HOUR.findall(folded))
    if not _ALL_WORDS.isdisjoint(words):
        found.update(value for value, _ in _spelled_out(words))
    return found


def measures(folded: str) -> set[tuple[Decimal, str]]:
    """Each number that has a known unit, with the unit."""
    return {
        (_value(*number.groups("")), unit)
        for before, digits, after in _MEASURE.findall(folded)
        if (unit := _UNIT.get(before or after)) and (number := _DIGITS.match(digits))
    }


def calendar(day: str, folded: str, words: list[str]) -> tuple[set[Decimal], set[str]]:
    """The numbers and names of the dates that are plain from a text and the `day` it was said."""
    days = []
    if day:
        away: Iterable[int] = [_DAYS_AWAY[word] for word in words if word in _DAYS_AWAY]
        today = date.fromisoformat(day)
        if named := [_WEEKDAYS.index(word) for word in words if word in _WEEKDAYS]:
            away = [*away, *(n for n in range(-7, 15) if (today.weekday() + n) % 7 in named)]
        elif not away and cues.RELATIVE_TIME.search(folded):
            away = range(-14, 15)
        days = [today + timedelta(days=n) for n in away or [0]]
    months = {each.month for each in days} | {MONTHS[word] for word in words if word in MONTHS}
    months.update(map(int, ISO_DATE.findall(folded)))
    names = {name for month in months for name in _MONTHS[month - 1].split()}
    names.update(_WEEKDAYS[each.weekday()] for each in days)
    parts = {*months, *(each.day for each in days), *(each.year for each in days)}
    return set(map(Decimal, parts)), names


def follows_from(number: Decimal, others: Iterable[Decimal]) -> bool:
    """Whether it is the sum, difference or product of two `others`, or the sum of them all."""
    few = list(others)[:8]
    pairs = ((a, b) for at, a in enumerate(few) for b in few[:at])
    return any(number in (a + b, abs(a - b), a * b, sum(few)) for a, b in pairs)


def _value(whole: str, fraction: str, scale: str) -> Decimal:
    number = Decimal(f"{''.join(filter(str.isdigit, whole))}.{fraction or 0}")
    return number * _SCALES.get(scale.strip(), 1)


def _spelled_out(words: list[str]) -> Iterator[tuple[Decimal, list[str]]]:
    """Each run of number words with its value: "two hundred and five" is 205."""
    run: list[str] = []
    total = part = 0
    for at, word in enumerate([*words, ""]):
        value, scale = _VALUES.get(word), _SCALES.get(word)
        if word in ("and", "y") and run and (run[-1] in _SCALES or part >= 20):
            continue
        if run and not scale and (not value or (part % 10 or (part % 100 and value > 9))):
            yield Decimal(total + part), run
            run, total, part = [], 0, 0
        if scale and (run or not words[at - 1].isdigit()):
            if scale >= 1_000:
                total, part = total + (part or 1) * scale, 0
            else:
                part += ((part % 10 or 1) * scale) - part % 10
            run.append(word)
        elif value:
            part += value
            run.append(word)
