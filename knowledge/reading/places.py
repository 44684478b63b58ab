"""Where in a file a passage stands, so that it can be cited."""

import re
from itertools import accumulate

Places = tuple[tuple[int, str], ...]

LINES_TO_A_PLACE = 100
HEADING = re.compile(r"^#{1,6} (\S.*)", re.MULTILINE)


def by_heading(markdown: str) -> Places:
    found = HEADING.finditer(markdown)
    return tuple((match.start(), f"section {match[1].strip('*_ ')[:80]}") for match in found)


def by_line(text: str) -> Places:
    lines = text.removesuffix("\n").split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    return tuple(
        (starts[n], f"lines {n + 1}-{min(n + LINES_TO_A_PLACE, len(lines))}")
        for n in range(0, len(lines), LINES_TO_A_PLACE)
    )
