"""A page's lines of text, in PDFium's order, mended where its guesses would change the meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import dist
from unicodedata import bidirectional, normalize

from knowledge.reading import marks, symbols
from knowledge.reading.pdf.glyphs import Box, Glyph, Glyphs

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
DIGIT = re.compile(r"\d")
WORD = re.compile(r"\S+")
WORD_WITH_DIGIT = re.compile(r"(?<!\S)[^\s\d]*+\d\S*")
REACH = 30  # points, from the last letter of a line to what may continue it
# In parts of the font's size.
SHIFT = 0.12  # above or below the baseline, for a superscript or subscript
SAME_LINE = 0.62
GAP = 0.13  # between two digits, for them to be in different cells
OVERLAP = 0.35
BREAK = "\u2028"  # within what PDFium took for one line


@dataclass(slots=True)
class Line:
    """Most lines are never changed, and stay a range and a string."""

    indexes: Sequence[int]  # of its characters on the page
    chars: str | list[str]  # what is written for each of them
    level: bool = True  # It ends at the height at which it starts.
    pitch: float = 0  # points from left to right, for each character
    barred: bool = False  # It is a row with bars between its cells.

    @property
    def text(self) -> str:
        return self.chars if isinstance(self.chars, str) else "".join(self.chars)

    @property
    def plain(self) -> str:
        """Its text with one character for each of its own, whatever marks they have been given."""
        return self.chars if isinstance(self.chars, str) else "".join(c[-1] for c in self.chars)

    def write(self, at: int, text: str) -> None:
        if isinstance(self.chars, str):
            self.chars = list(self.chars)
        self.chars[at] = text

    def extend(self, other: "Line", between: str) -> None:
        self.indexes = [*self.indexes, *other.indexes[: len(between)], *other.indexes]
        self.chars = [*self.chars, *between, *other.chars]


def read(glyphs: Glyphs, page: Box) -> list[Line]:
    lines = []
    for line in _joined(glyphs, page):
        text = line.text
        for private in () if text.isascii() else symbols.PRIVATE.finditer(text):
            font = glyphs.font(line.indexes[private.start()])
            line.write(private.start(), symbols.without_private(private[0], font))
        if not text.isascii() and RIGHT_TO_LEFT.search(text):
            line = _in_reading_order(glyphs, line)
        elif not line.level or DIGIT.search(text):
            _mark(glyphs, line, text)
        lines.append(line)
    return lines


def _joined(glyphs: Glyphs, page: Box) -> list[Line]:
    """The lines that are on the page, made whole where PDFium broke them at a superscript."""
    lines: list[Line] = []
    last_end = (0.0, 0.0)
    for span in glyphs.lines():
        start, end = (x, y), (end_x, end_y) = glyphs.origin(span[0]), glyphs.origin(span[-1])
        if not (page.holds(x, y) or page.holds(end_x, end_y)):
            continue
        line = Line(span, glyphs.text[span.start : span.stop], level=abs(y - end_y) < 0.5)
        line.pitch = (end_x - x) / (len(span) - 1 or 1)
        near = lines and dist(start, last_end) < REACH
        if near and (between := _between(glyphs, lines[-1].indexes[-1], span[0])) is not None:
            lines[-1].extend(line, between)
            lines[-1].level = False
        else:
            lines.append(line)
        last_end = end
    return lines


def _between(glyphs: Glyphs, left: int, right: int) -> str | None:
    """What stands between two characters, or None if the second does not continue the line."""
    before, after = glyphs.glyph(left), glyphs.glyph(right)
    size, gap = max(before.size, after.size), after.start - before.end
    if (
        abs(after.baseline - before.baseline) >= SAME_LINE * size
        or not -OVERLAP * size < gap < size
    ):
        return None
    return " " if gap > GAP * size or " " in glyphs.text[left:right] else ""


def _mark(glyphs: Glyphs, line: Line, text: str) -> None:
    """Mark superscripts, and part cells and lines that have run together.

    Only words with a digit are looked at, unless the line ends at another height than it starts.
    """
    for word in (WORD_WITH_DIGIT if line.level else WORD).finditer(text):
        start, end = word.span()
        # A mark that stands apart is measured against the word before it.
        before = len(text[:start].rstrip()) - 1
        at = [before] * (before >= 0) + list(range(start, end))
        if not _is_even([glyphs.box(line.indexes[n]) for n in at], apart=before >= 0):
            _mark_word(line, at, [glyphs.glyph(line.indexes[n]) for n in at], start)


def _is_even(boxes: list[Box], apart: bool) -> bool:
    """Whether characters follow one another on one line, as nearly all do."""
    slack = (boxes[0].top - boxes[0].bottom) / 20
    for before, box in pairwise(boxes):
        if abs(box.bottom - before.bottom) > slack or abs(box.top - before.top) > slack:
            return False
        if abs(box.left - before.right) > 2 * slack and not apart:
            return False
        apart = False
    return True


def _mark_word(line: Line, at: list[int], placed: list[Glyph], start: int) -> None:
    base = max(placed, key=lambda glyph: glyph.size)
    for n, before, glyph in zip(at, [placed[0], *placed], placed, strict=False):
        if n < start:
            continue
        rise = (glyph.baseline - base.baseline) / (base.size or 1)
        char = line.chars[n]
        if glyph.size < 0.9 * base.size and SHIFT / 2 < abs(rise) < SAME_LINE:
            if rise > SHIFT or (rise < 0 and n > start):
                line.write(n, marks.shifted(char, marks.RAISE if rise > 0 else marks.LOWER))
        elif n > start and abs(glyph.size - before.size) < 0.1 * base.size:
            gap = (glyph.start - before.end) / (base.size or 1)
            if abs(glyph.baseline - before.baseline) > OVERLAP * base.size:
                line.write(n, (" " if gap > -1 else BREAK) + char)
            elif char.isdigit() and line.chars[n - 1][-1].isdigit() and not -OVERLAP < gap < GAP:
                line.write(n, f" {char}")


def _in_reading_order(glyphs: Glyphs, line: Line) -> Line:
    """Order a line with Arabic or Hebrew by where its characters stand.

    The letters of a ligature stand in one place. PDFium gives those in the order of the word.
    """
    placed = [(glyphs.glyph(i), i, char) for i, char in zip(line.indexes, line.chars, strict=True)]
    clusters: list[tuple[Glyph, int, str]] = []
    for _, same in groupby(placed, lambda each: (round(each[0].start, 1), each[2].isspace())):
        (glyph, index, char), *rest = same
        clusters.append((glyph, index, normalize("NFKC", char + "".join(c for *_, c in rest))))
    visible = sorted((each for each in clusters if each[2].strip()), key=lambda each: each[0].start)
    units: list[tuple[int, str]] = []
    reached = visible[0][0].start
    for glyph, index, text in visible:
        if glyph.start - reached > GAP * glyph.size:
            units.append((index, " "))
        units.append((index, text))
        reached = max(reached, glyph.end)
    classes = "".join(_direction(text[0]) for _, text in units)
    if classes.count("L") > classes.count("R"):
        runs = re.finditer(r"R[^L]*R", classes)
    else:
        units, classes = units[::-1], classes[::-1]
        runs = re.finditer(r"(?:L|N[NS ]{0,200}+(?=L))[LNS ]*LN*|L|%?N(?:S?N)*", classes)
    for run in runs:
        units[slice(*run.span())] = units[slice(*run.span())][::-1]
    return Line([index for index, _ in units], [text for _, text in units])


def _direction(char: str) -> str:
    """R and L for letters, N for digits, S for what may stand within a number."""
    kinds = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "S", "ES": "S", "ET": "%"}
    return kinds.get(bidirectional(char), " " if char == " " else "?")
