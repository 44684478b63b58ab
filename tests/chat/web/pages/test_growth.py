import itertools
import re

import pytest
from django.test.html import parse_html
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from chat.web.pages import deadlines, markdown
from chat.web.pages.growth import GrowingText

BLOCKS = [
    "# A heading",
    "Words with **weight**, `code` and [a link](https://example.com).",
    "1. one\n2. two\n\n3. three\n   - nested",
    "```python\nx = 1\n\n# not a heading\n```",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "> quoted\n> twice",
    "$$\nx\n=\n\ny\n$$",
    "---",
    "$$x = 1\n+ 2$$",
    "$$5 is a lot",
    "```php\n$$name = 1;\n```",
    "````md\n# Title\n\n````sh\nmake\n````\n\nMore\n````",
    "Linux מערכת הפעלה חופשית",
]


def blocks_of(html):
    return parse_html(f"<div>{html}</div>").children


def shown_after(parts):
    """The blocks on the page, as static/js/live.js would leave them."""
    text, page = GrowingText(), []
    for part in parts:
        text.add(part)
        frame = text.frame()
        page[frame.keep :] = blocks_of(frame.html)
    return page


def cut(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@given(st.lists(st.sampled_from(BLOCKS), max_size=5), st.integers(1, 40))
def test_however_a_reply_is_cut_it_ends_as_it_would_render_whole(blocks, size):
    text = "\n\n".join([*blocks, "The end."])
    assert shown_after(cut(text, size)) == blocks_of(markdown.render(text))


@pytest.mark.parametrize("block", BLOCKS[:2] + BLOCKS[3:5])
def test_half_written_markup_is_never_shown(block):
    text = GrowingText()
    for character in block:
        text.add(character)
        shown = strip_tags(text.frame().html).replace("# not", "").replace("#", "", block[0] == "`")
        assert not re.search(r"[*`|#]|\]\(", shown)


@pytest.mark.parametrize(
    ("opening", "line"), [("```python\n", "x{} = 1\n"), ("", "- x{}\n"), ("", "x{}\n\n")]
)
def test_a_long_reply_costs_no_more_per_line_than_a_short_one(opening, line):
    def lines(count):
        return [opening, *cut("".join(map(line.format, range(count))), 200)]

    def characters_sent(count):
        text, sent = GrowingText(), 0
        for part in lines(count):
            text.add(part)
            sent += len(text.frame().html)
        return sent

    assert characters_sent(2000) < 5 * characters_sent(500)
    shown = "".join(map(str, shown_after(lines(1000))))
    assert re.findall(r"x(\d+)", shown) == [str(number) for number in range(1000)]


@pytest.mark.parametrize("run", ["[", "\\[\n", "a\n", "- ", "!["])
def test_one_frame_takes_a_bounded_number_of_steps_however_long_its_text(monkeypatch, run):
    ticks = itertools.count()
    monkeypatch.setattr(deadlines.time, "thread_time", lambda: next(ticks) / 1_000)
    text = GrowingText()
    text.add(f"First {run * 50_000} last")
    shown = strip_tags(text.frame().html)
    assert "First" in shown
    assert "last" in shown
    assert next(ticks) < 5_000


def test_a_long_markdown_block_is_not_ended_by_its_inner_one():
    text = "```markdown\n```sh\n" + "make all\n" * 400 + "```\nInside\n```\n\nOutside."
    *code, last = shown_after(cut(text, 300))
    assert ({block.name for block in code}, str(last).split()) == (
        {"div"},
        ["<p>", "Outside.", "</p>"],
    )
