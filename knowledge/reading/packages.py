"""The zip archives of XML that Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO, TypeAlias
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from knowledge.reading.values import Problem, Unreadable

Element: TypeAlias = "etree._Element"

MAX_UNPACKED = 1024**3


class Package:
    """Reads parts, and can be saved with the changes made to their trees."""

    def __init__(self, data: bytes) -> None:
        self.archive = ZipFile(BytesIO(data))
        self.names = {name.lower(): name for name in self.archive.namelist()}
        self.trees: dict[str, Element] = {}
        if sum(part.file_size for part in self.archive.infolist()) > MAX_UNPACKED:
            raise Unreadable(Problem.TOO_COMPLEX)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.names

    def open(self, name: str) -> IO[bytes]:
        if name not in self:
            raise Unreadable(Problem.CORRUPT)
        return self.archive.open(self.names[name.lower()])

    def tree(self, name: str) -> Element:
        """The root of a part. A missing part is empty."""
        if name not in self:
            return etree.Element("missing")
        if name.lower() not in self.trees:
            self.trees[name.lower()] = etree.parse(self.open(name)).getroot()
        return self.trees[name.lower()]

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Yield elements as they end, and then free them, for parts too large to hold."""
        for _, element in etree.iterparse(self.open(name), tag=tags):
            yield element
            element.clear()

    def related(self, name: str, *kinds: str) -> dict[str, str]:
        """The parts that an Office part refers to, by id. The package itself has the name ""."""
        folder, base = posixpath.split(name)
        links = self.tree(posixpath.join(folder, "_rels", f"{base}.rels"))
        return {
            link.get("Id", ""): posixpath.normpath(
                posixpath.join("/", folder, unquote(link.get("Target", "")))
            ).lstrip("/")
            for link in links
            if link.get("Type", "").rpartition("/")[2] in kinds
        }

    def part(self, name: str, kind: str) -> str:
        """The one part of this kind that an Office part refers to, or ""."""
        return next(iter(self.related(name, kind).values()), "")

    def save(self) -> bytes:
        buffer = BytesIO()
        with ZipFile(buffer, "w") as copy:
            for key, name in self.names.items():
                tree = self.trees.get(key)
                content = self.archive.read(name) if tree is None else etree.tostring(tree)
                copy.writestr(name, content)
        return buffer.getvalue()


def attribute(element: "Element | None", name: str) -> str:
    """An attribute's value in whatever namespace, since strict and transitional Office differ."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def paragraphs_text(element: Element) -> str:
    """The words of an Office text body, with a space between paragraphs."""
    parts = element.iter("{*}p", "{*}t", "{*}tab", "{*}br")
    return "".join(part.text or "" if local_name(part) == "t" else " " for part in parts)


def replace_with_text(element: Element, text: str) -> None:
    """Put `text` in the place of an element that stands within running text."""
    parent, previous = element.getparent(), element.getprevious()
    text += element.tail or ""
    if previous is not None:
        previous.tail = (previous.tail or "") + text
    elif parent is not None:
        parent.text = (parent.text or "") + text
    if parent is not None:
        parent.remove(element)


def enclose(element: Element, before: str, after: str) -> None:
    """Add text at both ends of an element's content."""
    element.text = before + (element.text or "")
    if len(element):
        element[-1].tail = (element[-1].tail or "") + after
    else:
        element.text += after


def unnest_tables(root: Element, tag: str, paragraph: Callable[[str], Element]) -> None:
    """Move each table within a table to below the outer one, since Markdown cannot nest them."""
    number = 0
    for outer in [each for each in root.iter(tag) if next(each.iterancestors(tag), None) is None]:
        last = outer
        for inner in list(outer.iterdescendants(tag)):
            number += 1
            pointer, title = paragraph(f"[Table {number}, below]"), paragraph(f"[Table {number}]")
            pointer.tail, inner.tail = inner.tail, None
            inner.addprevious(pointer)
            last.addnext(title)
            title.addnext(last := inner)
