"""Word documents. What anydoc would pass over is written into them as text, before it reads."""

import re
from collections.abc import Iterator
from itertools import chain

from lxml import etree

from knowledge.reading import marks, symbols
from knowledge.reading.packages import (
    Element,
    Package,
    attribute,
    local_name,
    paragraphs_text,
    unnest_tables,
)
from knowledge.reading.values import Caveat, Caveats

SHIFTS = {"superscript": marks.RAISE, "subscript": marks.LOWER}
PAGE_NUMBER = re.compile(r"\W*+(p[aá]g\w*|seite)?\W*+\d{1,3}(\W+(\w{2,3}\W+)?\d{1,3})?\W*", re.I)


def prepare(package: Package) -> Caveats:
    return _Document(package).prepare()


class _Document:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.name = package.part("", "officeDocument") or "word/document.xml"
        self.root = package.tree(self.name)
        self.namespace = etree.QName(self.root).namespace
        styles = self._part("styles").iter("{*}style")
        self.styles = {attribute(style, "styleId"): style for style in styles}
        self.hidden = 0

    def prepare(self) -> Caveats:
        for part in (self.root, *map(self._part, ("footnotes", "endnotes", "comments"))):
            self._spell_out(part)
        self._place_comments()
        for paragraph in self.root.iter("{*}p"):
            self._number(paragraph)
        unnest_tables(self.root, "{*}tbl", self._paragraph)
        for body in self.root.iterfind("{*}body"):
            body[:0] = map(self._paragraph, self._margins("header"))
            body.extend(map(self._paragraph, self._margins("footer")))
        pictures = set(self.package.related(self.name, "image").values())
        return {Caveat.HIDDEN_TEXT: self.hidden, Caveat.PICTURES: len(pictures)}

    def _spell_out(self, part: Element) -> None:
        for run in list(part.iter(f"{{{self.namespace}}}r")):
            own = run.find("{*}rPr")
            style = attribute(run.find("{*}rPr/{*}rStyle"), "val")
            formats = [] if own is None else [own, *self._inherited(style, "{*}rPr")]
            if _is_on(_first(formats, "{*}vanish")):
                self.hidden += bool(paragraphs_text(run).strip())
                run.clear()
                continue
            font = attribute(_first(formats, "{*}rFonts"), "ascii")
            shift = SHIFTS.get(attribute(_first(formats, "{*}vertAlign"), "val"), "")
            shift = shift or marks.by_height(attribute(_first(formats, "{*}position"), "val"))
            for child in list(run):
                if (shown := _shown(child, font)) and (shift or shown != child.text):
                    text = self._text(marks.shifted(shown, shift))
                    if local_name(child) == "fldChar":  # Within the field it would be its code.
                        child.addprevious(text)
                    else:
                        run.replace(child, text)

    def _place_comments(self) -> None:
        """Write each comment at the end of its paragraph, where it cannot part a number."""
        comments = {
            attribute(each, "id"): marks.comment(paragraphs_text(each), attribute(each, "author"))
            for each in self._part("comments")
        }
        for part in (self.root, self._part("footnotes"), self._part("endnotes")):
            for reference in list(part.iter("{*}commentReference")):
                text = self._text(f" {comments.get(attribute(reference, 'id'), '')}")
                next(reference.iterancestors("{*}p"), part).append(self._element("r", text))

    def _number(self, paragraph: Element) -> None:
        """Give a paragraph the list level of its style, and a deleted one no number at all."""
        if (own := paragraph.find("{*}pPr")) is None:
            return
        if own.find("{*}rPr/{*}del") is not None or own.find("{*}rPr/{*}moveFrom") is not None:
            paragraph.remove(own)
            return
        if own.find("{*}numPr/{*}ilvl") is not None:
            return
        formats = [own, *self._inherited(attribute(own.find("{*}pStyle"), "val"), "{*}pPr")]
        found = {name: _first(formats, f"{{*}}numPr/{{*}}{name}") for name in ("ilvl", "numId")}
        if None not in found.values():
            etree.strip_elements(own, "{*}numPr")
            own.append(numbering := self._element("numPr"))
            for name, element in found.items():
                numbering.append(setting := self._element(name))
                setting.set(f"{{{self.namespace}}}val", attribute(element, "val"))

    def _margins(self, kind: str) -> list[str]:
        """The distinct headers or footers that some page shows."""
        parts = self.package.related(self.name, kind)
        shown = {
            "first": any(map(_is_on, self.root.iter("{*}titlePg"))),
            "even": _is_on(self._part("settings").find("{*}evenAndOddHeaders")),
        }
        texts = []
        for reference in self.root.iter(f"{{*}}{kind}Reference"):
            if shown.get(attribute(reference, "type"), True):
                part = self.package.tree(parts.get(attribute(reference, "id"), ""))
                etree.strip_elements(part, "{*}Fallback")  # A text box is there twice.
                self._spell_out(part)
                if not PAGE_NUMBER.fullmatch(text := paragraphs_text(part)):
                    texts.append(marks.aside(kind.title(), text))
        return [text for text in dict.fromkeys(texts) if text]

    def _inherited(self, name: str, tag: str) -> Iterator[Element]:
        """The properties of a style, and of those that it is based on."""
        seen = set()
        while name in self.styles and name not in seen:
            seen.add(name)
            yield from self.styles[name].iterfind(tag)
            name = attribute(self.styles[name].find("{*}basedOn"), "val")

    def _part(self, kind: str) -> Element:
        return self.package.tree(self.package.part(self.name, kind))

    def _element(self, name: str, *children: Element) -> Element:
        element = self.root.makeelement(f"{{{self.namespace}}}{name}")
        element.extend(children)
        return element

    def _text(self, text: str) -> Element:
        element = self._element("t")
        element.text = text
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        return element

    def _paragraph(self, text: str) -> Element:
        return self._element("p", self._element("r", self._text(text)))


def _shown(child: Element, font: str) -> str:
    """The characters that a part of a run shows."""
    match local_name(child):
        case "t":
            return symbols.in_font(child.text or "", font)
        case "sym":
            char = chr(int(attribute(child, "char") or "20", 16))
            return symbols.in_font(char, attribute(child, "font"))
        case "noBreakHyphen":
            return "-"
        case "fldChar":
            return _form_field(child)
    return ""


def _form_field(start: Element) -> str:
    if (box := start.find("{*}ffData/{*}checkBox")) is not None:
        return marks.box(_is_on(_first([box], "{*}checked", "{*}default")))
    if (menu := start.find("{*}ffData/{*}ddList")) is not None:
        chosen = int(attribute(_first([menu], "{*}result", "{*}default"), "val") or 0)
        entries = menu.findall("{*}listEntry")[chosen : chosen + 1]
        return "".join(attribute(entry, "val") for entry in entries)
    return ""


def _first(parents: list[Element], *paths: str) -> "Element | None":
    return next(chain.from_iterable(p.iterfind(path) for p in parents for path in paths), None)


def _is_on(switch: "Element | None") -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")
