"""What a PDF page holds besides text: its images, and the paths that are drawn on it."""

from collections.abc import Iterable, Iterator
from ctypes import c_float, c_int, c_uint
from itertools import islice, pairwise
from math import hypot
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from knowledge.reading.pdf.glyphs import Box

# In points.
THIN = 3.5  # the thickness of a rule
CORNER = 16  # the radius of a rounded one
# A map has far more, and these are enough to tell that it is a drawing.
MAX_PATHS, MAX_POINTS = 5_000, 400
PALE = 240  # of 255, in each colour


class Shape(NamedTuple):
    box: Box
    square: bool  # Its sides are level and upright, though its corners may be rounded.
    solid: bool  # It is filled with a colour.
    points: int


class Shapes:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.images: list[tuple[float, float]] = []  # the width and height of each
        self.rules: list[Box] = []  # thin paths, and the sides of outlined rectangles
        self.areas: list[Shape] = []  # paths that are not thin
        self._floats = [c_float() for _ in range(4)]
        self._paths = 0
        count = raw.FPDFPage_CountObjects(page)
        self._add((raw.FPDFPage_GetObject(page.raw, n) for n in range(count)), None)

    def _add(self, handles: Iterable[Any], outer: PdfMatrix | None) -> None:
        """Take in the objects of a page, or of a group that `outer` places on the page."""
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                continue
            if kind == raw.FPDF_PAGEOBJ_PATH and self._paths < MAX_PATHS:
                self._paths += 1
                self._add_path(handle, outer)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                matrix = _matrix(handle, outer)
                self.images.append((hypot(matrix.a, matrix.b), hypot(matrix.c, matrix.d)))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = range(raw.FPDFFormObj_CountObjects(handle))
                parts = (raw.FPDFFormObj_GetObject(handle, n) for n in inner)
                self._add(parts, _matrix(handle, outer))

    def _add_path(self, handle: Any, outer: PdfMatrix | None) -> None:
        left, bottom, right, top = self._floats
        raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        box = Box(left.value, bottom.value, right.value, top.value)
        box = Box(*outer.on_rect(*box)) if outer else box
        if box.right - box.left <= THIN or box.top - box.bottom <= THIN:
            self.rules.append(box)
            return
        raw.FPDFPath_GetDrawMode(handle, filled := c_int(), outlined := c_int())
        solid = bool(filled.value) and not _is_pale(handle)
        points = raw.FPDFPath_CountSegments(handle)
        sides = _sides(islice(self._steps(handle, points, _matrix(handle, outer)), MAX_POINTS))
        if solid or outlined.value or not sides:
            self.areas.append(Shape(box, bool(sides), solid, points))
        if outlined.value:
            self.rules += sides

    def _steps(self, handle: Any, points: int, matrix: PdfMatrix) -> Iterator[tuple[Box, bool]]:
        """The box of each step from one point of a path to the next, and whether it is straight."""
        x, y, *_ = self._floats

        def point(n: int) -> tuple[float, float, int]:
            segment = raw.FPDFPath_GetPathSegment(handle, n)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            return *matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)

        for (x0, y0, _kind), (x1, y1, kind) in pairwise(map(point, range(points))):
            if kind != raw.FPDF_SEGMENT_MOVETO:
                box = Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
                yield box, kind == raw.FPDF_SEGMENT_LINETO


def merged(boxes: Iterable[Box], gap: float) -> list[Box]:
    """The box around each group of boxes that lie within `gap` of one another."""
    groups: list[Box] = []
    for box in boxes:
        reach = box.grown(gap)
        while near := [group for group in groups if group.meets(reach)]:
            groups = [group for group in groups if group not in near]
            lefts, bottoms, rights, tops = zip(box, *near, strict=True)
            box = Box(min(lefts), min(bottoms), max(rights), max(tops))
            reach = box.grown(gap)
        groups.append(box)
    return groups


def _sides(steps: Iterable[tuple[Box, bool]]) -> list[Box]:
    """The level and upright steps of a path, or none if it does more than round their corners."""
    sides, balance = [], 0.0
    for box, straight in steps:
        length = hypot(box.width, box.height)
        if straight and min(box.width, box.height) < 0.3:
            sides.append(box)
            balance += length
        elif length > CORNER:
            return []
        else:
            balance -= length
    return sides if balance > 0 else []


def _is_pale(handle: Any) -> bool:
    red, green, blue, alpha = (c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(handle, red, green, blue, alpha)
    return min(red.value, green.value, blue.value) >= PALE or not alpha.value


def _matrix(handle: Any, outer: PdfMatrix | None) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
    matrix = PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix
