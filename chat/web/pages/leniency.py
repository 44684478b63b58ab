"""A markdown-it plugin that reads Markdown as models mean it, where the specs say otherwise."""

import re
from collections.abc import Callable
from itertools import pairwise
from operator import add
from unicodedata import east_asian_width

import regex
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token

InlineRule = Callable[[StateInline, bool], bool]

# In all the tables of one text. Short rows are padded, so a few characters can make many cells.
MOST_CELLS = 20_000
DEEPEST = 16  # levels of blocks. A little deeper, the parser would drop the text.

LINE_BREAK = re.compile(r"<br ?/?>")
CELL_BORDER = re.compile(r"(?<!\\)\|")
# A border, or a span of code or TeX in which a pipe is no border.
BORDER_OR_SPAN = re.compile(
    r"\\\||`[^`]+`|\$[^\s$][^$]*+(?<!\s)\$|\\\(.{1,200}?\\\)|(?P<border>\|)"
)
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]+")
LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}+")


def plugin(parser: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference"]
    parser.block.ruler.at("table", _table, {"alt": interrupts})
    parser.block.ruler.at("fence", _fence, {"alt": [*interrupts, "blockquote", "list"]})
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.inline.ruler.at("emphasis", _beside_cjk(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _beside_cjk(strikethrough.tokenize))
    parser.inline.ruler.push("line_break", _line_break)
    parser.core.ruler.push("directions", _directions)


def line_of(state: StateBlock, number: int) -> str:
    """Return a line without its indent, or the marks of the blocks around it."""
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a table, and keep the text of rows that have more pipes than its header."""
    if not rules_block.table(state, start, end, True):
        return False
    columns = len(line_of(state, start + 1).strip("|").split("|"))
    rows: int = (MOST_CELLS - state.env.get("cells", 0)) // columns
    if silent or rows < 2:
        return rows >= 2
    first = len(state.tokens)
    rules_block.table(state, start, min(end, start + 1 + rows), False)
    cells = [token for token in state.tokens[first:] if token.type == "inline"]
    state.env["cells"] = state.env.get("cells", 0) + len(cells)
    for row, number in enumerate(range(start + 2, state.line), 1):
        line = line_of(state, number).removeprefix("|")
        line = line if line.endswith("\\|") else line.removesuffix("|")
        if len(CELL_BORDER.findall(line)) >= columns:
            texts = _split_row(line, columns)
            for cell, text in zip(cells[row * columns : (row + 1) * columns], texts, strict=True):
                cell.content = text.replace("\\|", "|").strip()
    return True


def _split_row(line: str, columns: int) -> list[str]:
    """Split at the pipes outside code and TeX. The last cell takes whatever is left over."""
    borders = [found.start() for found in BORDER_OR_SPAN.finditer(line) if found["border"]]
    edges = [-1, *borders[: columns - 1], len(line)]
    texts = [line[left + 1 : right] for left, right in pairwise(edges)]
    return texts + [""] * (columns - len(texts))


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a code block. In Markdown, a fence that names a language opens an inner block."""
    if not rules_block.fence(state, start, end, silent):
        return False
    if silent or (token := state.tokens[-1]).info.strip().lower() not in ("markdown", "md"):
        return True
    depth, number = 1, start + 1
    while depth and number < end:
        line = line_of(state, number)
        if line and state.sCount[number] < state.blkIndent:
            break
        rest = line.lstrip(token.markup[0])
        is_fence = line.startswith(token.markup) and "`" not in rest
        if is_fence and (depth > 1 or rest or not state.is_code_block(number)):
            depth += 1 if rest else -1
        number += 1
    token.content = state.getLines(start + 1, number - (not depth), state.sCount[start], True)
    token.map, state.line = [start, number], number
    token.meta["in_inner_block"] = depth > 1
    return True


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level >= DEEPEST and rules_block.paragraph(state, start, end, silent)


def _beside_cjk(rule: InlineRule) -> InlineRule:
    """Let marks open and close beside punctuation in scripts that put no spaces around it."""

    def lenient(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before = state.src[start - 1] if start else " "
        after = state.src[state.pos] if state.pos < state.posMax else " "
        if state.src[start] != "_" and {*map(east_asian_width, before + after)} & {"W", "F", "H"}:
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        return True

    return lenient


def _line_break(state: StateInline, silent: bool) -> bool:
    """Accept <br>, which models write in table cells, where Markdown cannot break a line."""
    if not (match := LINE_BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def _directions(state: StateCore) -> None:
    """Give each block that has right-to-left words the direction of most of its words.

    The browser would go by the first letter, and a sentence often starts with a Latin name.
    """
    if not RIGHT_TO_LEFT.search(state.src):
        return
    around: list[Token] = []
    for token in state.tokens:
        if token.nesting == 1:
            around.append(token)
        elif token.nesting == -1:
            block = around.pop()
            leftward, rightward = block.meta.get("words", (0, 0))
            if leftward and block.tag not in ("li", "thead", "tbody", "tr"):
                block.attrs["dir"] = "rtl" if leftward >= rightward else "ltr"
        elif token.children:
            text = " ".join(child.content for child in token.children if child.type == "text")
            words = len(RIGHT_TO_LEFT.findall(text)), len(LEFT_TO_RIGHT.findall(text))
            for block in around:
                block.meta["words"] = tuple(map(add, block.meta.get("words", (0, 0)), words))
