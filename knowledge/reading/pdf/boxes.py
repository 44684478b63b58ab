"""Check boxes and radio buttons that are drawn on a page, as in a form that was printed."""

from collections import defaultdict
from collections.abc import Iterator

from knowledge.reading import marks
from knowledge.reading.pdf.annotations import Annotation
from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.pdf.shapes import Shape

SMALLEST, LARGEST = 6.5, 20  # points a side
LABEL = 250  # points, from a box to the words that it belongs to
TICKS = {"x", "X", "×", "✓", "✔", "✗", "✘"}
TICK_POINTS = 3
MAX_BOXES = 500


def read(glyphs: Glyphs, shapes: list[Shape], known: list[Annotation]) -> list[Annotation]:
    """Each box with its state, except those that are the frame of a `known` field.

    An outlined square is a box. A circle or a filled square may be a bullet or an icon, so it
    counts only if it holds a plain tick, or if some of its size are ticked and some are empty.
    """
    small = [each for each in shapes if max(each.box.width, each.box.height) <= LARGEST]
    small = small[:MAX_BOXES]
    alike: dict[tuple[bool, int], list[tuple[Box, bool, bool]]] = defaultdict(list)
    for frame in _frames(small):
        box = frame.box
        if any(each.box.holds(*box.centre) for each in known if not each.comment):
            continue
        words = glyphs.within(box.grown(-box.width / 4))
        inner = [each for each in small if _is_inside(each, frame)]
        ticked = bool(inner or words)
        if (words and words not in TICKS) or (frame.solid and not ticked):
            continue
        if glyphs.within(box._replace(left=box.left - LABEL, right=box.right + LABEL)):
            plain = not frame.solid or [each.points for each in inner] == [TICK_POINTS]
            alike[frame.square, round(box.width / 4)].append((box, ticked, frame.square and plain))
    return [
        Annotation(box, marks.box(ticked))
        for group in alike.values()
        for box, ticked, sure in group
        if sure or any(other != ticked for _, other, _ in group)
    ]


def _frames(small: list[Shape]) -> Iterator[Shape]:
    """The shapes of a box's size that stand alone, unlike the cells of a grid. Each comes once."""
    fitting = [
        each
        for each in small
        if each.box.width >= SMALLEST and abs(each.box.width - each.box.height) < 1.5
    ]
    for shape in fitting:
        met = [each for each in fitting if each.box.meets(shape.box)]
        layers = [each for each in met if not _is_inside(each, shape)]
        if layers[0] is shape and all(shape.box.grown(2).covers(each.box) for each in layers):
            yield shape


def _is_inside(mark: Shape, frame: Shape) -> bool:
    """Whether a shape is a mark in a frame, and not the frame's own fill or outline."""
    if not frame.box.holds(*mark.box.centre):
        return False
    return (frame.square and not mark.square) or not mark.box.grown(1.5).covers(frame.box)
