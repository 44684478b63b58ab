"""How the text shows what a page shows by position or shape, in the same way for every format."""

import re

# Unicode's noncharacters, which no text holds. They pass through a converter, until `resolve`.
# html-to-markdown removes the first two of the range, so these are the last three.
RAISE, LOWER, LEVEL = "\ufded", "\ufdee", "\ufdef"
ICON, RULE = 48, 8  # the longest side of one and the thickness of the other, in points or pixels

_ADJOINING = re.compile(
    f"([{RAISE}{LOWER}])[^{RAISE}{LOWER}{LEVEL}]*+(?:{LEVEL}\\1[^{RAISE}{LOWER}{LEVEL}]*+)+"
)
_SHIFTED = re.compile(f"([{RAISE}{LOWER}])([^{RAISE}{LOWER}{LEVEL}\n]*+){LEVEL}(?=(\\w?))")
_STRAY = re.compile(f"[{RAISE}{LOWER}{LEVEL}]")
_CLEAR_AS_IT_IS = re.compile(r"st|nd|rd|th|er|[èe]?re|[èe]?me|e|[®™°*†‡]+|\[.*")
_ONE_TERM = re.compile(r"[-−–+]?\w+")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PAGE_LABEL = re.compile(r"(?:\W|page|p[aá]gina|seite|of|de|di|sur|von)*+", re.IGNORECASE)
_ESCAPED_ASIDE = re.compile(r"\\(?=\[(?:Comment|Header|Footer|Table \d|Chart)\b)")


def shifted(text: str, shift: str) -> str:
    """Mark `text` with RAISE or LOWER, or leave it as it is if `shift` is empty."""
    return f"{shift}{text}{LEVEL}" if shift else text


def by_height(half_points: str) -> str:
    """RAISE for text that is lifted as high as a superscript, and nothing for a slight nudge."""
    return RAISE if half_points.isdecimal() and int(half_points) >= 5 else ""


def resolve(text: str) -> str:
    """Write superscripts as 10^6 and subscripts as H₂O or x_i."""
    if not any(mark in text for mark in (RAISE, LOWER, LEVEL)):
        return text
    text = _ADJOINING.sub(lambda run: run[0].replace(LEVEL + run[1], ""), text)
    return _STRAY.sub("", _SHIFTED.sub(_script, text))


def _script(match: re.Match[str]) -> str:
    shift, spaced, following = match.groups()
    text = spaced.strip()
    if not text or (shift == RAISE and _CLEAR_AS_IT_IS.fullmatch(text)):
        return spaced
    if shift == LOWER and text.isdecimal():
        return spaced.translate(_SUBSCRIPTS)
    ends = not following or spaced[-1].isspace()
    term = text if ends and _ONE_TERM.fullmatch(text) else f"({text})"
    return spaced.replace(text, f"{'^' if shift == RAISE else '_'}{term}")


def box(ticked: bool) -> str:
    return "☒" if ticked else "☐"


def aside(label: str, text: str) -> str:
    """Words that stand outside the running text, such as a footer. Empty if there are none."""
    words = " ".join(text.split())
    return f"[{label}: {words}]" if words else ""


def margin(label: str, text: str) -> str:
    """A sheet's header or footer. Empty if its words only frame a page number."""
    return "" if _PAGE_LABEL.fullmatch(text) else aside(label, text)


def is_picture(width: float, height: float) -> bool:
    """Whether an image is more than an icon or a rule, so that leaving it out is reported."""
    return max(width, height) > ICON and min(width, height) > RULE


def comment(text: str, author: str | None = None) -> str:
    return aside(f"Comment by {author}" if author else "Comment", text)


def unescape(markdown: str) -> str:
    """Remove the backslash that a Markdown writer puts before an aside."""
    return _ESCAPED_ASIDE.sub("", markdown)
