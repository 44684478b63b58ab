"""PDFs are read by PDFium: anydoc marks no page boundaries, and gives up at one scanned page."""

from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from knowledge.reading.text import plain
from knowledge.reading.values import Kind, Problem, Reading, Unreadable

NO_TEXT = "(No text on this page. It may be a scan or a picture.)"


def read(data: bytes) -> Reading:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            document.init_forms()
            pages = {index + 1: _text(document, index) for index in range(len(document))}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in {FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY}
        raise Unreadable(Problem.ENCRYPTED if locked else Problem.CORRUPT) from error
    if not any(pages.values()):
        raise Unreadable(Problem.SCANNED)
    parts = ((f"page {n}", f"[Page {n}]\n{text or NO_TEXT}\n\n") for n, text in pages.items())
    blank = tuple(number for number, text in pages.items() if not text)
    return replace(Reading.of_parts(Kind.PDF, parts), blank_pages=blank)


def _text(document: pypdfium2.PdfDocument, index: int) -> str:
    if document.formenv:  # What was typed into a form is page text only once it is flattened.
        with closing(document[index]) as page:
            page.flatten()
    with closing(document[index]) as page:
        text = page.get_textpage().get_text_bounded()
    # PDFium's mark for a hyphen at the end of a line.
    return plain(text).replace("\x02", "-").strip()
