"""The workbooks of Excel 97 to 2003."""

import struct
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise

import xlrd
from xlrd.biffh import XL_BOUNDSHEET, XL_DIMENSION, XL_EOF, unpack_unicode
from xlrd.compdoc import SIGNATURE, CompDoc

from knowledge.reading import marks, symbols
from knowledge.reading.sheets import display
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import Caveat
from knowledge.tables.values import Cell

# xlrd passes over these records: a text box or note, and the start of a chart.
TEXT_OBJECT, CHART = bytes.fromhex("b6011200"), bytes.fromhex("0908100000062000")
EXCEL_97 = 80  # as xlrd numbers the versions
MARGINS = {0x14: "Header", 0x15: "Footer"}  # by the number of their record
SHIFTS = {1: marks.RAISE, 2: marks.LOWER}


def read(data: bytes) -> Workbook:
    """Read a workbook. Raises `xlrd.XLRDError`, also for a file that is encrypted."""
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
    )
    notes = sum(len(source.cell_note_map) for source in book.sheets())
    drawings = max(0, data.count(TEXT_OBJECT) - notes) + data.count(CHART)
    found = Workbook([_sheet(book, each) for each in book.sheets()], {Caveat.PICTURES: drawings})
    if book.biff_version < EXCEL_97:
        found.caveats[Caveat.BINARY_WORKBOOK] = 1
    else:
        for sheet, margins in zip(found.sheets, _margins(data), strict=False):
            sheet.asides += margins
    return found


def _margins(data: bytes) -> Iterator[list[str]]:
    """Each worksheet's header and footer, which xlrd passes over."""
    stream = data
    if data.startswith(SIGNATURE):
        stream = CompDoc(data, logfile=StringIO()).get_named_stream("Workbook") or b""
    for number, listed in _records(stream, 0):
        if number == XL_BOUNDSHEET and not listed[5]:  # Other kinds are charts and macros.
            records = _records(stream, int.from_bytes(listed[:4], "little"))
            yield [
                display.margin(MARGINS[kind], unpack_unicode(body, 0))
                for kind, body in records
                if kind in MARGINS and body
            ]


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """The number and body of each record, up to a sheet's cells or the end of the part."""
    while start + 4 <= len(stream):
        number, length = struct.unpack_from("<HH", stream, start)
        if number in (XL_DIMENSION, XL_EOF):
            return
        start += 4 + length
        yield number, stream[start - length : start]


def _sheet(book: xlrd.book.Book, source: xlrd.sheet.Sheet) -> Sheet:
    sheet = Sheet(source.name, bool(source.visibility))
    for y in range(source.nrows):
        for x in range(source.row_len(y)):
            if cell := _cell(book, source, y, x):
                sheet.rows[y][x] = cell
    sheet.hidden_rows = {y for y, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {x for x, column in source.colinfo_map.items() if column.hidden}
    sheet.merged = [(range(top, bottom), left) for top, bottom, left, _ in source.merged_cells]
    for (y, x), note in source.cell_note_map.items():
        sheet.annotate(y, x, marks.comment(note.text))
    return sheet


def _cell(book: xlrd.book.Book, source: xlrd.sheet.Sheet, y: int, x: int) -> Cell:
    value = source.cell_value(y, x)
    match source.cell_type(y, x):
        case xlrd.XL_CELL_NUMBER | xlrd.XL_CELL_DATE:
            key = book.xf_list[source.cell_xf_index(y, x)].format_key
            code = display.BUILT_IN.get(key) or book.format_map[key].format_str or "General"
            return display.cell(float(value), code, bool(book.datemode))
        case xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if value else "FALSE"
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[int(value)]
    text, parts = str(value), []
    own = book.xf_list[source.cell_xf_index(y, x)].font_index
    runs = [(0, own), *source.rich_text_runlist_map.get((y, x), []), (len(text), own)]
    for (start, number), (end, _) in pairwise(runs):
        font = book.font_list[number]
        shown = symbols.in_font(text[start:end], font.name)
        parts.append(marks.shifted(shown, SHIFTS.get(font.escapement, "")))
    return marks.resolve("".join(parts)).strip()
