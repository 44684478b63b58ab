"""Finds the charts and diagrams among a page's paths, which its text does not convey."""

from collections import defaultdict
from collections.abc import Iterator

from knowledge.reading.pdf.glyphs import Box, Glyphs
from knowledge.reading.pdf.shapes import Shape, Shapes, merged

# In points.
NEAR = 60  # between the parts of one drawing
ICON = 20  # the longest side of a bullet or a tick
LOGOS = ((200, 56), (72, 72))  # the largest widths and heights
MARGIN = 0.14  # of the page's height, where letterheads stand
MAX_ICONS = 100  # More of them are the dots of a chart.


def find(glyphs: Glyphs, shapes: Shapes, page: Box, fields: list[Box]) -> list[Box]:
    """Where each drawing stands. It has curves, slants or bars, and is larger than a logo.

    Signs that stand apart from any words, as ticks in a table do, count together as one.
    """
    if not shapes.areas:
        return []
    end = MARGIN * page.height
    body = page._replace(bottom=page.bottom + end, top=page.top - end)
    curved = [each.box for each in shapes.areas if not each.square and each.box.meets(page)]
    curved = [box for box in curved if not any(field.holds(*box.centre) for field in fields)]
    if sum(map(_is_icon, curved)) <= MAX_ICONS:
        curved = [box for box in curved if not _is_bullet(glyphs, box, shapes.rules)]
    groups = merged([*curved, *_bars(glyphs, shapes.areas)], NEAR)
    whole = merged((_with_adjoining(box, shapes) for box in groups if box.meets(body)), 0)
    drawings = [box for box in whole if not _is_logo(box)]
    narrow = [box for box in groups if box.width <= ICON or box.height <= ICON]
    signs = [
        box
        for box in filter(_is_icon, curved)
        if any(group.covers(box) for group in narrow) and not any(d.meets(box) for d in drawings)
    ]
    signs = [box for box in merged(signs, 3) if _is_icon(box)]
    if signs[1:] and any(box.meets(body) for box in signs):
        drawings += merged(signs, page.width + page.height)
    return drawings


def _bars(glyphs: Glyphs, shapes: list[Shape]) -> Iterator[Box]:
    """The box around each set of wordless bars: one base, one thickness and several lengths."""
    sets: dict[tuple[bool, int, int], dict[int, Box]] = defaultdict(dict)
    for box in (each.box for each in shapes if each.square and each.solid):
        sets[True, round(box.bottom), round(box.width)][round(box.height / 3)] = box
        sets[False, round(box.left), round(box.height)][round(box.width / 3)] = box
    for bars in (each.values() for each in sets.values() if len(each) > 1):
        bare = [box for box in bars if not any(map(str.isalpha, glyphs.within(box)))]
        if bare[1:]:
            yield from merged(bare, float("inf"))


def _with_adjoining(group: Box, shapes: Shapes) -> Box:
    """A group with the lines and boxes that it touches, as an arrow's head does."""
    reach = group.grown(2)
    others = [*shapes.rules, *(each.box for each in shapes.areas)]
    touched = [box for box in others if box.meets(reach) and not box.covers(group)]
    return merged([group, *touched], float("inf"))[0]


def _is_bullet(glyphs: Glyphs, box: Box, rules: list[Box]) -> bool:
    """Whether a shape is small, has words right beside it, and is not the head of an arrow."""
    if not _is_icon(box) or any(map(box.meets, rules)):
        return False
    return bool(glyphs.within(box._replace(left=box.left - 4, right=box.right + 14)))


def _is_icon(box: Box) -> bool:
    return max(box.width, box.height) <= ICON


def _is_logo(box: Box) -> bool:
    return any(box.width <= width and box.height <= height for width, height in LOGOS)
