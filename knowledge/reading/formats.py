"""Chooses a reader by what a file holds. Its suffix only settles what the bytes leave open."""

import re
from dataclasses import replace
from zipfile import BadZipFile
from zlib import error as ZlibError

import anydoc
from lxml.etree import XMLSyntaxError

from knowledge.reading import decoding, documents, html, images, pdf, places, sheets, symbols, text
from knowledge.reading.values import (
    MAX_CHARACTERS,
    Caveat,
    Caveats,
    Hints,
    Kind,
    Problem,
    Reading,
    Unreadable,
)

TERMINAL_CODE = re.compile(rb"\x1b\[[0-9;]{0,30}[mK]")  # the colours in a saved log
MARKUP = re.compile(r"<(html|td)\b", re.IGNORECASE)


def read(suffix: str, data: bytes, hints: Hints | None = None) -> Reading:
    try:
        reading = _read(suffix, data, hints or Hints())
    except (BadZipFile, ZlibError, XMLSyntaxError) as error:
        raise Unreadable(Problem.CORRUPT) from error
    if not (reading.picture or reading.text.strip()):
        raise Unreadable(Problem.EMPTY)
    if len(reading.text) > MAX_CHARACTERS:
        raise Unreadable(Problem.TOO_LONG)
    caveats = reading.caveats | {
        Caveat.BAD_CHARACTERS: reading.text.count(symbols.UNKNOWN),
        Caveat.AMBIGUOUS_COLUMNS: [
            column.name for table in reading.tables for column in table.columns if column.ambiguous
        ],
    }
    return replace(reading, caveats={key: detail for key, detail in caveats.items() if detail})


def _read(suffix: str, data: bytes, hints: Hints) -> Reading:
    found, named = anydoc.format_from_bytes(data), anydoc.format_from_extension(suffix)
    # A PDF's signature may stand anywhere near its start, so a text that quotes it looks like one.
    if found and (found != "pdf" or named == "pdf" or data.startswith(b"%PDF-")):
        return _document(found, data, hints)
    expected = None if named == "csv" else named
    uncoloured = TERMINAL_CODE.sub(b"", data)
    detected, media_type = decoding.detect(uncoloured, hints.language)
    if detected:
        encoding = hints.encoding or detected
        decoded = uncoloured.decode(encoding, "replace")
        # Unicode that is mostly sound names itself. Any other encoding is a guess, and is shown.
        shown = hints.encoding or ("" if detected in decoding.UNICODE else detected)
        return replace(_text(suffix, expected, decoded), encoding=shown)
    if media_type.startswith("image/"):
        return images.read(data, media_type, hints)
    if expected:
        return _document(expected, data, hints)
    raise Unreadable(Problem.BINARY)


def _text(suffix: str, expected: anydoc.Format | None, decoded: str) -> Reading:
    # Many programs export a web page, or tab-separated text, and call it .xls or .doc.
    if suffix in {".html", ".htm", ".xhtml"} or (expected and MARKUP.search(decoded)):
        root = html.parse(text.plain(decoded))
        if expected == "xlsx" and root.find(".//td") is not None:
            return sheets.read_page(root)
        caveats: Caveats = {Caveat.PICTURES: html.count_pictures(root)}
        # A page that shows nothing without its scripts is attached for its source.
        if page := text.plain(html.markdown(root)):
            return Reading(Kind.HTML, page, places.by_heading(page), caveats)
    return text.read(".csv" if expected == "xlsx" else suffix, decoded)


def _document(format: anydoc.Format, data: bytes, hints: Hints) -> Reading:
    if format == "pdf":
        return pdf.read(data, hints)
    return sheets.read(format, data) if format in ("xlsx", "ods") else documents.read(format, data)
