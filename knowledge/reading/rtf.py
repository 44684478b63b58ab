"""Rich Text. What anydoc would pass over is written into it as text, before it reads."""

import re
from collections.abc import Iterator

from knowledge.reading import marks

TOKEN = re.compile(
    rb"\{(?:\\\*)?\\(?P<aside>header[lrf]?|footer[lrf]?|annotation)\b ?"
    rb"|\\(?P<word>[a-z]+)-?\d* ?|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
LABELS = {b"head": b"[Header: ", b"foot": b"[Footer: ", b"anno": b" [Comment: "}
SHIFTS = {b"super": marks.RAISE, b"sub": marks.LOWER, b"nosupersub": "", b"plain": ""}
# An aside is one line within its paragraph, and has none of these.
LAYOUT = re.compile(rb"par|pard|cell|row|trowd|intbl|cellx|itap|s")
REPEATED_MARGIN = re.compile(r"^\W{0,20}\[(?:Header|Footer): .*\n*", re.MULTILINE)


def prepare(data: bytes) -> bytes:
    return b"".join(_tokens(data))


def margins_once(text: str) -> str:
    """Drop the headers and footers that each section repeats."""
    seen: dict[str, int] = {}
    return REPEATED_MARGIN.sub(
        lambda line: line[0] * (seen.setdefault(line[0].strip(), line.start()) == line.start()),
        text,
    )


def _tokens(data: bytes) -> Iterator[bytes]:
    shift, in_aside = "", False
    groups: list[tuple[str, bool, bytes]] = []  # What to go back to, and what ends the group.
    for match in TOKEN.finditer(data):
        token, word = match[0], match["word"]
        if aside := match["aside"]:
            groups.append((shift, in_aside, b"] }" if aside == b"annotation" else b"]\\par}"))
            yield _change(shift, "") + b"{" + LABELS[aside[:4]]
            shift, in_aside = "", True
        elif token == b"{":
            groups.append((shift, in_aside, b"}"))
            yield token
        elif token == b"}" and groups:
            outer, in_aside, end = groups.pop()
            yield end + _change(shift, outer)
            shift = outer
        elif word in SHIFTS:
            yield token + _change(shift, SHIFTS[word])
            shift = SHIFTS[word]
        elif word and in_aside and LAYOUT.fullmatch(word):
            yield b"{ }" if word in (b"par", b"cell") else b"{}"
        else:
            yield token


def _change(old: str, new: str) -> bytes:
    chars = "" if old == new else (marks.LEVEL if old else "") + new
    return b"".join(b"{\\uc0\\u%d }" % (ord(char) - 0x10000) for char in chars)
