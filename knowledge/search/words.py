"""Words as the index holds them."""

from functools import lru_cache
from zlib import crc32

from knowledge.words import FUNCTION_WORDS, stem, words


def terms(text: str) -> list[int]:
    """The words that carry meaning, each as a number that its inflections share."""
    return [term(word) for word in words(text) if word not in FUNCTION_WORDS]


def substance(text: str) -> float:
    """About how many different words carry meaning. Two unspaced characters give four matches."""
    meaningful = set(words(text)) - FUNCTION_WORDS
    return sum(0.25 if len(word) <= 2 and not word.isascii() else 1 for word in meaningful)


@lru_cache(maxsize=20_000)
def term(word: str) -> int:
    return crc32(stem(word).encode())
