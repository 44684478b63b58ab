"""Word, PowerPoint, OpenDocument text and slides, RTF and EPUB, as Markdown by anydoc."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import anydoc
from lxml import etree

from knowledge.reading import html, marks, opendocument, places, rtf, slides, symbols, word
from knowledge.reading.packages import Package
from knowledge.reading.text import plain
from knowledge.reading.values import Caveat, Caveats, Kind, Problem, Reading, Unreadable

KINDS = {
    "epub": Kind.EPUB,
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], Kind.DOCUMENT),
    **dict.fromkeys(["ppt", "pptx", "odp"], Kind.SLIDES),
}

# In these formats anydoc reads a tracked deletion as if it were still there. Word 97 marks one
# with the properties for its author and date: sprmCIbstRMarkDel and sprmCDttmRMarkDel.
TRACKED = {
    "doc": re.compile(rb"\x63\x48.\x00\x64\x68", re.DOTALL),
    "rtf": re.compile(rb"(?<!\\)\\deleted\b"),
}


def _prepare_book(package: Package) -> Caveats:
    pictures = 0
    for name in package.names:
        if name.endswith((".xhtml", ".html", ".htm")):
            source = package.open(name).read().decode(errors="replace")
            pictures += html.count_pictures(html.parse(source))
            # A chapter that is not well-formed XML is left to anydoc's more lenient parser.
            with suppress(etree.XMLSyntaxError):
                html.mark_scripts(package.tree(name))
    return {Caveat.PICTURES: pictures}


PREPARATIONS: dict[str, Callable[[Package], Caveats]] = {
    "docx": word.prepare,
    "pptx": slides.prepare,
    "odt": opendocument.prepare,
    "odp": opendocument.prepare,
    "epub": _prepare_book,
}


def read(format: anydoc.Format, data: bytes) -> Reading:
    if format in TRACKED and TRACKED[format].search(data):
        raise Unreadable(Problem.TRACKED)
    # Read as it is first, since anydoc can tell an encrypted or oversized file from a damaged one.
    text, caveats = _markdown(format, data), Caveats()
    if format in PREPARATIONS:
        package = Package(data)
        caveats = PREPARATIONS[format](package)
        text = _markdown(format, package.save())
    elif format == "rtf":
        prepared, caveats[Caveat.HIDDEN_TEXT] = rtf.prepare(data)
        text = rtf.margins_once(_markdown(format, prepared))
        caveats[Caveat.PICTURES] = data.count(b"\\pict") - data.count(b"\\nonshppict")
    else:
        caveats[Caveat.BINARY_DOCUMENT] = 1
    text = symbols.without_private(marks.resolve(marks.unescape(plain(text))))
    return Reading(KINDS[format], text, places.by_heading(text), caveats)


def _markdown(format: anydoc.Format, data: bytes) -> str:
    with diagnosing():
        return anydoc.to_markdown_bytes(data, format)


@contextmanager
def diagnosing() -> Iterator[None]:
    """Turn anydoc's errors into `Unreadable`."""
    try:
        yield
    except anydoc.EncryptedError as error:
        raise Unreadable(Problem.ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except anydoc.ConvertError as error:
        raise Unreadable(Problem.CORRUPT) from error
