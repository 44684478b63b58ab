"""A model's Markdown as safe HTML. Raw HTML stays text, and an image becomes a link to it."""

import re
from collections.abc import Sequence
from typing import Any

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from chat.web.pages import deadlines, leniency, maths
from chat.web.pages.highlighting import Highlighter

WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Of processor time: to parse one text, and again to draw it; and to find only its blocks.
SECONDS, BLOCKS_SECONDS = 0.5, 0.1

cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"img"} | {"button"} | maths.TAGS,
    attributes={
        "a": {"href", "title"},
        "button": {"type", "class", "data-copy", "data-done"},
        "div": {"class", "tabindex"},
        "ol": {"start"},
        "*": {"dir"},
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
    tokens = parser.parse(text, deadlines.env_for(text, SECONDS))
    env = {**deadlines.env_for(text, SECONDS), "highlighter": Highlighter()}
    return mark_safe(cleaner.clean(parser.renderer.render(tokens, parser.options, env)))


def blocks(text: str) -> list[Token]:
    """Parse only the text's block structure, which is far quicker than the rest."""
    tokens: list[Token] = []
    parser.block.parse(text, parser, deadlines.env_for(text, BLOCKS_SECONDS), tokens)
    return tokens


class Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(WEB_ADDRESS.match(url))


class Links(LinkifyIt):  # type: ignore[misc]
    def pretest(self, text: str) -> bool:
        """Whether `text` may hold a link. The library's test also seeks bare hosts, and is slow."""
        return "://" in text or "@" in text


class Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        language = next(iter(tokens[idx].info.split()), "")
        return format_html(
            '<div class="code"><div class="code-bar"><span>{}</span>'
            '<button type="button" class="button quiet small" data-copy data-done="{}">{}</button>'
            '</div><pre tabindex="0"><code>{}</code></pre></div>',
            tokens[idx].info.strip(),
            _("Copied"),
            _("Copy"),
            env["highlighter"].html(tokens[idx].content, language.lower()),
        )

    code_block = fence

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        address = tokens[idx].attrs["src"]
        label = _("Image: %(name)s") % {"name": tokens[idx].content or address}
        return format_html('<a href="{}">{}</a>', address, label)

    def definition(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """Show a link's definition, which models write as a list of sources."""
        link = tokens[idx].meta
        return format_html('<p>[{label}]: <a href="{url}">{url}</a> {title}</p>', **link)

    def maths(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return maths.render(tokens[idx], converts=not deadlines.has_passed(env))

    def table_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        direction = self.renderAttrs(tokens[idx])
        return f'<div class="scrolls" tabindex="0"{direction}><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</table></div>"

    def td_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # The content security policy forbids the style attribute that markdown-it would write.
        if style := tokens[idx].attrs.pop("style", None):
            tokens[idx].attrs["align"] = str(style).removeprefix("text-align:")
        return self.renderToken(tokens, idx, options, env)

    th_open = td_open


parser = Parser(
    "gfm-like", {"html": False, "breaks": True, "inline_definitions": True}, renderer_cls=Renderer
)
parser.use(leniency.plugin).use(maths.plugin).use(deadlines.plugin)
# "setup.py" is no address.
parser.linkify = Links(options={"fuzzy_link": False, "fuzzy_email": False})
