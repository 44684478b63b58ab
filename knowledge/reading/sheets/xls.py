"""The workbooks of Excel 97 to 2003."""

from io import StringIO
from itertools import pairwise

import xlrd

from knowledge.reading import marks, symbols
from knowledge.reading.sheets import display
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import Caveat
from knowledge.tables.values import Cell

# xlrd passes over these records: a text box or note, and the start of a chart.
TEXT_OBJECT, CHART = bytes.fromhex("b6011200"), bytes.fromhex("0908100000062000")
SHIFTS = {1: marks.RAISE, 2: marks.LOWER}


def read(data: bytes) -> Workbook:
    """Raises `xlrd.XLRDError`, also for a file that is encrypted."""
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
    )
    notes = sum(len(source.cell_note_map) for source in book.sheets())
    drawings = max(0, data.count(TEXT_OBJECT) - notes) + data.count(CHART)
    return Workbook([_sheet(book, each) for each in book.sheets()], {Caveat.PICTURES: drawings})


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
