"""What the model is told before a file's text: how it differs from the file, and its tables."""

from collections.abc import Sequence
from itertools import groupby

from knowledge.models import Table
from knowledge.reading.values import Caveat, Caveats

TABLE_CHARACTERS = 1_500

NOTES: dict[str, str] = {
    Caveat.HIDDEN_SHEETS: "Hidden sheets left out: {}.",
    Caveat.HIDDEN_ROWS: "Hidden or filtered rows left out: {}.",
    Caveat.HIDDEN_COLUMNS: "Hidden columns left out: {}.",
    Caveat.HIDDEN_TEXT: "Hidden text is left out.",
    Caveat.PICTURES: "Pictures or charts left out: {}.",
    Caveat.FORMULAS: "Cells that have no stored result, and show their address and formula: {}.",
    Caveat.BAD_CHARACTERS: "Characters that could not be read, shown as \ufffd: {}.",
    Caveat.NO_TABLE: "It is not well-formed CSV, so it cannot be queried.",
    Caveat.BINARY_DOCUMENT: (
        "In this old format, headers, comments and check boxes are lost, "
        "and superscripts run into the text."
    ),
    Caveat.BINARY_WORKBOOK: "In this format, hidden rows, comments and text boxes are lost.",
    Caveat.RECOGNIZED_PAGES: "Read by OCR, which may misread characters: page {}.",
    Caveat.UNREAD_PAGES: "Scanned, and not read: page {}.",
}


def write(caveats: Caveats, tables: Sequence[Table]) -> str:
    lines = [
        note.format(page_ranges(detail) if isinstance(detail, list) else detail)
        for caveat, note in NOTES.items()
        if (detail := caveats.get(caveat))
    ]
    room = TABLE_CHARACTERS
    for number, table in enumerate(tables):
        if room <= 0:
            lines.append(f"Further tables: {len(tables) - number}.")
            break
        lines.append(table.describe())
        room -= len(lines[-1])
    return "".join(f"[{line}]\n" for line in lines)


def page_ranges(pages: list[int]) -> str:
    """Write runs of pages as ranges, and no more than the first few."""
    runs = [
        [page for _, page in run]
        for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])
    ]
    spans = [f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ", ".join(spans[:8]) + ("…" if spans[8:] else "")
