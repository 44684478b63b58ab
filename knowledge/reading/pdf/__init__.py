"""PDFs, read by PDFium. A page that is a picture gets the text that OCR has found on it."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from knowledge.reading import marks
from knowledge.reading.pdf import annotations, lines, placing
from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.text import plain
from knowledge.reading.values import Caveat, Hints, Kind, Problem, Reading, Unreadable

BLANK = "(No text on this page.)"
UNREAD = "(This page is a scan or a picture, and its text could not be read.)"
MARGIN = 0.12  # of the page's height, where stamps and running heads stand
STAMP = 40  # characters outside the margins
LITTLE_TEXT = 500
SCAN_COVERS = 0.3  # of the page


def read(data: bytes, hints: Hints) -> Reading:
    parts, blank, recognized, unread = [], [], [], []
    with opened(data) as document:
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                text, is_scan = _page(page)
            heading = f"[Page {number}]"
            if is_scan and (found := _news(hints.recognized.get(str(number), ""), text)):
                recognized.append(number)
                heading, text = f"[Page {number}, read by OCR]", f"{found}\n{text}".strip()
            elif is_scan:
                unread.append(number)
                text = f"{UNREAD}\n{text}".strip()
            elif not text:
                blank.append(number)
            parts.append((f"page {number}", f"{heading}\n{text or BLANK}\n\n"))
    if len(blank) == len(parts):
        raise Unreadable(Problem.EMPTY)
    caveats = {Caveat.RECOGNIZED_PAGES.value: recognized, Caveat.UNREAD_PAGES.value: unread}
    return replace(Reading.of_parts(Kind.PDF, parts), blank_pages=tuple(blank), caveats=caveats)


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            document.init_forms()
            yield document
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}
        raise Unreadable(Problem.ENCRYPTED if locked else Problem.CORRUPT) from error


def _page(page: pypdfium2.PdfPage) -> tuple[str, bool]:
    """A page's own text, and whether it is a scan."""
    glyphs, box = Glyphs(page), Box(*page.get_bbox())
    found = lines.read(glyphs, box)
    is_scan = len(glyphs.text) < LITTLE_TEXT and _is_scan(page, glyphs, found, box)
    texts = placing.place(glyphs, found, list(annotations.read(page)))
    text = "\n".join(each.replace("\r", " ").replace("\n", " ") for each in texts)
    # PDFium has two marks for a hyphen at the end of a line, and gives surrogates one by one.
    text = re.sub("[\x02\ufffe]\n?", "-", text.replace(lines.BREAK, "\n"))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(" {2,}", " ", marks.resolve(plain(text))).strip(), is_scan


def _is_scan(page: pypdfium2.PdfPage, glyphs: Glyphs, found: list[lines.Line], box: Box) -> bool:
    """Whether a page has drawings and no text, or a large picture and no more than a stamp."""
    if not found:
        return bool(raw.FPDFPage_CountObjects(page))
    margin = MARGIN * (box.top - box.bottom)
    inner = (
        n for n in found if box.bottom + margin < glyphs.origin(n.indexes[0])[1] < box.top - margin
    )
    if sum(len(line.chars) for line in inner) > STAMP:
        return False
    area = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        matrix, holder = image.get_matrix(), image.container
        while holder is not None:
            matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
        area += abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return area > SCAN_COVERS * (box.right - box.left) * (box.top - box.bottom)


def _news(recognized: str, own: str) -> str:
    """The recognized lines that the page's own text lacks, since OCR sees that text too."""
    known = {"".join(line.split()) for line in own.splitlines()}
    return "\n".join(each for each in recognized.splitlines() if "".join(each.split()) not in known)
