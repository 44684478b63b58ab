"""Workbooks. Each format is read into a `Workbook`, which is written out in one way."""

from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from zipfile import is_zipfile

import anydoc
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from knowledge.reading import documents, html, marks
from knowledge.reading.packages import Element, Package
from knowledge.reading.sheets import ods, writing, xls, xlsx
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import Caveat, Kind, Problem, Reading, Unreadable


def read(format: anydoc.Format, data: bytes) -> Reading:
    if format == "ods":
        package = Package(data)
        if package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable(Problem.ENCRYPTED)
        return writing.reading(Kind.SPREADSHEET, ods.read(package))
    return writing.reading(Kind.EXCEL, _excel(data))


def read_page(root: Element) -> Reading:
    """Read a web page that was exported as a workbook, as Excel would open it."""
    html.mark_scripts(root)
    for element in root.iter("br", "p", "div"):
        element.tail = f" {element.tail or ''}"
    rows: list[list[str]] = []
    for element in root.iter("table", "p", "h1", "h2", "h3", "caption"):
        if element.tag == "table" and element.find(".//table") is None:
            rows += [[], *([_words(cell) for cell in row] for row in html.grid(element))]
        elif next(element.iterancestors("td", "th"), None) is None and element.tag != "table":
            rows += [[], [_words(element)]]
    return writing.reading(Kind.EXCEL, Workbook([_sheet("Sheet1", rows)]))


def _excel(data: bytes) -> Workbook:
    if data.startswith(b"PK") and is_zipfile(BytesIO(data)):
        package = Package(data)
        if (name := package.part("", "officeDocument")).endswith(".xml"):
            return xlsx.read(package, name)
    else:
        with suppress(XLRDError, CompDocError):
            return xls.read(data)
    return _by_anydoc(data)


def _by_anydoc(data: bytes) -> Workbook:
    """Read what the cells show. This serves .xlsb, and names the cause if nothing can be read."""
    with documents.diagnosing():
        blocks = anydoc.to_document(data, "xlsx").blocks
    book, name = Workbook(caveats={Caveat.BINARY_WORKBOOK: 1}), "Sheet1"
    for block in blocks:
        if block.table:
            cells = (
                [slot.cell.blocks if slot.cell else [] for slot in r] for r in block.table.grid
            )
            book.sheets.append(_sheet(name, ([_inline(cell) for cell in row] for row in cells)))
        else:
            name = _inline([block])
    return book


def _sheet(name: str, rows: Iterable[list[str]]) -> Sheet:
    sheet = Sheet(name)
    for y, row in enumerate(rows):
        if any(row):
            sheet.rows[y] = {x: text for x, text in enumerate(row) if text}
    return sheet


def _words(element: "Element | None") -> str:
    return "" if element is None else " ".join(marks.resolve("".join(element.itertext())).split())


def _inline(blocks: list[anydoc.Block]) -> str:
    return " ".join(part.text or "" for block in blocks for part in block.content or []).strip()
