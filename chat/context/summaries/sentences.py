"""Sentences, and the details in them that a summary tends to lose."""

import re
from collections.abc import Iterator

from chat.context.summaries import cues
from knowledge.words import fold

LONGEST = 600

_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_WRAP = re.compile(r"(?<=[\w,]) ?\n(?=[a-zà-ÿ]+\b(?![:=._)]))")
BULLET = re.compile(r"^(?:[-*+•–]|\d{1,2}[.)])\s+")
# A quotation or an abbreviation is matched first, so that no sentence ends inside it.
_END = re.compile(
    r"""
      "[^"]{0,200}[^".!?]" | “[^”]{0,200}[^”.!?]”
    | \b(?:Dr|Mrs?|Ms|Prof|Sra?|Dra|Mme|St|vs|approx|[eE]\.g|i\.e|z\.B|No(?=\.\ \d)|M|J)\.
    | \betc\.(?=\ [a-z])
    | \b\d\d?\.(?=\ (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|\w+ber)\b)
    | ((?:"[^"]{0,200}[.!?]"|“[^”]{0,200}[.!?]”)(?=\s+[A-Z])
      | [.!?।؟]{1,8}[)*]{0,8}(?=\s) | [。！？])
    | "[^"]{0,200}" | “[^”]{0,200}”
    """,
    re.VERBOSE,
)
_STOP = re.compile(r"[.!?।؟]\S{0,3}\s|[。！？]")
_DETAIL = re.compile(
    r"""
      (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+          # an address
    | https?://[^\s<>"]*[\w/]
    | [$€£¥]?\b[A-Za-z_-]{0,24}\d(?:[A-Za-z\d_]|[.,:/-](?=[A-Za-z\d]))*%?  # a number, date or code
    | (?<![\d.,])\d+(?:[.,:/-]\d+)*                          # a number amid Chinese or Japanese
    | \b[A-Za-z][\w-]{1,40}(?:[./][a-z][\w-]{1,40})+         # a file or a host
    | \b[A-Za-z]{1,40}(?:_\w+|(?<=[a-z])[A-Z]\w*)            # an identifier
    | (?:(?<=[\w,;]\ )|(?<=\()|(?<=[DM][rs]\.\ ))            # a name, inside a sentence
      [A-ZÀ-ÖØ-ÞА-Я]\w+(?:\ [A-ZÀ-ÖØ-ÞА-Я]\w*\b(?<!\ I))*
    """,
    re.VERBOSE,
)


def split(text: str) -> list[str]:
    """The sentences of `text`. An endless one is cut short, and ends with "…"."""
    found = (each.strip() for line in text.splitlines() for each in _in_line(line))
    return [
        each if len(each) <= LONGEST else shortened(each, LONGEST)
        for each in found
        if any(map(str.isalnum, each))
    ]


def standalone(text: str) -> Iterator[str]:
    """The sentences that a message's writer says, each in a form that is true by itself.

    Code, tables and block quotations are left out. An item keeps the line that opens its list
    if that line is a rule or a denial, since "Never:" turns every item round.
    """
    opening = ""
    items: list[bool] = []  # whether each has a bullet
    for line in map(str.strip, _WRAP.sub(" ", _FENCED.sub("", text)).splitlines()):
        item = BULLET.sub("", line)
        bulleted = item != line
        # A list with bullets ends at a line with none, and one without them at an empty line.
        if items and (bool(line) and not bulleted if items[-1] else not line):
            opening, items = "", []
        if not line or line[0] in "|>":
            continue
        found = _joined(split(item))
        if found and line.endswith((":", "：")) and _governs(found[-1]):
            opening, items = found.pop(), []
        elif found and opening:
            found[0] = f"{opening} {found[0]}"
            items.append(bulleted)
        yield from found


def details(sentence: str) -> list[str]:
    """Names, numbers, dates and identifiers."""
    return list(dict.fromkeys(_DETAIL.findall(sentence)))


def plain(text: str) -> str:
    """`text` as the patterns of `cues` read it."""
    return fold(text.strip('“”"« »').replace("’", "'"))


def shortened(text: str, characters: int) -> str:
    """The start of `text` in whole words, so that no figure is cut in two."""
    start = text[:characters]
    return f"{start.rpartition(' ')[0] or start.rstrip('0123456789')}…"


def _in_line(line: str) -> Iterator[str]:
    start = 0
    for match in _END.finditer(line) if _STOP.search(line) else ():
        if match[1]:
            yield line[start : match.end()]
            start = match.end()
    yield line[start:]


def _joined(found: list[str]) -> list[str]:
    """A short sentence such as "It is 4471." goes with the one before it."""
    joined: list[str] = []
    for each in found:
        short = joined and len(each) < 40 and len(joined[-1]) < 120 and joined[-1][-1] != "?"
        if short and cues.DEPENDENT.match(plain(each)) and not each.endswith("?"):
            joined[-1] += f" {each}"
        else:
            joined.append(each)
    return joined


def _governs(opening: str) -> bool:
    text = plain(opening)
    patterns = cues.RULE, cues.DENYING
    return len(text) < 120 and (text == "always:" or any(each.search(text) for each in patterns))
