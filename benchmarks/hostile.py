"""Times whatever reads text on long runs of awkward characters, to find what is worse than linear.

    python -m benchmarks.hostile [renderers] [lexers] [patterns]

It prints the slowest input of each, and ends with an error status if one is over its limit.
"""

import importlib
import pkgutil
import re
import signal
import sys
import time
from contextlib import suppress
from functools import partial

import regex

from benchmarks.scratch import scratch_site

LONGEST_SECONDS = 6
RUNS = [
    *" \n\t[](){}<>*_`~$#|\\\"'-=.,:/@&1a中",
    *(" \n", "\n\n", "a ", "a\n", "a.", "a,", "a:", "a-", "A ", "1.", "1,", ". ", "- ", "> ", "* "),
    *("[a", "[](", "![", "[a]", "a(", "**a ", "`a", "$a ", "$$", "$$\n", "\\(", "\\[ ", "\\[\n"),
    *("<a ", "/*", "|a", "|\n", "```\n", "```md\n", "http://", "a@", "\\frac{", "a^", "[a]: "),
    "max",
]


def seconds(work, text):
    """Return the processor time that `work` takes, cutting it short after `LONGEST_SECONDS`."""
    started = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_SECONDS)
    with suppress(KeyboardInterrupt):
        work(text)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - started


def slowest(work, shape, size):
    """Try each run at two small sizes, and time in full the two that look worst for that."""

    def timed(run, length):
        return seconds(work, shape(run * (length // len(run))))

    def forecast(run):
        small, larger = timed(run, size // 32), timed(run, size // 8)
        return larger * max(larger / (small + 1e-3), 4) ** 1.5

    return max((timed(run, size), run) for run in sorted(RUNS, key=forecast)[-2:])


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

    yield "Markdown", markdown.render, "{}x".format, 100_000, 5
    yield "A table's row", markdown.render, "|a|b|\n|-|-|\n|{}x".format, 100_000, 5
    yield "A growing reply", streamed, "{}x".format, 100_000, 5
    yield "TeX", formulas, str, 100_000, 5


def lexers():
    """The most code that is highlighted, in lines of the greatest length."""
    from chat.web.pages import highlighting

    def lines(text):
        """Cut to just under the limits on a line and on a gap."""
        pieces = re.findall(r"(?s).{1,190}" if text.isspace() else r"(?s).{1,390}", text)
        return "word " + ("word\n" if text.isspace() else "\n").join(pieces) + " }\n"

    def highlight(language, code):
        highlighting.Highlighter().html(code, language)

    for language in highlighting.LANGUAGES:
        highlight(language, "a\n")  # Compiles it.
        yield language, partial(highlight, language), lines, 28_000, 1


def patterns():
    """Each regular expression that a module keeps, searched for in 4,000 characters.

    One that is only ever matched at a known place, or on short text, may be slow here and harmless,
    so these have no limit.
    """
    for package in ("chat", "knowledge", "project"):
        for found in pkgutil.walk_packages([package], f"{package}."):
            if found.name.endswith(("__main__", ".asgi")):
                continue
            for name, value in vars(importlib.import_module(found.name)).items():
                if isinstance(value, re.Pattern | regex.Pattern) and isinstance(value.pattern, str):
                    yield f"{found.name}.{name}", value.findall, "{}\0".format, 4_000, None


def main():
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    over = False
    for group in sys.argv[1:] or ("renderers", "lexers", "patterns"):
        for name, work, shape, size, limit in globals()[group]():
            worst, which = slowest(work, shape, size)
            over |= bool(limit and worst > limit)
            print(f"{worst:6.2f} s  {name}  {which!r}", flush=True)
    sys.exit(over)


if __name__ == "__main__":
    with scratch_site(4_096):
        main()
