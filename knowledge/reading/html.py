"""Web pages, as Markdown."""

import re
from collections.abc import Iterator

import html_to_markdown
from lxml import etree

from knowledge.reading import marks, symbols
from knowledge.reading.packages import (
    Element,
    enclose,
    local_name,
    replace_with_text,
    unnest_tables,
)
from knowledge.reading.values import Problem, Unreadable

OPTIONS = html_to_markdown.ConversionOptions(
    compact_tables=True,
    extract_metadata=False,
    inline_data_media="alt_text_only",
    # It would drop forms and sidebars, and some sites wrap the whole page in a form.
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)
MAX_DEPTH = 1024
MAX_CELLS = 2_000_000
SHIFTS = {"sup": marks.RAISE, "super": marks.RAISE, "sub": marks.LOWER}
ALIGNMENT = re.compile(r"vertical-align:\s*(super|sub)\b")
CLASS_RULE = re.compile(r"\.([\w-]{1,80})\s*\{([^{}]*)\}")
HIDDEN = re.compile(r"display:\s*none")
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption")


def parse(source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(f"{source} ".encode(), parser)
    if root is None:
        return etree.Element("html")
    level = [root]
    for _ in range(MAX_DEPTH):
        if not (level := [child for element in level for child in element]):
            return root
    raise Unreadable(Problem.TOO_COMPLEX)


def markdown(root: Element) -> str:
    mark_scripts(root)
    _show_fields(root)
    for table in root.iter("table"):
        if _is_layout(table):
            _unwrap(table)
    unnest_tables(root, "table", _paragraph)
    for table in list(root.iter("table")):
        _square(table)
    source = etree.tostring(root, encoding="unicode", method="html")
    result = html_to_markdown.convert(source, OPTIONS)
    if any(str(warning.kind) == "depth_limit_exceeded" for warning in result.warnings):
        raise Unreadable(Problem.TOO_COMPLEX)
    return symbols.without_private(marks.resolve(result.content or "")).strip()


def mark_scripts(root: Element) -> None:
    """Mark what is raised or lowered, by its tag, its style or a class of the page's own."""
    sheets = " ".join(style.text or "" for style in root.iter("{*}style"))
    rules = {name: rule for name, rule in CLASS_RULE.findall(sheets) if ALIGNMENT.search(rule)}
    for element in root.iter("{*}sup", "{*}sub", "{*}span"):
        classes = (rules.get(name, "") for name in element.get("class", "").split())
        aligned = ALIGNMENT.search(" ".join([element.get("style", ""), *classes]))
        if shift := SHIFTS.get(aligned[1] if aligned else local_name(element)):
            enclose(element, shift, marks.LEVEL)
            element.tag = str(element.tag).removesuffix(local_name(element)) + "span"


def count_pictures(root: Element) -> int:
    """Count the pictures that a page shows. One of no stated size is taken to be large.

    A drawing of no stated size is usually an icon, so it counts only if it holds words or an image.
    """
    found = 0
    for element in root.iter("img", "svg"):
        sides = [_side(element, name) for name in ("width", "height")]
        stated = [side for side in sides if side is not None]
        if stated:
            large = marks.is_picture(stated[0], stated[-1])
        else:
            large = next(element.iter("img", "image", "text"), None) is not None
        found += large and all(map(_is_shown, [element, *element.iterancestors()]))
    return found


def grid(table: Element) -> list[list["Element | None"]]:
    """A table's cells by row and column. A place that is spanned or left out is None."""
    rows = list(_rows(table))
    placed: list[dict[int, Element | None]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in _cells(row):
            while column in placed[number]:
                column += 1
            across = range(column, column + _span(cell, "colspan"))
            for covered in placed[number : number + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(across))
                if (size := size + len(across)) > MAX_CELLS:
                    raise Unreadable(Problem.TOO_COMPLEX)
            placed[number][column] = cell
    columns = sorted({n for row in placed for n, cell in row.items() if cell is not None})
    return [[row.get(column) for column in columns] for row in placed if row]


def _show_fields(root: Element) -> None:
    """Replace the fields of forms by what they hold."""
    for field in list(filter(_is_shown, root.iter("input", "select"))):
        kind = field.get("type", "text").lower()
        if field.tag == "select":
            chosen = field.findall(".//option[@selected]") or field.findall(".//option")[:1]
            replace_with_text(field, f" {', '.join(each.text or '' for each in chosen)} ")
        elif kind in ("checkbox", "radio"):
            replace_with_text(field, f" {marks.box(field.get('checked') is not None)} ")
        elif kind not in ("hidden", "password"):
            replace_with_text(field, f" {field.get('value', '')} ")


def _rows(table: Element) -> Iterator[Element]:
    rows = (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)
    # A footer may be written before the body, and still shows last.
    in_order = sorted(rows, key=lambda row: next(row.iterancestors()).tag == "tfoot")
    return filter(_is_shown, in_order)


def _cells(row: Element) -> Iterator[Element]:
    return filter(_is_shown, row.iterchildren("td", "th"))


def _is_shown(element: Element) -> bool:
    return element.get("hidden") is None and not HIDDEN.search(element.get("style", ""))


def _side(image: Element, name: str) -> int | None:
    """An image's width or height in pixels, if its style or its attribute gives one."""
    settings = f"{image.get('style', '')};{name}:{image.get(name, '')}"
    pixels = re.search(rf"(?<![\w-]){name}:\s*(\d{{1,5}})(?:\.\d+)?(?:px)?\s*(?:;|$)", settings)
    return int(pixels[1]) if pixels else None


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*(\d{1,3})", cell.get(name, ""))
    return max(1, int(digits[1])) if digits else 1


def _is_layout(table: Element) -> bool:
    """Whether a table only arranges a page, so that its columns mean nothing."""
    wide_rows = sum(len(list(_cells(row))) > 1 for row in _rows(table))
    holds_blocks = next(table.iterdescendants("table", "h1", "h2", "pre"), None) is not None
    return not wide_rows or (wide_rows == 1 and holds_blocks)


def _unwrap(table: Element) -> None:
    parts = table.iterdescendants(*TABLE_PARTS[1:])
    for part in [each for each in parts if next(each.iterancestors("table")) is table]:
        part.tag = "div"
    table.tag = "div"


def _square(table: Element) -> None:
    """Rebuild a table with no spans or gaps, which the converter would take for a layout."""
    rows, captions = grid(table), table.findall("caption")
    shown, tail = _is_shown(table), table.tail
    table.clear()
    table.tail = tail
    if not shown:
        return
    table.extend(captions)
    for number, cells in enumerate(rows):
        row = etree.SubElement(table, "tr")
        for cell in cells:
            row.append(etree.Element("td") if cell is None else cell)
            row[-1].attrib.clear()
            row[-1].tag, row[-1].tail = "td" if number else "th", None


def _paragraph(text: str) -> Element:
    paragraph = etree.Element("p")
    paragraph.text = text
    return paragraph
