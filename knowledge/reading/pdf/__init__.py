"""PDFs, read by PDFium. A page that is a picture gets the text that OCR has found on it."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from knowledge.reading import marks
from knowledge.reading.pdf import annotations, boxes, drawings, grids, lines, placing
from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.pdf.shapes import Shapes
from knowledge.reading.text import plain
from knowledge.reading.values import Caveat, Caveats, Hints, Kind, Problem, Reading, Unreadable

BLANK = "(No text on this page.)"
UNREAD = "(This page is a scan or a picture, and its text could not be read.)"
MARGIN = 0.12  # of the page's height, where stamps and running heads stand
STAMP = 40  # characters outside the margins
LONGEST_STAMP = 500  # characters in all
SCAN_COVERS, BACKGROUND = 0.3, 0.85  # shares of the page


def read(data: bytes, hints: Hints) -> Reading:
    parts, blank, recognized, unread = [], [], [], []
    pictures = 0
    with opened(data) as document:
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                text, is_scan, beside = _page(page)
            pictures += beside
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
    caveats: Caveats = {
        Caveat.RECOGNIZED_PAGES: recognized,
        Caveat.UNREAD_PAGES: unread,
        Caveat.PICTURES: pictures,
    }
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


def _page(page: pypdfium2.PdfPage) -> tuple[str, bool, int]:
    """A page's own text, whether it is a scan, and how many pictures go unread beside it.

    A scan has drawings and no text, or a large picture and no more than a stamp.
    """
    glyphs, box = Glyphs(page), Box(*page.get_bbox())
    found = lines.read(glyphs, box)
    shapes = Shapes(page)
    sizes, area = shapes.images, box.width * box.height
    stamped = sum(map(math.prod, sizes)) > SCAN_COVERS * area and _is_only_stamp(glyphs, found, box)
    is_scan = stamped or bool(not found and raw.FPDFPage_CountObjects(page))
    # Behind a page full of text, a picture is its paper, or the scan that the text came from.
    largest = BACKGROUND * area if len(glyphs.text) >= LONGEST_STAMP else math.inf
    beside = (size for size in sizes if not is_scan and math.prod(size) < largest)
    pictures = sum(marks.is_picture(*size) for size in beside)
    notes = list(annotations.read(page))
    if not is_scan:
        notes += boxes.read(glyphs, shapes.areas, notes)
        fields = [each.box for each in notes if not each.comment]
        drawn = drawings.find(glyphs, shapes, box, fields)
        pictures += len(drawn)
        found = grids.read(glyphs, found, shapes.rules, [*fields, *drawn])
    texts = placing.place(glyphs, found, notes)
    text = "\n".join(each.replace("\r", " ").replace("\n", " ") for each in texts)
    # PDFium has two marks for a hyphen at the end of a line, and gives surrogates one by one.
    text = re.sub("[\x02\ufffe]\n?", "-", text.replace(lines.BREAK, "\n"))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub(" {2,}", " ", marks.resolve(plain(text))).strip(), is_scan, pictures


def _is_only_stamp(glyphs: Glyphs, found: list[lines.Line], box: Box) -> bool:
    side, end = MARGIN / 2 * (box.right - box.left), MARGIN * (box.top - box.bottom)
    body = Box(box.left + side, box.bottom + end, box.right - side, box.top - end)
    inner = (line for line in found if body.holds(*glyphs.origin(line.indexes[0])))
    return len(glyphs.text) < LONGEST_STAMP and sum(len(line.chars) for line in inner) <= STAMP


def _news(recognized: str, own: str) -> str:
    """The recognized lines that the page's own text lacks, since OCR sees that text too."""
    known = {"".join(line.split()) for line in own.splitlines()}
    return "\n".join(each for each in recognized.splitlines() if "".join(each.split()) not in known)
