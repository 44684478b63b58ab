"""Text goes to the model as it was written. Only a web page is converted."""

import html_to_markdown

from knowledge.reading import places
from knowledge.reading.values import Kind, Problem, Reading, Unreadable

HTML_OPTIONS = html_to_markdown.ConversionOptions(
    compact_tables=True,
    extract_metadata=False,
    inline_data_media="alt_text_only",
    sub_symbol="~",
    sup_symbol="^",
    # It would drop forms and sidebars, and some sites wrap the whole page in a form.
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)


def read(suffix: str, text: str) -> Reading:
    text = plain(text)
    # A page that shows nothing without its scripts is attached for its source.
    if suffix in {".html", ".htm", ".xhtml"} and (page := _markdown(text)):
        return Reading(Kind.HTML, page, places.by_heading(page, "section"))
    kind = Kind.CSV if suffix in {".csv", ".tsv"} else Kind.TEXT
    return Reading(kind, text, places.by_line(text))


def plain(text: str) -> str:
    """With one kind of line end, and no NUL, whose removal on storing would shift the places."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _markdown(html: str) -> str:
    result = html_to_markdown.convert(html, HTML_OPTIONS)
    if any(str(warning.kind) == "depth_limit_exceeded" for warning in result.warnings):
        raise Unreadable(Problem.TOO_COMPLEX)
    return plain(result.content or "").strip()
