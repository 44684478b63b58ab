"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, as Markdown."""

import re
from io import BytesIO
from xml.dom import minidom
from zipfile import ZipFile

import anydoc

from knowledge.reading import places
from knowledge.reading.text import plain
from knowledge.reading.values import Kind, Problem, Reading, Unreadable

KINDS = {
    "epub": Kind.EPUB,
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], Kind.DOCUMENT),
    **dict.fromkeys(["ppt", "pptx", "odp"], Kind.SLIDES),
    **dict.fromkeys(["xlsx", "ods"], Kind.SPREADSHEET),
}

WORD_BODY = "word/document.xml"
DELETED_MARK = re.compile(rb"<w:(del|moveFrom) [^<>]*/>")
# In these formats anydoc reads a tracked deletion as if it were still there. Word 97 marks one
# with the properties for its author and date: sprmCIbstRMarkDel and sprmCDttmRMarkDel.
TRACKED = {
    "doc": re.compile(rb"\x63\x48.\x00\x64\x68", re.DOTALL),
    "rtf": re.compile(rb"(?<!\\)\\deleted\b"),
}


def read(format: anydoc.Format, data: bytes) -> Reading:
    if format in TRACKED and TRACKED[format].search(data):
        raise Unreadable(Problem.TRACKED)
    try:
        text = anydoc.to_markdown_bytes(data, format)
        # Only a package that anydoc has found sound and within its limits is opened here.
        if format == "docx" and (renumbered := _without_deleted_clauses(data)):
            text = anydoc.to_markdown_bytes(renumbered, format)
    except anydoc.EncryptedError as error:
        raise Unreadable(Problem.ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except anydoc.ConvertError as error:
        raise Unreadable(Problem.CORRUPT) from error
    kind, text = KINDS[format], plain(text)
    headed = "sheet" if kind == Kind.SPREADSHEET else "section"
    return Reading(kind, text, places.by_heading(text, headed))


def _without_deleted_clauses(data: bytes) -> bytes | None:
    """anydoc drops a deleted clause's text but counts it, so later numbers would be one too high.

    Without its properties, a paragraph whose end is a tracked deletion has no number.
    """
    source = ZipFile(BytesIO(data))
    if WORD_BODY not in source.namelist() or not DELETED_MARK.search(xml := source.read(WORD_BODY)):
        return None
    body = minidom.parseString(xml)
    for paragraph in body.getElementsByTagName("w:p"):
        for properties in [node for node in paragraph.childNodes if node.nodeName == "w:pPr"]:
            if DELETED_MARK.search(properties.toxml("utf-8")):
                paragraph.removeChild(properties)
    buffer = BytesIO()
    with ZipFile(buffer, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, body.toxml("utf-8") if name == WORD_BODY else source.read(name))
    return buffer.getvalue()
