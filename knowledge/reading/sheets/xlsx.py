"""Excel's XML workbooks, read as a stream so that time and memory follow the cells in use."""

import re
from functools import cache

from lxml import etree

from knowledge.reading import marks, slides, symbols
from knowledge.reading.packages import Element, Package, attribute, local_name, paragraphs_text
from knowledge.reading.sheets import display
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import Caveat
from knowledge.tables.values import Cell

TRUE = ("1", "true")
SHIFTS = {"superscript": marks.RAISE, "subscript": marks.LOWER}
ESCAPE = re.compile(r"_x(00[0-9A-F]{2})_")
MARGINS = [f"{{*}}{pages}{part}" for pages in ("odd", "first") for part in ("Header", "Footer")]
MAX_COLUMNS = 16_384


def read(package: Package, name: str) -> Workbook:
    return _Reader(package, name).read()


class _Reader:
    def __init__(self, package: Package, name: str) -> None:
        self.package, self.name, self.book = package, name, Workbook()
        self.root = package.tree(name)
        self.from_1904 = attribute(self.root.find("{*}workbookPr"), "date1904") in TRUE
        # Scripts that cannot calculate store 0 for each formula, and ask for a calculation.
        self.uncalculated = attribute(self.root.find("{*}calcPr"), "fullCalcOnLoad") in TRUE
        shared = package.part(name, "sharedStrings")
        self.strings = [_rich(each) for each in package.stream(shared, "{*}si")] if shared else []
        self.codes, self.fonts = _styles(package.tree(package.part(name, "styles")))
        self.formulas: dict[str, str] = {}  # the shared ones, by their index
        self.number = cache(self._number)

    def read(self) -> Workbook:
        parts = self.package.related(self.name, "worksheet", "chartsheet")
        for listed in self.root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(listed.get("name", ""), listed.get("state", "visible") != "visible")
            self.book.sheets.append(sheet)
            if not sheet.hidden and (part := parts.get(attribute(listed, "id"))):
                self._read_cells(sheet, part)
                self._read_comments(sheet, part)
                self._read_drawing(sheet, self.package.part(part, "drawing"))
        return self.book

    def _read_cells(self, sheet: Sheet, part: str) -> None:
        y = -1
        for element in self.package.stream(part, "{*}row", "{*}col", "{*}mergeCell", *MARGINS):
            hidden = element.get("hidden") in TRUE
            match local_name(element):
                case "row":
                    y = int(element.get("r", y + 2)) - 1
                    if cells := self._row(element):
                        sheet.rows[y] = cells
                        sheet.hidden_rows.update([y] * hidden)
                case "col" if hidden:
                    last = min(int(element.get("max", 1)), MAX_COLUMNS)
                    sheet.hidden_columns.update(range(int(element.get("min", 1)) - 1, last))
                case "mergeCell":
                    corners = [_position(each) for each in element.get("ref", "A1").split(":")]
                    sheet.merged.append((range(corners[0][0], corners[-1][0] + 1), corners[0][1]))
                case name if name != "col":
                    sheet.asides.append(display.margin(name[-6:], element.text or ""))

    def _row(self, row: Element) -> dict[int, Cell]:
        cells, x = {}, -1
        for element in row:
            address = element.get("r")
            x = _column(address.rstrip("0123456789")) if address else x + 1
            if len(element) and (cell := self._cell(element)):
                cells[x] = cell
        return cells

    def _cell(self, element: Element) -> Cell:
        stored, formula, kind, style = "", None, element.get("t"), element.get("s", "0")
        for child in element:
            match local_name(child):
                case "v":
                    stored = child.text or ""
                case "is":
                    stored = _rich(child)
                case "f":
                    formula = child
        if formula is not None and (written := self._formula(element, formula, stored)):
            return written
        if kind in (None, "n"):
            return stored.strip() and self.number(stored, style)
        if kind == "b":
            return "TRUE" if stored in TRUE else "FALSE"
        text = self.strings[int(stored)] if kind == "s" and stored else stored
        font = self.fonts.get(style)
        return (symbols.in_font(text, font) if font else text).strip()

    def _formula(self, cell: Element, formula: Element, stored: str) -> str:
        """A formula as it is written, if the file has no result for it."""
        if (stored or cell.get("t") == "str") and not (self.uncalculated and stored == "0"):
            return ""
        self.book.caveats[Caveat.FORMULAS] += 1
        address, shared = cell.get("r", ""), formula.get("si", "")
        if formula.text:
            self.formulas[shared] = f"{address}={formula.text}"
            return self.formulas[shared]
        return f"{address}=(copied from {self.formulas.get(shared, 'another cell')})"

    def _number(self, stored: str, style: str) -> Cell:
        return display.cell(float(stored), self.codes.get(style, "General"), self.from_1904)

    def _read_comments(self, sheet: Sheet, part: str) -> None:
        people = self.package.tree(self.package.part(self.name, "person"))
        names = {person.get("id"): person.get("displayName") for person in people}
        threads = self.package.tree(self.package.part(part, "threadedComment"))
        for each in threads.iter("{*}threadedComment"):
            text = marks.comment(each.findtext("{*}text", ""), names.get(each.get("personId")))
            sheet.annotate(*_position(each.get("ref", "A1")), text)
        threaded = {each.get("ref") for each in threads}
        notes = self.package.tree(self.package.part(part, "comments"))
        for note in notes.iter("{*}comment"):
            if note.get("ref") not in threaded:  # Each thread is also there as a note.
                text = marks.comment("".join(map(_rich, note.iterfind("{*}text"))))
                sheet.annotate(*_position(note.get("ref", "A1")), text)

    def _read_drawing(self, sheet: Sheet, part: str) -> None:
        drawing = self.package.tree(part)
        etree.strip_elements(drawing, "{*}Fallback")
        slides.spell_out(drawing)
        boxes = map(paragraphs_text, drawing.iter("{*}txBody"))
        sheet.asides += [marks.aside("Text box", text) for text in boxes]
        for name in self.package.related(part, "chart").values():
            titles = map(paragraphs_text, self.package.tree(name).iterfind("{*}chart/{*}title"))
            sheet.asides.append(marks.aside("Chart, not shown", "".join(titles) or "untitled"))
        self.book.caveats[Caveat.PICTURES] += len(self.package.related(part, "image", "chart"))


def _styles(styles: Element) -> tuple[dict[str, str], dict[str, str]]:
    """The format code of each cell style, and its font if that is a symbol font."""
    codes = {str(number): code for number, code in display.BUILT_IN.items()}
    for each in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[each.get("numFmtId", "")] = each.get("formatCode", "")
    names = (attribute(font.find("{*}name"), "val") for font in styles.iterfind("{*}fonts/*"))
    fonts = {str(n): name for n, name in enumerate(names) if symbols.in_font("a", name) != "a"}
    cells = {str(n): each for n, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))}
    return (
        {n: codes.get(each.get("numFmtId", "")) or "General" for n, each in cells.items()},
        {n: fonts.get(each.get("fontId", ""), "") for n, each in cells.items()},
    )


def _rich(string: Element) -> str:
    """A string's text, without its phonetic guides."""
    text = ""
    for part in string:
        if (name := local_name(part)) == "t":
            text += part.text or ""
        elif name == "r":
            font = attribute(part.find("{*}rPr/{*}rFont"), "val")
            shift = SHIFTS.get(attribute(part.find("{*}rPr/{*}vertAlign"), "val"), "")
            text += marks.shifted(symbols.in_font(part.findtext("{*}t", ""), font), shift)
    return marks.resolve(ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))


def _position(address: str) -> tuple[int, int]:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :] or 1) - 1, _column(letters)


@cache
def _column(letters: str) -> int:
    number = 0
    for letter in letters.replace("$", "").upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
