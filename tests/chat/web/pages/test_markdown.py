import re

import pytest
from pytest_django.asserts import assertInHTML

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
    "code", ["no-such-language\nreturn 1", "python\nreturn " + "1" * 500, "<b>\nreturn 1"]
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
        ("Thus:\n$$\nx^2\n- y\n=\nz\n$$", "block"),
        ("1. Thus:\n   \\[\n   x^2\n   \\]", "block"),
    ],
)
def test_maths_becomes_mathml(source, display):
    html = render(source)
    assert f'<math display="{display}">' in html
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in html


@pytest.mark.parametrize(
    "text", ["$5 and $10", "$5-$10", "5$ ou 10$", "$HOME/$USER", "$3 or `$x`", r"see \[1\]"]
)
def test_prices_and_variables_are_not_maths(text):
    assert "math" not in tags(render(text))


def test_html_inside_maths_stays_text():
    assert tags(render(r"$\text{<button>x</button>}$")) == {"p", "math", "mrow", "mtext"}


@pytest.mark.parametrize("tex", ["x^", r"\def\a{\a\a}\a", "{" * 490])
def test_a_formula_that_cannot_be_converted_shows_its_source(tex):
    assert f"<code>{tex}</code>" in render(f"${tex}$")
