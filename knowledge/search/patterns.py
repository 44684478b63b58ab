"""Regular expressions that find a query's words in text as it was written.

They find what `lookup` finds, and mean the same to the `regex` module and to JavaScript.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import chain

import regex

from knowledge.search import lookup
from knowledge.words import UNSPACED, fold

_SCRIPTS = ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari")
_LETTER = "[" + "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS) + r"\p{N}]"
_ACCENTS = r"[\u0300-\u036f]*"
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_FOLDING = (range(0x2200), range(0xFB00, 0xFB07), range(0xFF00, 0xFFF0))  # code points


def of(query: str) -> list[str]:
    """A pattern for each word of `query`, the longest first. The last may still be half typed."""
    words = lookup.wanted(query)
    paired = {each for word in words if _UNSPACED.match(word) and word[1:] for each in word}
    return [
        _pattern(word, whole=word != words[-1] or len(word) < lookup.SHORTEST_PREFIX)
        for word in sorted(words, key=len, reverse=True)
        if word not in paired
    ]


def _pattern(word: str, *, whole: bool) -> str:
    first, *rest = map(_spelling, re.findall("ffi|ffl|f[fil]|[oa]e|ss|.", word))
    if _UNSPACED.match(word):
        return "".join([first, *rest])
    # A pattern that opens with its first letter is sought far faster than one that looks behind.
    start = f"{first}(?<!{_LETTER}{first})"
    return "".join([start, *rest]) + (rf"(?!{_LETTER}|\p{{M}})" if whole else "")


def _spelling(letters: str) -> str:
    """Any way to write these folded letters, such as "Oe" or "œ" for "oe"."""
    apart = "".join(f"[{letter}{_variants().get(letter, '')}]{_ACCENTS}" for letter in letters)
    joined = _variants().get(letters) if letters[1:] else None
    return f"(?:{apart}|[{joined}])" if joined else apart


@cache
def _variants() -> dict[str, str]:
    """The characters that fold to each letter, or to each few letters."""
    variants: dict[str, str] = defaultdict(str)
    for character in filter(str.isalnum, map(chr, chain(*_FOLDING))):
        if (folded := fold(character)) != character:
            variants[folded] += character
    return dict(variants)
