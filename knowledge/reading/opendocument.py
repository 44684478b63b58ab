"""OpenDocument. What anydoc would pass over is written into the file as text, before it reads."""

import posixpath
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from knowledge.reading import marks, numbering, symbols
from knowledge.reading.packages import (
    Element,
    Package,
    attribute,
    enclose,
    local_name,
    replace_with_text,
    unnest_tables,
)
from knowledge.reading.values import Caveat, Caveats

OFFICE, TEXT, TABLE, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing")
)
SPACES = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
PAGE_FIELDS = (f"{TEXT}page-number", f"{TEXT}page-count")


class Styles:
    """The text properties of styles, by name."""

    def __init__(self, *parts: Element) -> None:
        self.styles: dict[str, Element] = {}
        self.fonts: dict[str, str] = {}
        for part in parts:
            self.add(part)

    def add(self, part: Element) -> None:
        for font in part.iter("{*}font-face"):
            self.fonts[attribute(font, "name")] = attribute(font, "font-family")
        for style in part.iter("{*}style"):
            self.styles[attribute(style, "name")] = deepcopy(style)

    def get(self, name: str, setting: str) -> str:
        seen = set()
        while name in self.styles and name not in seen:
            seen.add(name)
            if value := attribute(self.styles[name].find("{*}text-properties"), setting):
                return value
            name = attribute(self.styles[name], "parent-style-name")
        return ""

    def spell_out(self, root: Element) -> int:
        """Mark superscripts, name symbols and drop hidden spans. Return how many were dropped."""
        hidden = 0
        for span in list(root.iter(f"{TEXT}span")):
            name = span.get(f"{TEXT}style-name", "")
            if self.get(name, "display") == "none":
                replace_with_text(span, "")
                hidden += 1
                continue
            font = self.fonts.get(self.get(name, "font-name")) or self.get(name, "font-family")
            span.text = symbols.in_font(span.text or "", font)
            if shift := _shift(self.get(name, "text-position")):
                enclose(span, shift, marks.LEVEL)
        return hidden


def prepare(package: Package) -> Caveats:
    content, common = package.tree("content.xml"), package.tree("styles.xml")
    hidden = Styles(common, content).spell_out(content)
    _show_controls(content)
    for annotation in list(content.iter("{*}annotation")):
        if (paragraph := _within(annotation, f"{TEXT}p", f"{TEXT}h")) is not None:
            enclose(paragraph, "", f" {comment(annotation)}")
        else:  # On a slide.
            frame = _nest(_paragraph(comment(annotation)), f"{DRAW}text-box", f"{DRAW}frame")
            annotation.addprevious(frame)
        replace_with_text(annotation, "")
    for embedded in list(content.iter(f"{DRAW}object")):
        _show_chart(package, embedded)
    etree.strip_elements(content, *PAGE_FIELDS, with_tail=False)
    unnest_tables(content, f"{TABLE}table", _paragraph)
    numbering.resume(content, common)
    for body in content.iterfind(f"{OFFICE}body/{OFFICE}text"):
        pages = {attribute(style, "master-page-name") for style in content.iter("{*}style")}
        body[:0] = map(_paragraph, _margins(common, "header", pages))
        body.extend(map(_paragraph, _margins(common, "footer", pages)))
    return {Caveat.HIDDEN_TEXT: hidden, Caveat.PICTURES: len(set(pictures(content)))}


def pictures(root: Element) -> Iterator[str]:
    """The names of the pictures, but not of those that only stand in for a chart."""
    names = (attribute(image, "href") for image in root.iterfind(f".//{DRAW}frame/*[1]"))
    return (name for name in names if name.startswith(("Pictures/", "media/")))


def text_of(element: Element) -> str:
    """The words of an element's paragraphs, with a space between them."""
    for space in element.iter(*SPACES):
        space.text = " "
    paragraphs = element.iter(f"{TEXT}p", f"{TEXT}h")
    return " ".join("".join(p.itertext()) for p in paragraphs if p.find(f".//{TEXT}p") is None)


def comment(annotation: Element) -> str:
    return marks.comment(text_of(annotation), annotation.findtext("{*}creator"))


def margins(page: Element, kind: str) -> Iterator[str]:
    """The words of a page style's headers or footers, without page numbers."""
    for margin in page:
        if local_name(margin).startswith(kind) and attribute(margin, "display") != "false":
            etree.strip_elements(margin, *PAGE_FIELDS, with_tail=False)
            yield text_of(margin)


def chart_of(package: Package, embedded: Element) -> "Element | None":
    name = posixpath.normpath(posixpath.join(attribute(embedded, "href"), "content.xml"))
    return package.tree(name).find(f"{OFFICE}body/{OFFICE}chart/{{*}}chart")


def chart_title(chart: Element) -> str:
    return " ".join(map(text_of, chart.iterfind("{*}title"))) or "untitled"


def _shift(position: str) -> str:
    height = position.partition(" ")[0]
    if height == "sub" or height.startswith("-"):
        return marks.LOWER
    return marks.RAISE if height.strip("0.%") else ""


def _show_controls(content: Element) -> None:
    """Write the state of each form field where it stands."""
    for mark in list(content.iter("{*}fieldmark")):
        settings = [(attribute(each, "name"), attribute(each, "value")) for each in mark]
        if attribute(mark, "type").endswith("FORMCHECKBOX"):
            replace_with_text(mark, marks.box(("Checkbox_Checked", "true") in settings))
        elif entries := [value for name, value in settings if name == "Dropdown_ListEntry"]:
            chosen = int(dict(settings).get("Dropdown_Selected", 0))
            replace_with_text(mark, "".join(entries[chosen : chosen + 1]))
    fields = {attribute(each, "id"): each for each in content.iterfind(".//{*}form/*")}
    for control in list(content.iter(f"{DRAW}control")):
        if (field := fields.get(attribute(control, "control"))) is None:
            continue
        shown = attribute(field, "current-value")
        if local_name(field) in ("checkbox", "radio"):
            state = attribute(field, "current-state") or attribute(field, "current-selected")
            shown = f"{marks.box(state in ('checked', 'true'))} {attribute(field, 'label')}"
        replace_with_text(control, f" {shown} ")


def _show_chart(package: Package, embedded: Element) -> None:
    """Put a chart's title and data after the paragraph or frame that holds it."""
    chart, frame = chart_of(package, embedded), embedded.getparent()
    if chart is None or frame is None:
        return
    title = _paragraph(marks.aside("Chart", chart_title(chart)))
    blocks = [title, *map(deepcopy, chart.iterfind(f"{TABLE}table"))]
    for block in reversed(blocks):
        etree.strip_elements(block, f"{DRAW}g")  # The address of the data's source.
        if (paragraph := _within(frame, f"{TEXT}p", f"{TEXT}h")) is not None:
            paragraph.addnext(block)
        else:
            box = [] if local_name(block) == "table" else [f"{DRAW}text-box"]
            frame.addnext(_nest(block, *box, f"{DRAW}frame"))


def _margins(common: Element, kind: str, used: set[str]) -> list[str]:
    """The distinct headers or footers of the first page style and of the others in use."""
    Styles(common).spell_out(common)
    pages = list(common.iter("{*}master-page"))
    used = used | {attribute(page, "name") for page in pages[:1]}
    used |= {attribute(p, "next-style-name") for p in pages if attribute(p, "name") in used}
    shown = (page for page in pages if attribute(page, "name") in used)
    texts = (marks.aside(kind.title(), text) for page in shown for text in margins(page, kind))
    return [text for text in dict.fromkeys(texts) if text]


def _within(element: Element, *tags: str) -> "Element | None":
    return next(element.iterancestors(*tags), None)


def _paragraph(text: str) -> Element:
    paragraph = etree.Element(f"{TEXT}p")
    paragraph.text = text
    return paragraph


def _nest(element: Element, *tags: str) -> Element:
    for tag in tags:
        parent = etree.Element(tag)
        parent.append(element)
        element = parent
    return element
