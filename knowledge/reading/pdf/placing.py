"""Puts values beside their labels. A PDF keeps them apart, and only their positions join them."""

import re
from bisect import bisect_left

from knowledge.reading.pdf import columns
from knowledge.reading.pdf.annotations import Annotation
from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.pdf.lines import Line

AMOUNT = re.compile(r"[^\w\n]*\d[\d\W]*")
LONGEST_LABEL = 45  # A longer line is prose, unless it ends like a label.
NEAR = 40  # points, from a label to the field below it


def place(glyphs: Glyphs, lines: list[Line], annotations: list[Annotation]) -> list[str]:
    """The page's lines, with each annotation in or after the line that it belongs to."""
    if not annotations and not _may_have_strays(glyphs, lines):
        columns.mark(glyphs, lines)
        return [line.text for line in lines]
    boxed = _with_amounts([(line, _box(glyphs, line)) for line in lines])
    # A cell that holds a field is not empty.
    fields = [each.box for each in annotations if not each.comment]
    columns.mark(glyphs, [line for line, box in boxed if not any(_level(box, f) for f in fields)])
    below: list[list[str]] = [[] for _ in boxed]
    loose = []
    for each in sorted(annotations, key=lambda each: (-round(each.box.top), each.box.left)):
        beside = [n for n, (_, box) in enumerate(boxed) if _level(box, each.box)]
        above = [n for n, (_, box) in enumerate(boxed) if _heads(box, each.box)]
        if beside:
            nearest = min(beside, key=lambda n: _distance(boxed[n][1], each.box))
            _insert(glyphs, boxed[nearest][0], each)
        elif above:
            nearest = min(above, key=lambda n: boxed[n][1].bottom)
            _put_under(glyphs, boxed[nearest][0], each, below[nearest])
        else:
            loose.append(f"{each.name}: {each.text}" if each.name else each.text)
    texts = ([line.text.strip(), *under] for (line, _), under in zip(boxed, below, strict=True))
    return [text for group in texts for text in group] + loose


def _may_have_strays(glyphs: Glyphs, lines: list[Line]) -> bool:
    """Whether a lone amount is drawn after a line below it, which a page number is not."""
    amounts = [n for n, line in enumerate(lines) if n and AMOUNT.fullmatch(line.text)]
    heights = (
        [glyphs.origin(line.indexes[0])[1] for line in lines[n - 1 : n + 1]] for n in amounts
    )
    return any(own > before - 3 for before, own in heights)


def _with_amounts(boxed: list[tuple[Line, Box]]) -> list[tuple[Line, Box]]:
    """Join lone amounts to the labels on their left, as in a form that was printed."""
    kept: list[tuple[Line, Box]] = []
    for line, box in boxed:
        level = range(len(kept)) if AMOUNT.fullmatch(line.text) else ()
        left = [n for n in level if _level(kept[n][1], box) and kept[n][1].right <= box.left]
        if left:
            nearest = max(left, key=lambda n: kept[n][1].right)
            label, own = kept[nearest]
            if len(label.chars) <= LONGEST_LABEL or label.text.endswith((":", "..", ". .", "_")):
                label.extend(line, " ")
                kept[nearest] = label, own._replace(right=box.right)
                continue
        kept.append((line, box))
    return kept


def _box(glyphs: Glyphs, line: Line) -> Box:
    first, last = glyphs.box(line.indexes[0]), glyphs.box(line.indexes[-1])
    return Box(min(first.left, last.left), first.bottom, max(first.right, last.right), first.top)


def _level(line: Box, other: Box) -> bool:
    """Whether a line is at the height of the other's first line."""
    middle = (line.bottom + line.top) / 2
    return max(other.bottom, other.top - 24) - 1 <= middle <= other.top + 1


def _heads(line: Box, other: Box) -> bool:
    return -NEAR / 4 < line.bottom - other.top < NEAR and _distance(line, other) <= 0


def _distance(line: Box, other: Box) -> float:
    return max(other.left - line.right, line.left - other.right, 0)


def _insert(glyphs: Glyphs, line: Line, annotation: Annotation) -> None:
    edge = annotation.box.left
    at = bisect_left(line.indexes, edge, key=lambda index: glyphs.box(index).left + 1)
    if annotation.comment and at < len(line.chars):  # It must not part the words that it is about.
        at = len(line.chars)
    while 0 < at < len(line.chars) and line.chars[at - 1].isalnum() and line.chars[at].isalnum():
        at += 1
    if at:
        line.write(at - 1, f"{line.chars[at - 1]} {annotation.text} ")
    else:
        line.write(0, re.sub(r"(?=.\Z)", lambda _: f"{annotation.text} ", line.chars[0]))


def _put_under(glyphs: Glyphs, line: Line, annotation: Annotation, under: list[str]) -> None:
    """Write a field below a row of labels, with the label that stands over it."""
    left, _, right, _ = annotation.box
    pairs = list(zip(line.indexes, line.chars, strict=True))
    over = [char for index, char in pairs if left - 6 <= glyphs.box(index).left <= right]
    label = "".join(over).strip(" :")
    shared = not annotation.comment and label and len(over) < len(pairs)
    under.append(f"{label}: {annotation.text}" if shared else annotation.text)
