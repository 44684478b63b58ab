"""Rich Text. What anydoc would pass over is written into it as text, before it reads."""

import re

from knowledge.reading import marks

TOKEN = re.compile(
    rb"\{(?:\\\*)?\\(?P<aside>header[lrf]?|footer[lrf]?|annotation)\b ?"
    rb"|\\stylesheet(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+"  # Its settings apply to no text.
    rb"|\\(?P<word>[a-z]+)(?P<number>-?\d*) ?|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
LABELS = {b"head": b"[Header: ", b"foot": b"[Footer: ", b"anno": b" [Comment: "}
SHIFTS = {b"super": marks.RAISE, b"sub": marks.LOWER, b"nosupersub": "", b"plain": "", b"up": ""}
# An aside is one line within its paragraph, and has none of these.
LAYOUT = re.compile(rb"par|pard|cell|row|trowd|intbl|cellx|itap|s")
# The start of a token that stands for characters.
TEXT = re.compile(
    rb"[^\\{}\r\n]|[\r\n]+[^\r\n]|\\(?:[^a-z*]|u-?\d|e[mn]dash|bullet|[lr](?:dbl)?quote)"
)
REPEATED_MARGIN = re.compile(r"^\W{0,20}\[(?:Header|Footer): .*\n*", re.MULTILINE)


def margins_once(text: str) -> str:
    """Drop the headers and footers that each section repeats."""
    seen: dict[str, int] = {}
    return REPEATED_MARGIN.sub(
        lambda line: line[0] * (seen.setdefault(line[0].strip(), line.start()) == line.start()),
        text,
    )


def prepare(data: bytes) -> tuple[bytes, int]:
    """Spell out asides and superscripts, and drop hidden text. Also count the pieces dropped."""
    shift, in_aside, hidden, dropped = "", False, False, 0
    groups: list[tuple[str, bool, bool, bytes]] = []  # What to go back to, and what ends the group.
    written = bytearray()
    for match in TOKEN.finditer(data):
        token, word = match[0], match["word"]
        if word in (b"v", b"plain"):
            hidden = word == b"v" and match["number"] != b"0"
        if aside := match["aside"]:
            end = b"] }" if aside == b"annotation" else b"]\\par}"
            groups.append((shift, in_aside, hidden, end))
            token = _change(shift, "") + b"{" + LABELS[aside[:4]]
            shift, in_aside, hidden = "", True, False
        elif token == b"{":
            groups.append((shift, in_aside, hidden, b"}"))
        elif token == b"}" and groups:
            outer, in_aside, hidden, end = groups.pop()
            token, shift = end + _change(shift, outer), outer
        elif word in SHIFTS:
            new = marks.by_height(match["number"].decode()) if word == b"up" else SHIFTS[word]
            token, shift = token + _change(shift, new), new
        elif word and in_aside and LAYOUT.fullmatch(word):
            token = b"{ }" if word in (b"par", b"cell") else b"{}"
        elif hidden and TEXT.match(token):
            token, dropped = b"", dropped + 1
        written += token
    return bytes(written), dropped


def _change(old: str, new: str) -> bytes:
    chars = "" if old == new else (marks.LEVEL if old else "") + new
    return b"".join(b"{\\uc0\\u%d }" % (ord(char) - 0x10000) for char in chars)
