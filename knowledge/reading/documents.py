"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, as Markdown."""

import anydoc

from knowledge.reading.text import plain
from knowledge.reading.values import Kind, Problem, Reading, Unreadable

KINDS = {
    "epub": Kind.EPUB,
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], Kind.DOCUMENT),
    **dict.fromkeys(["ppt", "pptx", "odp"], Kind.SLIDES),
    **dict.fromkeys(["xlsx", "ods"], Kind.SPREADSHEET),
}


def read(format: anydoc.Format, data: bytes) -> Reading:
    try:
        return Reading(KINDS[format], plain(anydoc.to_markdown_bytes(data, format)))
    except anydoc.EncryptedError as error:
        raise Unreadable(Problem.ENCRYPTED) from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except anydoc.ConvertError as error:
        raise Unreadable(Problem.CORRUPT) from error
