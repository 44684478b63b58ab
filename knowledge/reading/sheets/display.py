"""What a cell shows, from its number and Excel's format code.

A negative number always has a sign or brackets, and dates are always in ISO order. A format that
is not understood gives the plain number.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from knowledge.reading import marks
from knowledge.tables.values import Type, Typed

# The formats that have a number instead of a code. Those for currencies depend on the computer.
BUILT_IN = {
    1: "0",
    2: "0.00",
    **dict.fromkeys([3, 5, 6, 37, 38, 41, 42], "#,##0"),
    **dict.fromkeys([4, 7, 8, 39, 40, 43, 44], "#,##0.00"),
    9: "0%",
    10: "0.00%",
    **dict.fromkeys([14, 15, 16, *range(27, 32), 36, *range(50, 59)], "y-m-d"),
    17: "y-m",
    **dict.fromkeys([18, 20, 32], "h:mm"),
    **dict.fromkeys([19, 21, 33, 45, 47], "h:mm:ss"),
    22: "y-m-d h:mm",
    46: "[h]:mm:ss",
}
DIGITS = re.compile(r"[,.]{0,20}+[#0?][#0?,.]*")
TOKEN = re.compile(rf'"[^"]*"|[\\_*].|\[[^\[\]]*\]|General|{DIGITS.pattern}|.', re.IGNORECASE)
HEADER_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|.)')
EPOCHS = {False: datetime.fromisoformat("1899-12-30"), True: datetime.fromisoformat("1904-01-01")}
PRECISE = Context(prec=400, rounding=ROUND_HALF_UP)


def cell(number: float, code: str, from_1904: bool = False) -> Typed:
    value = f"{number:.15g}"
    sections = _sections(code)
    letters = _letters(code)
    if letters & {"y", "d", "h", "s", "m"} and 0 <= number < 2_900_000:
        return _moment(number, letters, EPOCHS[from_1904])
    section = 1 if number < 0 else 2 if number == 0 else 0
    write = _writer((sections[section] if section < len(sections) else ()) or sections[0])
    text = write(Decimal(value).copy_abs()) if write else value
    if write and number < 0 and not re.search(r"[-−–(]|[CD]R", text):
        text = f"-{text}"
    return Typed(text or value, value, Type.NUMBER)


def margin(label: str, code: str) -> str:
    """A header or footer, without the codes for fonts and page numbers."""
    text = HEADER_CODE.sub(lambda match: "&" if match[0] == "&&" else " ", code)
    return marks.margin(label, text)


@cache
def _sections(code: str) -> list[tuple[str, ...]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # With conditions, the sections no longer stand for positive, negative and zero.
    return [("General",)] if re.search(r"\[[<>=]", code) else list(map(tuple, sections))


@cache
def _letters(code: str) -> set[str]:
    """The letters of a date or time format, with "[" if it counts elapsed time."""
    tokens = [token.lower() for token in _sections(code)[0]]
    if any(token[0] in "#0" for token in tokens):  # As in 0.00 USD, with the quotes forgotten.
        return set()
    elapsed = any(re.fullmatch(r"\[[hms]+\]", token) for token in tokens)
    return {token for token in tokens if token in "ydhms"} | ({"[", "h"} if elapsed else set())


def _moment(days: float, letters: set[str], epoch: datetime) -> Typed:
    seconds = round(days * 86_400)
    if "[" in letters or (letters & {"h", "s"} and not letters & {"y", "d"}):
        hours = seconds // 3600 if "[" in letters else seconds // 3600 % 24
        clock = f"{hours:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return Typed(clock if "s" in letters else clock[:-3], clock, Type.TEXT)
    # Excel counts a 29 February 1900.
    moment = epoch + timedelta(days=days < 60 and epoch.year < 1900, seconds=seconds)
    value = moment.isoformat(" ").removesuffix(" 00:00:00")
    length = 19 if "s" in letters else 16 if "h" in letters else 10 if "d" in letters else 7
    return Typed(moment.isoformat(" ")[:length], value, Type.DATE)


@cache
def _writer(tokens: tuple[str, ...]) -> Callable[[Decimal], str] | None:
    """The function that writes a number's magnitude in one section of a format."""
    patterns = [token for token in tokens if DIGITS.fullmatch(token) or token.lower() == "general"]
    if {"E", "e", "/", "@"} & set(tokens):
        return None
    parts = [None if token in patterns else _literal(token) for token in tokens]
    if len(patterns) > 1:
        return _template(tokens) if set("".join(patterns)) <= set("#0") else None
    pattern = "".join(patterns)
    scale = 2 * tokens.count("%") - 3 * (len(pattern) - len(pattern.rstrip(",")))

    def write(number: Decimal) -> str:
        digits = _digits(number.scaleb(scale), pattern.rstrip(","))
        return " ".join("".join(digits if part is None else part for part in parts).split())

    return write


def _digits(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{number:f}"
    whole, _, fraction = pattern.partition(".")
    rounded = number.quantize(Decimal(1).scaleb(-len(fraction)), context=PRECISE)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    if not number and "0" not in pattern and "?" in pattern:
        return ""
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _template(tokens: tuple[str, ...]) -> Callable[[Decimal], str]:
    """Write digits between literals from the right, as in 000-0000 or # ##0."""

    def write(number: Decimal) -> str:
        digits, parts = f"{number.to_integral_value(ROUND_HALF_UP):f}", []
        first = next(n for n, token in enumerate(tokens) if DIGITS.fullmatch(token))
        for n, token in reversed(list(enumerate(tokens))):
            if DIGITS.fullmatch(token):
                taken = len(digits) if n == first else min(len(token), len(digits))
                parts.append(digits[len(digits) - taken :].zfill(token.count("0")))
                digits = digits[: len(digits) - taken]
            else:
                parts.append(_literal(token))
        return "".join(reversed(parts)).strip()

    return write


def _literal(token: str) -> str:
    match token[0]:
        case '"' | "\\":
            return token[1:].removesuffix('"')
        case "[":  # [$€-407] is a currency. Anything else is a colour.
            return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
        case "_" | "*":
            return ""
    return token
