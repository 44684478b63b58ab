"""OpenDocument workbooks, read as a stream so that time and memory follow the cells in use."""

import re

from lxml import etree

from knowledge.reading import marks, opendocument
from knowledge.reading.opendocument import DRAW, OFFICE, TABLE, TEXT, Styles
from knowledge.reading.packages import Element, Package, attribute, local_name
from knowledge.reading.sheets.values import Sheet, Workbook
from knowledge.reading.values import MAX_CHARACTERS, Caveat, Problem, Unreadable
from knowledge.tables.values import Cell, Type, Typed

DEFINITIONS = (f"{OFFICE}font-face-decls", f"{OFFICE}automatic-styles")
PARTS = tuple(f"{TABLE}{name}" for name in ("table", "table-column", "table-row", "shapes"))
# These are filled in when a sheet is printed, and what the file stores for them is a placeholder.
PRINT_FIELDS = tuple(
    f"{TEXT}{name}" for name in ("sheet-name", "title", "file-name", "date", "time")
)
MAX_COLUMNS = 16_384


def read(package: Package) -> Workbook:
    return _Reader(package).read()


class _Reader:
    def __init__(self, package: Package) -> None:
        self.package, self.book = package, Workbook()
        common = package.tree("styles.xml")
        etree.strip_elements(common, *PRINT_FIELDS, with_tail=False)
        self.styles = Styles(common)
        self.pages = {attribute(page, "name"): page for page in common.iter("{*}master-page")}
        self.sheet = Sheet("")
        self.x = self.y = self.cells = 0

    def read(self) -> Workbook:
        for element in self.package.stream("content.xml", *DEFINITIONS, *PARTS):
            hidden = element.get(f"{TABLE}visibility", "visible") != "visible"
            match local_name(element):
                case "table-row":
                    self._read_row(element, hidden)
                case "table-column":
                    start, self.x = self.x, min(self.x + _times(element, "columns"), MAX_COLUMNS)
                    self.sheet.hidden_columns.update(range(start, self.x) if hidden else ())
                case "shapes":
                    self._read_shapes(element)
                case "table":
                    self._finish(element)
                case _:
                    self.styles.add(element)
        return self.book

    def _finish(self, table: Element) -> None:
        style = self.styles.styles.get(attribute(table, "style-name"), table)
        self.sheet.name = attribute(table, "name")
        self.sheet.hidden = attribute(style.find("{*}table-properties"), "display") == "false"
        if (page := self.pages.get(attribute(style, "master-page-name") or "Default")) is not None:
            for kind in ("header", "footer"):
                texts = opendocument.margins(page, kind)
                self.sheet.asides += [marks.margin(kind.title(), text) for text in texts]
        self.book.sheets.append(self.sheet)
        self.sheet, self.x, self.y = Sheet(""), 0, 0

    def _read_row(self, row: Element, hidden: bool) -> None:
        cells: dict[int, Cell] = {}
        comments, x = {}, 0
        for element in row:
            times = _times(element, "columns")
            if len(element) > 1 or (len(element) and element[0].tag != f"{TEXT}p"):
                comments[x] = " ".join(map(opendocument.comment, element.findall("{*}annotation")))
                self._read_shapes(element)
            if element.tag == f"{TABLE}table-cell" and (cell := self._cell(element)):
                cells.update(dict.fromkeys(range(x, min(x + times, MAX_COLUMNS)), cell))
                if (spanned := int(element.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    self.sheet.merged.append((range(self.y, self.y + spanned), x))
            x += times
        repeats = range(self.y, self.y + _times(row, "rows"))
        self.y, self.cells = repeats.stop, self.cells + len(cells) * len(repeats)
        if self.cells > MAX_CHARACTERS:
            raise Unreadable(Problem.TOO_LONG)
        for y in repeats if cells else ():
            self.sheet.rows[y] = dict(cells)
            self.sheet.hidden_rows.update([y] * hidden)
        for x, comment in comments.items():
            if comment:
                self.sheet.annotate(repeats.start, x, comment)

    def _cell(self, element: Element) -> Cell:
        shown = self._text(element) if len(element) else ""
        match element.get(f"{OFFICE}value-type"):
            case "float" | "currency" | "percentage":
                number = float(element.get(f"{OFFICE}value", 0))
                unsigned = number < 0 and shown and not re.search(r"[-−–(]", shown)
                value = f"{number:.15g}"
                return Typed(f"-{shown}" if unsigned else shown or value, value, Type.NUMBER)
            case "date":
                moment = element.get(f"{OFFICE}date-value", "")[:19].replace("T", " ")
                moment = moment.removesuffix(" 00:00:00")
                return Typed(moment if ":" in shown else moment[:10], moment, Type.DATE)
            case None if not len(element) and (formula := element.get(f"{TABLE}formula")):
                self.book.caveats[Caveat.FORMULAS] += 1
                return re.sub(r"^\w+:|\[\.|(?<=:)\.|\]", "", formula)
        return shown or element.get(f"{OFFICE}string-value", "")

    def _text(self, cell: Element) -> str:
        if len(cell) == 1 and cell[0].tag == f"{TEXT}p" and not len(cell[0]):
            return (cell[0].text or "").strip()
        self.styles.spell_out(cell)
        paragraphs = map(opendocument.text_of, cell.iterchildren(f"{TEXT}p"))
        return marks.resolve("\n".join(paragraphs)).strip()

    def _read_shapes(self, holder: Element) -> None:
        for shape in holder.iterchildren(f"{DRAW}*"):
            self.styles.spell_out(shape)
            self.sheet.asides.append(marks.aside("Text box", opendocument.text_of(shape)))
            for embedded in shape.iter(f"{DRAW}object"):
                if (chart := opendocument.chart_of(self.package, embedded)) is not None:
                    self.sheet.asides.append(
                        marks.aside("Chart, not shown", opendocument.chart_title(chart))
                    )
                    self.book.caveats[Caveat.PICTURES] += 1
        self.book.caveats[Caveat.PICTURES] += len(list(opendocument.pictures(holder)))


def _times(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}-repeated", 1))
