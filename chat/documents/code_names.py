"""Names code from its own text, for when the words around it do not say what it is."""

import re

from knowledge.words import FUNCTION_WORDS, words

READ_CHARACTERS = 4_000
MOST_DEFINITIONS = 3

_TITLE = re.compile(r"<title>([^<\n]{3,100})</title>")
_REMARK = re.compile(
    r"^[ \t]{0,8}(?:#|//|--|/\*+|<!--) ([^\W\d][^\n]{2,100}?)(?: ?(?:\*/|-->))?\r?$", re.M
)
_DEFINITION = re.compile(
    r"^(?:(?:export|default|pub|public|async) ){0,3}"
    r"(?:def|function|class|fn|func|struct|interface|CREATE TABLE) (?!main\b|IF\b)(\w{3,60})",
    re.M,
)
_PREAMBLE = re.compile(r"\s*(?:(?:import|from|use|using|package)\b|#!|#include|<!doctype)", re.I)
_FILLER = FUNCTION_WORDS | set(
    words(
        """example sample snippet code starting point basic simple complete full get started far
        I'm I've trying achieve might implement playing"""
    )
)


def says_nothing(name: str) -> bool:
    """Whether `name` would fit any code, as "A basic example of what I have so far" does."""
    return _FILLER.issuperset(words(name))


def name(code: str) -> str:
    """Its title, its opening comment, what it defines, or else its first telling line."""
    code = code[:READ_CHARACTERS].strip()
    remarks = [match for match in _REMARK.finditer(code) if not _PREAMBLE.match(match[1])]
    choices = [
        *_TITLE.findall(code),
        *(match[1] for match in remarks if not match.start()),
        ", ".join(list(dict.fromkeys(_DEFINITION.findall(code)))[:MOST_DEFINITIONS]),
        *(match[1] for match in remarks),
        *(line for line in code.splitlines() if not _PREAMBLE.match(line)),
    ]
    return next(filter(str.strip, choices), code)
