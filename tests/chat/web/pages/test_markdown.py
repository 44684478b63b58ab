import itertools
import re
from html import unescape

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertInHTML

from chat.web.pages import deadlines, highlighting, leniency, maths
from chat.web.pages.markdown import render


def tags(html):
    return set(re.findall(r"<(\w+)", html))


def test_html_stays_text():
    html = render('<script>alert(1)</script> <b hx-post="/x">bold</b>')
    assert tags(html) == {"p"}
    assert "&lt;script&gt;alert(1)" in html


def test_an_image_is_only_a_link():
    html = render("![a chart](https://example.com/chart.png?secret)")
    assert tags(html) == {"p", "a"}
    assert "Image: a chart" in html


@pytest.mark.parametrize("address", ["javascript:x()", "data:image/png;base64,AA", "/admin/"])
def test_only_web_addresses_are_links(address):
    assert tags(render(f"[here]({address}) ![there]({address})")) == {"p"}


def test_a_bare_address_is_a_link_but_a_file_name_is_not():
    html = render("See https://example.com/a or setup.py")
    assert re.findall(r'href="(.*?)"', html) == ["https://example.com/a"]
    assert "noreferrer" in html


def test_code_is_highlighted_and_can_be_copied():
    html = render("```Python\nreturn '<b>'\n```")
    assertInHTML('<span class="t-k">return</span>', html)
    assert "data-copy" in html
    assert "b" not in tags(html)


@pytest.mark.parametrize(
    "code",
    [
        "no-such-language\nreturn 1",
        "python\nreturn " + "1" * 500,
        "<b>\nreturn 1",
        "c\nreturn 1" + "\n" * 300 + "}",
    ],
    ids=["unknown", "long line", "markup", "long gap"],
)
def test_code_that_cannot_be_highlighted_cheaply_is_plain(code):
    html = render(f"```{code}\n```")
    assert "<code>return 1" in html
    assert "b" not in tags(html)


def test_tables_are_aligned_without_a_style_attribute():
    html = render("| Sum |\n|--:|\n| 1<br>2 |")
    assertInHTML('<td align="right">1<br>2</td>', html)
    assert "style" not in html


@pytest.mark.parametrize(
    ("source", "display"),
    [
        ("so $x^2$.", "inline"),
        (r"so \(x^2\).", "inline"),
        ("so $$x^2$$", "block"),
        (r"\[ x^2 \]", "block"),
        (r"\[y=x^2\]", "block"),
        ("$$y = 1\n+ x^2$$", "block"),
        ("\\[y = 1\n- x^2\\].", "block"),
        ("the $x^2$th term", "inline"),
        ("Thus:\n$$\nx^2\n- y\n=\nz\n$$", "block"),
        ("1. Thus:\n   \\[\n   x^2\n   \\]", "block"),
    ],
)
def test_maths_becomes_mathml(source, display):
    html = render(source)
    assert f'<math display="{display}">' in html
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in html


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10",
        "5$ ou 10$",
        "$HOME/$USER",
        "$3 or `$x`",
        r"see \[1\]",
        "$$5\n\nor 6$$",
    ],
)
def test_prices_and_variables_are_not_maths(text):
    assert "math" not in tags(render(text))


def test_html_inside_maths_stays_text():
    assert tags(render(r"$\text{<button>x</button>}$")) == {"p", "math", "mrow", "mtext"}


@pytest.mark.parametrize("tex", ["x^", r"\def\a{\a\a}\a", "{" * 490])
def test_a_formula_that_cannot_be_converted_shows_its_source(tex):
    assert f"<code>{tex}</code>" in render(f"${tex}$")


def test_code_past_the_time_allowed_is_whole_but_plain(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(highlighting.time, "thread_time", lambda: next(ticks) / 10)
    html = render("```python\nimport a\nimport b\n```\n\n```python\nimport c\n```")
    assert html.count('">import</span>') == 1
    assert re.findall(r"import (\w)", strip_tags(html)) == ["a", "b", "c"]


def test_a_chemical_formula_has_its_subscripts():
    assert re.search(r"<msub><mi[^>]*>O</mi><mrow><mn>2</mn>", render(r"$\ce{CO2}$"))


@pytest.mark.parametrize(
    ("text", "bold"),
    [
        ("**提示：**先保存。然后按**「确定」**即可。", ["提示：", "「确定」"]),
        ("**保存（推奨）**を選ぶ。", ["保存（推奨）"]),
        ("**20%**를 더한다", ["20%"]),
    ],
)
def test_bold_works_beside_the_punctuation_of_cjk_text(text, bold):
    assert re.findall("<strong>(.*?)</strong>", render(text)) == bold


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| `x | y` | union |", ["x | y", "union"]),
        ("| $|z|$ | modulus |", ["|z|", "modulus"]),
        ("| $5 | $6 | a third |", ["$5", "$6 | a third"]),
        (r"| a \| b | c |", ["a | b", "c"]),
    ],
)
def test_a_row_with_more_pipes_than_columns_keeps_its_words(row, cells):
    html = render(f"| A | B |\n|---|---|\n{row}")
    assert [unescape(strip_tags(cell)) for cell in re.findall("<td>(.*?)</td>", html)] == cells


def test_tables_make_only_so_many_cells_and_the_other_rows_stay_text(monkeypatch):
    monkeypatch.setattr(leniency, "MOST_CELLS", 30)
    html = render(("|a|b|c|\n|-|-|-|\n" + "|row\n" * 20 + "\n") * 2)
    assert (len(re.findall("<t[dh]>", html)), html.count("row")) == (30, 40)


def test_each_block_has_the_direction_of_most_of_its_words():
    html = render("Linux מערכת הפעלה חופשית\n\n- פריט ראשון\n\nשלום means hello\n\nPlain")
    assert re.findall(r'<(p|ul)(?: dir="(\w+)")?>', html) == [
        ("p", "rtl"),
        ("ul", "rtl"),
        ("p", "ltr"),
        ("p", ""),
    ]


def test_a_markdown_block_may_hold_code_blocks():
    html = render("```md\n# Use\n```sh\nls\n```\nThe end\n```\nThat is all.")
    assert html.count("<pre") == 1
    assert html.endswith("</div><p>That is all.</p>\n")


OPENERS = ["", "> ", "- ", "1. ", "# ", "| ", "    ", "```", "[", "**", "`", "<", "> - " * 15]
CLOSERS = [" ", " | ", "\n", "\n\n", "\n|-|\n", "\n```\n", "]: https://example.com\n", "** ", "`"]


@given(st.lists(st.tuples(st.sampled_from(OPENERS), st.sampled_from(CLOSERS)), max_size=12))
def test_no_word_is_dropped(marks):
    text = "".join(f"{opener}w{n}x{closer}" for n, (opener, closer) in enumerate(marks))
    shown = re.findall(r"w(\d+)x", strip_tags(render(text)))
    assert shown == [str(n) for n in range(len(marks))]


@pytest.mark.parametrize("steps", [0, 3, 10, 40, 200])
def test_a_long_text_past_the_time_allowed_keeps_its_words_as_written(monkeypatch, steps):
    text = "".join(f"- **w{n}x** <b> [$w{n}y$\n> w{n}z\n\n" for n in range(20))
    ticks = itertools.chain([0] * (1 + steps), itertools.count(1))
    monkeypatch.setattr(deadlines.time, "thread_time", lambda: next(ticks))
    assert "**" not in render(text[:30])  # A short one has no limit.
    monkeypatch.setattr(deadlines, "SHORTEST", 0)
    html = render(text)
    assert re.findall(r"w\d+\w", strip_tags(html)) == re.findall(r"w\d+\w", text)
    assert "**w19x** &lt;b&gt;" in html


def test_formulas_past_the_time_allowed_show_their_source(monkeypatch):
    clock = [0]
    monkeypatch.setattr(deadlines.time, "thread_time", lambda: clock[0])
    monkeypatch.setattr(maths, "tostring", lambda *_, **__: clock.insert(0, 9) or "<math></math>")
    html = render("$a^2$ and $b^2$ " + "word " * 2_000)
    assert html.startswith("<p><math></math> and <code>b^2</code>")


def test_blocks_nested_without_end_are_still_drawn():
    assert strip_tags(render("```md\n" * 1_000)).count("```md") == 999
