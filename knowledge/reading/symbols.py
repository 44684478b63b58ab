"""The characters that symbol fonts draw.

Such a font shows µ for the code of "m". Files store that code as it is, or with U+F000 added.
"""

import re

PRIVATE = re.compile("[\uf020-\uf0ff]")
UNKNOWN = "\ufffd"

_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(
    enumerate(
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
        "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        0xA0,
    )
)
# Of the pictorial fonts, the ticks, boxes, bullets and arrows that documents use.
_WINGDINGS = {
    ord(code): shown
    for code, shown in zip(
        " (*JKLlmnopqruvx\x9f¡¤§¨Øßàáâçèïðóûüýþ",
        " ☎✉☺😐☹●○■☐☐☐☐◆❖☒•○◉▪☐➢←→↑↓←→⇦⇨⇔✗✓☒☑",
        strict=True,
    )
}
_WINGDINGS_2 = {ord(code): shown for code, shown in zip(" *OPQRST\x97£", " ☐✗✓☒☑☒☒•☐", strict=True)}
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdingsregular": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {0x20: " "},
    "webdings": {0x20: " ", ord("a"): "✓", ord("r"): "✗", ord("c"): "☐"},
}
# Where the font is not known. At these codes Symbol has only card suits and parts of brackets.
_EITHER = _SYMBOL | {code: _WINGDINGS[code] for code in b"\xa7\xa8\xfb\xfc\xfd\xfe"}


def in_font(text: str, font: str | None) -> str:
    """Return what `text` shows in `font`. Any ordinary font leaves it as it is."""
    if not (table := _table(font)):
        return text
    return re.sub("[ -\xff\uf020-\uf0ff]", lambda char: _look_up(table, char[0]), text)


def without_private(text: str, font: str | None = None) -> str:
    """Replace the private codes of symbol fonts, and leave all other characters."""
    table = _table(font) or _EITHER
    return PRIVATE.sub(lambda char: _look_up(table, char[0]), text)


def _table(font: str | None) -> dict[int, str] | None:
    # A PDF names a subset of a font like ABCDEF+Symbol.
    return _FONTS.get(re.sub(r"^.*\+|\W", "", font).lower()) if font else None


def _look_up(table: dict[int, str], char: str) -> str:
    return table.get(ord(char) & 0xFF, UNKNOWN)
