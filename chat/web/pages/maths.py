"""TeX in Markdown, between any of the four pairs of delimiters that models use, as MathML."""

import re
from html import unescape
from xml.etree.ElementTree import tostring

from django.utils.html import format_html
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from chat.web.pages.leniency import line_of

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
    # Without a space or an operator inside, as in \[1\], these are escaped brackets.
    | \\\[ (?= \s | [^\\\[\]=^_+<>]{0,200}+ (?: [=^_+<>] | \\[A-Za-z] ) )
      (?P<display_brackets> (?: (?!\\\[) . ){1,2000}? ) \\\]
    | \\\( (?P<brackets> (?: (?!\\\() . ){1,2000}? ) \\\)
    # Pandoc's rule, which leaves prices alone: no space inside either $, and no digit outside.
    | (?<![0-9]) \$ (?!\s) (?P<dollars> [^$`\n]{1,500} ) (?<![\s\\]) \$
      (?: (?![0-9A-Za-z{(]) | (?= (?: th|st|nd|rd|s ) \b ) )
    """,
    re.VERBOSE | re.DOTALL,
)
CLOSERS = {"$$": "$$", r"\[": r"\]"}
BLOCK_LINES = 60
LONGEST = 10_000  # characters
# Macros can expand exponentially.
MACRO = re.compile(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)\b")
CHEMISTRY = re.compile(r"\\ce\{((?:[^{}]|\{[^{}]*\})*+)\}")


def plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "maths", _inline)
    parser.block.ruler.before("fence", "maths", _block, {"alt": ["paragraph"]})


def render(token: Token, *, converts: bool) -> str:
    """Render a formula as MathML, or as its source if it is not to be converted or cannot be."""
    mathml = _mathml(token.content, token.info) if converts else None
    html = mathml or format_html("<code>{}</code>", token.content)
    return f'<div class="scrolls" tabindex="0">{html}</div>' if token.block else html


def without_unclosed(text: str) -> str:
    """Leave off a formula on lines of its own that is still being written."""
    lines = text.split("\n")
    closer, opened = None, 0
    for number, line in enumerate(map(str.strip, lines)):
        if not closer:
            closer, opened = _closer_of(line), number
        elif closer in line or (number < len(lines) - 1 and _gives_up(lines[opened], line)):
            closer = None
    if closer and len(lines) - opened < BLOCK_LINES:
        return "".join(f"{line}\n" for line in lines[:opened])
    return text


def _closer_of(line: str) -> str | None:
    """Return the delimiter that is still to come, if `line` opens a formula and leaves it open."""
    closer = CLOSERS.get(line[:2])
    return closer if closer and closer not in line[2:] else None


def _gives_up(opening: str, line: str) -> bool:
    """Whether `line` is a blank one that shows `opening` to be prose, such as "$$5 is a lot"."""
    return not line and opening.strip() not in CLOSERS


def _chemistry(formula: re.Match[str]) -> str:
    """Rewrite mhchem's commonest notation, counts and arrows, which the converter lacks."""
    tex = re.sub(r"(?<=[A-Za-z)\]])(\d+)", r"_{\1}", formula[1])
    tex = tex.replace("<=>", r"\rightleftharpoons ").replace("->", r"\rightarrow ")
    return rf"\mathrm{{{tex}}}"


def _mathml(tex: str, display: str) -> str | None:
    from latex2mathml.converter import convert_to_element  # Its import reads a large table.

    if len(tex) > LONGEST or MACRO.search(tex):
        return None
    try:
        tex = CHEMISTRY.sub(_chemistry, tex).replace("{aligned}", "{align*}")
        math = convert_to_element(tex, display=display)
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
    """Parse a formula on lines of its own, which might otherwise pass for a list or a heading."""
    lines = [line_of(state, start)]
    if not (closer := _closer_of(lines[0])):
        return False
    for last in range(start + 1, min(end, start + BLOCK_LINES)):
        lines.append(line_of(state, last))
        if closer in lines[-1] or _gives_up(lines[0], lines[-1]):
            break
    tex, closed, after = "\n".join(lines)[2:].partition(closer)
    if not closed or after.strip(".,;"):
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content = tex + after
        token.info = "block"
        token.map = [start, last + 1]
        state.line = last + 1
    return True
