"""Token counts, in the one unit that the whole product stores: tiktoken's o200k_base."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import tiktoken

# tiktoken's pattern is quadratic in a run of one character, and panics on a very long one.
SLICE = 4_000


@cache
def encoding() -> tiktoken.Encoding:
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(__file__).parent / "vocabulary")
    return tiktoken.get_encoding("o200k_base")


def count(text: str) -> int:
    """Count the tokens in `text`. Special tokens count as plain text."""
    return sum(len(encoding().encode_ordinary(part)) for part in _slices(text))


def clip(text: str, tokens: int) -> str:
    """The start of `text` that `tokens` can hold."""
    kept = 0
    for part in _slices(text):
        encoded = encoding().encode_ordinary(part)
        if len(encoded) > tokens:
            rest = encoding().decode(encoded[: max(tokens, 0)], errors="ignore")
            return text[: kept + len(rest)]
        kept += len(part)
        tokens -= len(encoded)
    return text


def _slices(text: str) -> Iterator[str]:
    return (text[start : start + SLICE] for start in range(0, len(text), SLICE))
