"""Cutting a text into passages."""

import re
from collections.abc import Iterator

# In bytes of UTF-8, which follow tokens across scripts far better than characters do.
SIZE = 600

_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"\n", r"[.!?]\s|[。！？]", r"[,;:]\s|[，；、]", r"\s")
]


def spans(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Spans that cover `text[start:end]` with no gap, cut at the most natural break in reach."""
    end = len(text) if end is None else end
    while start < end:
        ahead = text[start : min(start + SIZE, end)].encode()[:SIZE].decode(errors="ignore")
        length = len(ahead) if start + len(ahead) == end else _last_break(ahead)
        yield start, start + length
        start += length


def _last_break(text: str) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, len(text) // 2)]:
            return ends[-1]
    return len(text)
