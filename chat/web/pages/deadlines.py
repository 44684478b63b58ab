"""A markdown-it plugin that bounds the processor time of a long text. The rest stays as written.

Parsing is linear, but a long run of brackets or markers costs ten times as much as prose.
"""

import math
import time

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.utils import EnvType

# A shorter text is never costly, and a pause to collect garbage must not spoil it.
SHORTEST = 10_000  # characters


def plugin(parser: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "deadline", _block, {"alt": interrupts})
    parser.inline.ruler.before("text", "deadline", _inline)


def env_for(text: str, seconds: float) -> EnvType:
    """Return a parser's environment that gives `text` so many seconds from now."""
    return {"deadline": time.thread_time() + seconds if len(text) >= SHORTEST else math.inf}


def has_passed(env: EnvType) -> bool:
    deadline: float = env["deadline"]
    return deadline < math.inf and deadline <= time.thread_time()


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not has_passed(state.env):
        return False
    if not silent:
        token = state.push("code_block", "code", 0)
        token.content = state.getLines(start, end, state.blkIndent, True)
        token.map, state.line = [start, end], end
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    if not has_passed(state.env) or state.src[state.pos] == "\n":
        return False
    line_end = state.src.find("\n", state.pos, state.posMax)
    end = state.posMax if line_end < 0 else line_end
    if not silent:  # Unlike plain text, this kind is not searched for links.
        state.push("text_special", "", 0).content = state.src[state.pos : end]
    state.pos = end
    return True
