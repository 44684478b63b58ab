"""Markdown that is still being written, rendered a block at a time."""

import re
from dataclasses import dataclass

from django.utils.safestring import SafeString
from markdown_it.token import Token

from chat.web.pages import markdown, maths

# A code block or list that is longer than this is shown in parts until the reply ends.
LONG_BLOCK = 2_000
LONGEST_LINK = 1_000

BARE_MARKER = re.compile(r"[ \t]*+([-+*=#>|`~_$\\\[ ]*+|\d++[.)]? *+)")
OPEN_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^)\n]*\Z")
OPEN_TABLE = re.compile(r"(\A|\n\n)\|[^\n]*(\n[-|: ]*)?\Z")
CODE_SPAN = re.compile(r"`[^`\n]+`")


@dataclass(frozen=True, slots=True)
class Frame:
    """An update of a growing reply: its first `keep` blocks stay, and `html` replaces the rest."""

    keep: int
    html: SafeString


class GrowingText:
    def __init__(self) -> None:
        self.length = 0
        self._settled_blocks = 0
        self._growing = ""

    @property
    def unsettled(self) -> int:
        """The characters that the next frame renders again."""
        return len(self._growing)

    def add(self, text: str) -> None:
        self.length += len(text)
        self._growing += text.replace("\r", "")

    def frame(self) -> Frame:
        keep = self._settled_blocks
        settled = self._settle() if "\n" in self._growing else ""
        html = markdown.render(_tidied(self._growing))
        return Frame(keep, markdown.render(settled) + html if settled else html)

    def _settle(self) -> str:
        """Take off the blocks that no further text can change. Only whole lines can tell."""
        *lines, partial = self._growing.split("\n")
        whole = "".join(f"{line}\n" for line in lines)
        tokens = markdown.blocks(_without_open_formula(whole))
        blocks = _openings(tokens, level=0)
        if not blocks:
            return ""
        last, cut, reopening = blocks[-1], _line(blocks[-1]), []
        if sum(map(len, lines[cut:])) > LONG_BLOCK:
            if _is_open_fence(last) and not last.meta.get("in_inner_block"):
                cut, reopening = len(lines), [lines[cut]]
            elif last.type.endswith("list_open"):
                cut = _line(_openings(tokens, level=1)[-1])
        self._settled_blocks += sum(_line(block) < cut for block in blocks)
        self._growing = "\n".join([*reopening, *lines[cut:], partial])
        return "".join(f"{line}\n" for line in lines[:cut])


def _tidied(text: str) -> str:
    """Hide or close half-written markup, which would show as itself and then change shape."""
    text = _without_open_formula(text)
    if BARE_MARKER.fullmatch(text, last_line := text.rfind("\n") + 1):
        text = text[:last_line]
    tokens = markdown.blocks(text)
    if not tokens or tokens[-1].type in {"fence", "code_block", "maths"}:
        return text
    text = OPEN_TABLE.sub("", text)
    if link := OPEN_LINK.search(text, max(len(text) - LONGEST_LINK, text.rfind("\n"))):
        text = text[: link.start()] + link[1]
    line = CODE_SPAN.sub("", text.rpartition("\n")[2])
    if "`" in line:
        return text.removesuffix("`") if text.endswith("`") else f"{text}`"
    for mark in ("**", "~~"):
        if line.count(mark) % 2 and not line.endswith(mark):
            return text.rstrip(f"{mark} ") + mark
        if line.count(mark) % 2:
            return text.removesuffix(mark)
    return text.removesuffix(" *")


def _without_open_formula(text: str) -> str:
    """Leave off a formula that is still being written, unless it is a part of a code block."""
    before = maths.without_unclosed(text)
    in_code = before != text and any(map(_is_open_fence, markdown.blocks(before)))
    return text if in_code else before


def _openings(tokens: list[Token], level: int) -> list[Token]:
    return [token for token in tokens if token.level == level and token.map]


def _line(block: Token) -> int:
    assert block.map
    return block.map[0]


def _is_open_fence(token: Token) -> bool:
    if token.type != "fence" or not token.map:
        return False
    return token.map[1] - token.map[0] == token.content.count("\n") + 1
