"""Text goes to the model as it was written. Only a web page is converted."""

import html_to_markdown

from knowledge.reading.values import Kind, Reading

HTML_OPTIONS = html_to_markdown.ConversionOptions(
    compact_tables=True,
    extract_metadata=False,
    inline_data_media="alt_text_only",
    # It would drop forms and sidebars, and some sites wrap the whole page in a form.
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)


def read(suffix: str, text: str) -> Reading:
    text = plain(text)
    if suffix in {".html", ".htm", ".xhtml"}:
        return Reading(Kind.HTML, plain(html_to_markdown.convert(text, HTML_OPTIONS).content or ""))
    return Reading(Kind.CSV if suffix in {".csv", ".tsv"} else Kind.TEXT, text)


def plain(text: str) -> str:
    """With one kind of line end, and no NUL, whose removal on storing would shift the places."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
