"""Chooses a reader by what a file holds. Its suffix only settles what the bytes leave open."""

import re

import anydoc
import chardet

from knowledge.reading import documents, images, pdf, text
from knowledge.reading.values import MAX_CHARACTERS, Problem, Reading, Unreadable

TERMINAL_CODE = re.compile(rb"\x1b\[[0-9;]{0,30}[mK]")  # the colours in a saved log
MARKUP = re.compile(r"<(html|td)\b", re.IGNORECASE)


def read(suffix: str, data: bytes) -> Reading:
    reading = _read(suffix, data)
    if not (reading.picture or reading.text.strip()):
        raise Unreadable(Problem.EMPTY)
    if len(reading.text) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_LONG)
    return reading


def _read(suffix: str, data: bytes) -> Reading:
    found, named = anydoc.format_from_bytes(data), anydoc.format_from_extension(suffix)
    # A PDF's signature may stand anywhere near its start, so a text that quotes it looks like one.
    if found and (found != "pdf" or named == "pdf" or data.startswith(b"%PDF-")):
        return _document(found, data)
    expected = None if named == "csv" else named
    uncoloured = TERMINAL_CODE.sub(b"", data)
    detected = chardet.detect(uncoloured, max_bytes=len(data) or 1, prefer_superset=True)
    if encoding := detected["encoding"]:
        decoded = uncoloured.decode(encoding, "replace")
        # Many programs export a web page and call it .xls or .doc.
        return text.read(".html" if expected and MARKUP.search(decoded) else suffix, decoded)
    if (media_type := detected["mime_type"] or "").startswith("image/"):
        return images.read(data, media_type)
    if expected:
        return _document(expected, data)
    raise Unreadable(Problem.BINARY)


def _document(format: anydoc.Format, data: bytes) -> Reading:
    return pdf.read(data) if format == "pdf" else documents.read(format, data)
