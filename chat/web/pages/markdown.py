"""A model's Markdown as safe HTML. Raw HTML stays text, and an image becomes a link to it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_all_lexers, get_lexer_by_name

from chat.web.pages import maths

# Some lexers take quadratic time, so code past these sizes is shown without colours.
HIGHLIGHTED_CHARACTERS = 30_000
HIGHLIGHTED_LINE = 400

LINE_BREAK = re.compile(r"<br ?/?>")
WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)

cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"} | {"button"} | maths.TAGS,
    attributes={
        "a": {"href", "title"},
        "button": {"type", "class", "data-copy", "data-done"},
        "div": {"class", "tabindex"},
        "ol": {"start"},
        "pre": {"tabindex"},
        "span": {"class"},
        "td": {"align"},
        "th": {"align"},
        **dict.fromkeys(maths.TAGS, maths.ATTRIBUTES),
    },
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https", "mailto"},
)


def render(text: str) -> SafeString:
    return mark_safe(cleaner.clean(parser.render(text)))


def blocks(text: str) -> list[Token]:
    """The tokens of the text's block structure, which is far quicker to find than the rest."""
    tokens: list[Token] = []
    parser.block.parse(text, parser, {}, tokens)
    return tokens


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(WEB_ADDRESS.match(url))


class Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        language = next(iter(tokens[idx].info.split()), "")
        return format_html(
            '<div class="code"><div class="code-bar"><span>{}</span>'
            '<button type="button" class="button quiet small" data-copy data-done="{}">{}</button>'
            '</div><pre tabindex="0"><code>{}</code></pre></div>',
            language,
            _("Copied"),
            _("Copy"),
            _highlighted(tokens[idx].content, language.lower()),
        )

    code_block = fence

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        address = tokens[idx].attrs["src"]
        label = _("Image: %(name)s") % {"name": tokens[idx].content or address}
        return format_html('<a href="{}">{}</a>', address, label)

    def maths(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return maths.render(tokens[idx])

    def table_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return '<div class="scrolls" tabindex="0"><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</table></div>"

    def td_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # The content security policy forbids the style attribute that markdown-it would write.
        if style := tokens[idx].attrs.pop("style", None):
            tokens[idx].attrs["align"] = str(style).removeprefix("text-align:")
        return self.renderToken(tokens, idx, options, env)

    th_open = td_open


def _line_break(state: StateInline, silent: bool) -> bool:
    """Models write <br> in table cells, where Markdown has no other way to break a line."""
    if not (match := LINE_BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def _highlighted(code: str, language: str) -> SafeString:
    if (
        language not in _languages()
        or len(code) > HIGHLIGHTED_CHARACTERS
        or any(len(line) > HIGHLIGHTED_LINE for line in code.split("\n"))
    ):
        return escape(code)
    return mark_safe(highlight(code, get_lexer_by_name(language, stripnl=False), formatter))


@cache
def _languages() -> frozenset[str]:
    """Asking Pygments for an unknown name would search every installed package for plugins."""
    return frozenset(alias for lexer in get_all_lexers(plugins=False) for alias in lexer[1])


formatter: "HtmlFormatter[str]" = HtmlFormatter(nowrap=True, classprefix="t-")

parser = Parser("gfm-like", {"html": False, "breaks": True}, renderer_cls=Renderer)
parser.inline.ruler.push("line_break", _line_break)
parser.use(maths.plugin)
assert parser.linkify is not None
parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # "setup.py" is no address
