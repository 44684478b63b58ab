"""Numbers as people write them: 1.250,50 €, ($1,250.50), 12 %."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[£¥€₠-₿]|EUR|USD|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|kr\.?|zł|Kč|Ft|Fr\.)"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-−–+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-−–+(])? ?"
    r"(?P<digits>[.,]?[0-9][0-9.,' ]*?(?:[eE][-+][0-9]{1,3})?)(?:[.,][-–])?"
    rf" ?(?P<after>{_CURRENCY}|%)?(?P<close>[-)])?(?: ?(?P<last>{_CURRENCY}))?"
)
_UNIT = re.compile(f"{_CURRENCY}|%")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
_PLAINER = str.maketrans("\xa0\u202f\u2009’￥", "   '¥") | _FULL_WIDTH
_SPELLINGS = {
    mark: re.compile(
        rf"(?P<whole>0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}}){{1,4}}"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}}){{1,4}}[{group}][0-9]{{3}}|)"
        rf"(?:[{mark}](?P<fraction>[0-9]{{1,30}}))?(?P<exponent>[eE][-+][0-9]+)?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = {"EUR": "€", "USD": "$", "GBP": "£"}
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")


class Number(NamedTuple):
    """What a text means if its decimal mark is a point, and if it is a comma. Empty if nothing."""

    by_point: str
    by_comma: str
    unit: str = ""


def parse(text: str) -> Number | None:
    """Read a number. One with a leading zero or over 15 digits is an identifier, not a number."""
    if _PLAIN.fullmatch(text):
        return Number(text, text)
    if len(text) > 50 or not (match := _NUMBER.fullmatch(text.translate(_PLAINER))):
        return None
    if ("(" in (match["open"], match["inner"])) != (match["close"] == ")"):
        return None
    negative = any(match[part] not in (None, "+") for part in ("open", "sign", "inner", "close"))
    unit = match["before"] or match["after"] or match["last"] or ""
    point, comma = (_value(match["digits"], mark, negative, unit) for mark in ".,")
    if point and unit in ("$", "£") and "," in text:  # $1,250 is never a dollar and a quarter.
        comma = ""
    return Number(point, comma, _SIGNS.get(unit, unit)) if point or comma else None


def unit_of(shown: str) -> str:
    """The currency or percent sign that a sheet's cell shows, before any comment."""
    found = _UNIT.search(shown.partition("[")[0].replace("￥", "¥"))
    return _SIGNS.get(found[0], found[0]) if found else ""


def decimal_marks(numbers: Iterable[Number]) -> set[str]:
    """The decimal marks that some number cannot be read without."""
    needing = (number for number in numbers if not (number.by_point and number.by_comma))
    return {"." if number.by_point else "," for number in needing}


def sql_type(values: Iterable[str]) -> str:
    """The narrowest type that holds all of `values`, exactly if possible."""
    whole = places = 0
    for value in values:
        before, _, after = value.lower().partition(".")
        if "e" in before or "e" in after:
            return "DOUBLE"
        whole, places = max(whole, len(before)), max(places, len(after))
    if places > 6 or whole + places > 17:
        return "DOUBLE"
    return f"DECIMAL(18,{places})" if places else "BIGINT"


def _value(digits: str, mark: str, negative: bool, unit: str) -> str:
    if not (match := _SPELLINGS[mark].fullmatch(digits)):
        return ""
    value = re.sub(r"\D", "", match["whole"]) or "0"
    value += f".{match['fraction']}" if match["fraction"] else ""
    value += match["exponent"] or ""
    if unit == "%":
        value = str(Decimal(value).scaleb(-2))
    return f"-{value}" if negative else value
