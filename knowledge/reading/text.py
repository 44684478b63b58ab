"""Text goes to the model as it was written. Only a web page is converted."""

from knowledge.reading import places
from knowledge.reading.values import Caveat, Caveats, Kind, Reading
from knowledge.tables import delimited


def read(suffix: str, text: str) -> Reading:
    text = plain(text)
    if suffix in {".csv", ".tsv"}:
        tables = delimited.tables(text)
        cited = ((0, "table"),) if tables else places.by_line(text)
        caveats: Caveats = {Caveat.NO_TABLE: not tables and "\n" in text.strip()}
        return Reading(Kind.CSV, text, cited, caveats, tables=tables)
    return Reading(Kind.TEXT, text, places.by_line(text))


def plain(text: str) -> str:
    """Give `text` one kind of line end, and no NUL, whose removal on storing would shift places."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
