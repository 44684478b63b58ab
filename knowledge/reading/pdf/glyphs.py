"""The characters of a PDF page, and where they stand."""

import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from math import hypot
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def covers(self, other: "Box") -> bool:
        return self.holds(other.left, other.bottom) and self.holds(other.right, other.top)

    def meets(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.bottom <= other.top and other.bottom <= self.top

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2


class Glyph(NamedTuple):
    """Measured along and across its own line of text, however that is turned on the page."""

    start: float
    end: float
    baseline: float
    size: float


class Glyphs:
    """Each question about a character is a call into PDFium, so ask about few of them."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.page = page.get_textpage()
        self.handle = self.page.raw
        count = self.page.count_chars()
        self.text: str = self.page.get_text_range()
        if len(self.text) != count:  # PDFium left some out, or counts a surrogate pair as two.
            codes = (raw.FPDFText_GetUnicode(self.handle, index) for index in range(count))
            self.text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        self._x, self._y = c_double(), c_double()
        self._matrix, self._rect = raw.FS_MATRIX(), raw.FS_RECTF()

    def lines(self) -> Iterator[range]:
        """The lines as PDFium sees them, which may end at a superscript."""
        for line in re.finditer(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s])?", self.text):
            yield range(*line.span())

    def origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self._x, self._y)
        return self._x.value, self._y.value

    def box(self, index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(self.handle, index, rect := self._rect)
        return Box(rect.left, rect.bottom, rect.right, rect.top)

    def glyph(self, index: int) -> Glyph:
        raw.FPDFText_GetMatrix(self.handle, index, matrix := self._matrix)
        scale = hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        (x, y), box = self.origin(index), self.box(index)
        start = x * cos + y * sin
        end = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        size = raw.FPDFText_GetFontSize(self.handle, index) * hypot(matrix.c, matrix.d)
        return Glyph(start, end, y * cos - x * sin, abs(size))

    def within(self, box: Box) -> str:
        """The characters that reach into a box. This looks at every character of the page."""
        return str(self.page.get_text_bounded(*box)).strip()

    def font(self, index: int) -> str:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        return name.value.decode("latin-1")
