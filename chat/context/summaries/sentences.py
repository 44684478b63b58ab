"""Sentences, and the details in them that a summary tends to lose."""

import re

_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_DETAIL = re.compile(
    r"""
      (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+          # an address
    | https?://[^\s<>"]*[\w/]
    | [$€£¥]?\b[A-Za-z_-]{0,24}\d(?:\w|[.,:/-](?=\w))*%?     # a number, date or code
    | (?<![\d.,])\d+(?:[.,:/-]\d+)*                          # a number amid Chinese or Japanese
    | \b[A-Za-z]{1,40}(?:_\w+|(?<=[a-z])[A-Z]\w*)            # an identifier
    | (?<=[\w,;]\ )[A-ZÀ-ÖØ-Þ]\w+(?:\ [A-ZÀ-ÖØ-Þ]\w+)*       # a name, inside a sentence
    """,
    re.VERBOSE,
)
LONGEST = 300


def split(text: str) -> list[str]:
    """Each is a run of `text`, exactly. An endless one is cut short."""
    sentences = (sentence.strip()[:LONGEST] for sentence in _BREAK.split(text))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def details(sentence: str) -> list[str]:
    """Names, numbers, dates and identifiers."""
    return list(dict.fromkeys(_DETAIL.findall(sentence)))
