"""Chooses a reader by what a file holds. Its suffix only settles what the bytes leave open."""

import anydoc
import chardet

from knowledge.reading import documents, images, pdf, text
from knowledge.reading.values import MAX_CHARACTERS, Problem, Reading, Unreadable


def read(suffix: str, data: bytes) -> Reading:
    reading = _read(suffix, data)
    if not (reading.picture or reading.text.strip()):
        raise Unreadable(Problem.EMPTY)
    if len(reading.text) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_LONG)
    return reading


def _read(suffix: str, data: bytes) -> Reading:
    if found := anydoc.format_from_bytes(data):
        return _document(found, data)
    named = anydoc.format_from_extension(suffix)
    detected = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    media_type = detected["mime_type"] or ""
    if encoding := detected["encoding"]:
        # Many programs export a web page and call it .xls or .doc.
        disguised = named is not None and media_type == "text/html"
        return text.read(".html" if disguised else suffix, data.decode(encoding, "replace"))
    if media_type.startswith("image/"):
        return images.read(data, media_type)
    if named and named != "csv":
        return _document(named, data)
    raise Unreadable(Problem.BINARY)


def _document(format: anydoc.Format, data: bytes) -> Reading:
    return pdf.read(data) if format == "pdf" else documents.read(format, data)
