"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, as Markdown."""

import re

import anydoc

from knowledge.reading import numbering, places
from knowledge.reading.text import plain
from knowledge.reading.values import Kind, Problem, Reading, Unreadable

KINDS = {
    "epub": Kind.EPUB,
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], Kind.DOCUMENT),
    **dict.fromkeys(["ppt", "pptx", "odp"], Kind.SLIDES),
    "ods": Kind.SPREADSHEET,
    "xlsx": Kind.EXCEL,
}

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
        if renumbered := numbering.mended(format, data):
            text = anydoc.to_markdown_bytes(renumbered, format)
    except anydoc.EncryptedError as error:
        raise Unreadable(Problem.ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except anydoc.ConvertError as error:
        raise Unreadable(Problem.CORRUPT) from error
    kind, text = KINDS[format], plain(text)
    headed = "sheet" if kind in (Kind.SPREADSHEET, Kind.EXCEL) else "section"
    return Reading(kind, text, places.by_heading(text, headed))
