"""Colours for code, at a bounded cost.

Pygments' lexers are regular expressions. Some take quadratic time or worse on odd input, and hold
the GIL while they do. `python -m benchmarks.hostile` times those that are used here.
"""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

import pygments
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Text

# Each stands for all the names of its lexer.
LANGUAGES = """
    bash batch c clojure cmake common-lisp console cpp csharp css dart diff docker elixir elm erlang
    fish fortran fsharp glsl go graphql groovy haskell html ini java javascript json jsx julia
    kotlin lua make markdown matlab mysql nasm nginx nim nix objective-c ocaml perl php
    powershell properties protobuf pycon python r rst ruby rust scala scheme scss solidity sql swift
    terraform tex toml tsql tsx typescript vb.net verilog vhdl vim xml yaml zig
""".split()  # noqa: SIM905
MOST_CHARACTERS = 30_000
LONGEST_LINE = 400
LONG_GAP = re.compile(r"(?<!\s)\s{200}")
SECONDS = 0.3  # of processor time, for all the code in one text

_formatter: "HtmlFormatter[str]" = HtmlFormatter(nowrap=True, classprefix="t-")


class Highlighter:
    """Highlights the code blocks of one text. What is past a limit is shown without colours."""

    def __init__(self) -> None:
        self.seconds_left = SECONDS

    def html(self, code: str, language: str) -> SafeString:
        if (
            language not in _names()
            or len(code) > MOST_CHARACTERS
            or any(len(line) > LONGEST_LINE for line in code.split("\n"))
            or LONG_GAP.search(code)
        ):
            return escape(code)
        return mark_safe(pygments.format(self._tokens(code, _lexer(language)), _formatter))

    def _tokens(self, code: str, lexer: Lexer) -> Iterator[tuple[Any, str]]:
        deadline, at = time.thread_time() + self.seconds_left, 0
        tokens = lexer.get_tokens_unprocessed(code)
        while self.seconds_left > 0 and (token := next(tokens, None)):
            _index, kind, text = token
            if not code.startswith(text, at):  # A few lexers drop characters.
                break
            yield kind, text
            at += len(text)
            self.seconds_left = deadline - time.thread_time()
        yield Text, code[at:]


@cache
def _lexer(language: str) -> Lexer:
    # Or a block inside Markdown or reST could name any lexer, and nest without end.
    return get_lexer_by_name(language, handlecodeblocks=False)


@cache
def _names() -> frozenset[str]:
    lexers = (aliases for _name, aliases, *_rest in get_all_lexers(plugins=False))
    return frozenset(alias for each in lexers if set(each) & set(LANGUAGES) for alias in each)
