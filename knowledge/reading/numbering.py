"""Mends the clause numbers that anydoc would get wrong, in the document that it is given."""

import re
from collections import defaultdict
from io import BytesIO
from xml.dom.minidom import Document, Element, parseString
from zipfile import ZipFile

WORD_BODY = "word/document.xml"
DELETED_MARK = re.compile(rb"<w:(del|moveFrom) [^<>]*/>")
ODT_BODY, ODT_STYLES = "content.xml", "styles.xml"
START = "text:start-value"


def mended(format: str, data: bytes) -> bytes | None:
    """None if there is nothing to mend."""
    if format == "docx":
        return _without_deleted_clauses(ZipFile(BytesIO(data)))
    if format == "odt":
        return _with_resumed_numbers(ZipFile(BytesIO(data)))
    return None


def _without_deleted_clauses(package: ZipFile) -> bytes | None:
    """anydoc drops a deleted clause's text but counts it, so later numbers would be one too high.

    Without its properties, a paragraph whose end is a tracked deletion has no number.
    """
    if not DELETED_MARK.search(xml := _part(package, WORD_BODY)):
        return None
    body = parseString(xml)
    for paragraph in body.getElementsByTagName("w:p"):
        for properties in _children(paragraph, "w:pPr"):
            if DELETED_MARK.search(properties.toxml("utf-8")):
                paragraph.removeChild(properties)
    return _with_body(package, WORD_BODY, body)


def _with_resumed_numbers(package: ZipFile) -> bytes | None:
    """A list that resumes at a sub-clause opens with an item that only wraps it.

    anydoc counts the wrapper as a new clause, unless both are told their numbers.
    """
    if b"text:continue-" not in (xml := _part(package, ODT_BODY)):
        return None
    body = parseString(xml)
    firsts = _first_numbers(parseString(_part(package, ODT_STYLES) or b"<none/>"), body)
    by_id: dict[str, list[int]] = {}
    by_style: dict[str, list[int]] = {}
    for each in body.getElementsByTagName("text:list"):
        if each.parentNode and each.parentNode.nodeName in ("text:list-item", "text:list-header"):
            continue
        style = each.getAttribute("text:style-name")
        if continued := each.getAttribute("text:continue-list"):
            number = by_id.get(continued, [])
        elif each.getAttribute("text:continue-numbering") == "true":
            number = by_style.get(style, [])
        else:
            number = []
        by_id[each.getAttribute("xml:id")] = by_style[style] = number
        _count(each, number, firsts[style], level=0, resumes=bool(number))
    return _with_body(package, ODT_BODY, body)


def _count(
    items: Element, number: list[int], firsts: dict[int, int], level: int, resumes: bool
) -> None:
    """Advance `number`, which is [1, 2] at clause 1.2, and write it on the items that resume it."""
    for item in _children(items, "text:list-item"):
        started = len(number) > level
        wraps = not _children(item, "text:p", "text:h") and bool(_children(item, "text:list"))
        if not (resumes and wraps and started):
            following = number[level] + 1 if started else firsts.get(level, 1)
            number[level:] = [int(item.getAttribute(START) or following)]
        if resumes:
            item.setAttribute(START, str(number[level]))
        for inner in _children(item, "text:list"):
            _count(inner, number, firsts, level + 1, resumes and wraps)
        resumes = False


def _first_numbers(*parts: Document) -> defaultdict[str, dict[int, int]]:
    """For each list style, the number at which each of its levels starts."""
    firsts: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for part in parts:
        for style in part.getElementsByTagName("text:list-style"):
            for rule in _children(style, "text:list-level-style-number"):
                level = int(rule.getAttribute("text:level") or 1) - 1
                firsts[style.getAttribute("style:name")][level] = int(rule.getAttribute(START) or 1)
    return firsts


def _children(element: Element, *names: str) -> list[Element]:
    nodes = element.childNodes
    return [node for node in nodes if isinstance(node, Element) and node.tagName in names]


def _part(package: ZipFile, name: str) -> bytes:
    return package.read(name) if name in package.namelist() else b""


def _with_body(package: ZipFile, body_name: str, body: Document) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as copy:
        for name in package.namelist():
            copy.writestr(name, body.toxml("utf-8") if name == body_name else package.read(name))
    return buffer.getvalue()
