"""TeX in Markdown, between any of the four pairs of delimiters that models use, as MathML."""

import re
from html import unescape
from xml.etree.ElementTree import tostring

from django.utils.html import format_html
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

TAGS = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"),
    *("mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext"),
    *("mtr", "munder", "munderover"),
}
ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace"),
    *("scriptlevel", "stretchy", "width"),
}

# Every search for a closing delimiter is bounded, so that unclosed ones cost linear time.
INLINE = re.compile(
    r"""
      \$\$ (?P<display_dollars> [^$`]{1,2000} ) \$\$
    | \\\[ \s (?P<display_brackets> (?: (?!\\\[) . ){1,2000}? ) \\\]
    | \\\( (?P<brackets> (?: (?!\\\() . ){1,2000}? ) \\\)
    # Pandoc's rule, which leaves prices alone: no space inside either $, and no digit outside.
    | (?<![0-9]) \$ (?!\s) (?P<dollars> [^$`\n]{1,500} ) (?<![\s\\]) \$ (?![0-9A-Za-z{(])
    """,
    re.VERBOSE | re.DOTALL,
)
CLOSERS = {"$$": "$$", r"\[": r"\]"}
BLOCK_LINES = 60
# Macros can expand exponentially.
MACRO = re.compile(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)\b")


def plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})


def render(token: Token) -> str:
    """The formula, or its source where it cannot be converted."""
    html = _mathml(token.content, token.info) or format_html("<code>{}</code>", token.content)
    return f'<div class="scrolls" tabindex="0">{html}</div>' if token.block else html


def without_unclosed(text: str) -> str:
    """Leave off a formula on lines of its own that is still being written."""
    lines = text.split("\n")
    closer, opened = None, 0
    for number, line in enumerate(map(str.strip, lines)):
        if not closer:
            closer, opened = CLOSERS.get(line), number
        elif line.endswith(closer):
            closer = None
    if closer and len(lines) - opened < BLOCK_LINES:
        return "".join(f"{line}\n" for line in lines[:opened])
    return text


def _mathml(tex: str, display: str) -> str | None:
    from latex2mathml.converter import convert_to_element  # Its import reads a large table.

    if MACRO.search(tex):
        return None
    try:
        math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
        # The library's own serialiser would let HTML inside \text{} through.
        for element in math.iter():
            element.text = unescape(element.text or "")
        return tostring(math, encoding="unicode")
    except Exception:  # Its errors share no base class.
        return None


def _inline(state: StateInline, silent: bool) -> bool:
    if not (match := INLINE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        assert match.lastgroup
        token = state.push("maths", "math", 0)
        token.content = match[match.lastgroup]
        token.info = "block" if match.lastgroup.startswith("display") else "inline"
    state.pos = match.end()
    return True


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which might otherwise pass for a list or a heading."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()

    if not (closer := CLOSERS.get(line(start))):
        return False
    for last in range(start + 1, min(end, start + BLOCK_LINES)):
        if line(last).endswith(closer):
            break
    else:
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content = "\n".join(map(line, range(start + 1, last + 1))).removesuffix(closer)
        token.info = "block"
        token.map = [start, last + 1]
        state.line = last + 1
    return True
