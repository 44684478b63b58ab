"""Times whatever reads text on long runs of awkward characters, to find what is worse than linear.

    python -m benchmarks.hostile [renderers] [lexers] [patterns]

It prints the slowest input of each, and ends with an error status if one is over its limit.
"""

import importlib
import pkgutil
import re
import sys
import time

import regex

from benchmarks.scratch import scratch_site

RUNS = [
    *" \n\t[](){}<>*_`~$#|\\\"'-=.,:/@&1a中",
    *(" \n", "\n\n", "a ", "a\n", "a.", "a,", "a:", "a-", "A ", "1.", "1,", ". ", "- ", "> ", "* "),
    *("[a", "[](", "![", "[a]", "a(", "**a ", "`a", "$a ", "$$", "$$\n", "\\(", "\\[ ", "\\[\n"),
    *("<a ", "/*", "|a", "|\n", "```\n", "```md\n", "http://", "a@", "\\frac{", "a^", "[a]: "),
]


def seconds(work, text):
    started = time.thread_time()
    work(text)
    return time.thread_time() - started


def texts(size, frames=("{}",)):
    for run in RUNS:
        for frame in frames:
            yield (frame, run), frame.format(run * (size // len(run)))


def renderers():
    """A reply of 100,000 characters, the most that is drawn: whole, and as one streamed frame."""
    from chat.web.pages import markdown
    from chat.web.pages.growth import GrowingText

    def streamed(text):
        growing = GrowingText()
        growing.add(text)
        growing.frame()

    def formulas(text):
        markdown.render("".join(f"$${text[at : at + 1990]}$$ " for at in range(0, len(text), 1990)))

    frames = ("{}x", "|a|b|\n|-|-|\n|{}x")
    yield "Markdown", markdown.render, texts(100_000, frames), 5
    yield "A growing reply", streamed, texts(100_000, frames[:1]), 5
    yield "TeX", formulas, texts(100_000), 5


def lexers():
    """The most code that is highlighted, in lines of the greatest length."""
    from chat.web.pages import highlighting

    def wrapped():
        for name, text in texts(highlighting.MOST_CHARACTERS * 9 // 10):
            lines = text if "\n" in text else "\n".join(re.findall(".{1,390}", text))
            yield name, f"word {lines} }}\n"
        yield ("gaps", ""), ("word" + "\n" * 190) * 140 + "}\n"

    for language in highlighting.LANGUAGES:
        highlighting.Highlighter().html("a\n", language)  # Compiles it.
        yield (
            language,
            lambda code, name=language: highlighting.Highlighter().html(code, name),
            wrapped(),
            1,
        )


def patterns():
    """Each regular expression that a module keeps, searched for in 20,000 characters.

    One that is only ever matched at a known place, or on short text, may be slow here and harmless,
    so these have no limit.
    """
    for package in ("chat", "knowledge", "project"):
        for found in pkgutil.walk_packages([package], f"{package}."):
            if found.name.endswith(("__main__", ".asgi")):
                continue
            for name, value in vars(importlib.import_module(found.name)).items():
                if isinstance(value, re.Pattern | regex.Pattern) and isinstance(value.pattern, str):
                    yield f"{found.name}.{name}", value.findall, texts(20_000, ("{}\0",)), None


def main():
    over = False
    for group in sys.argv[1:] or ("renderers", "lexers", "patterns"):
        for name, work, inputs, limit in globals()[group]():
            worst, which = max((seconds(work, text), which) for which, text in inputs)
            over |= bool(limit and worst > limit)
            print(f"{worst:6.2f} s  {name}  {which!r}", flush=True)
    sys.exit(over)


if __name__ == "__main__":
    with scratch_site(4_096):
        main()
