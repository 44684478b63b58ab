"""What a question asks for: words, a meaning, and any dates or pages that it names."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from knowledge.search.embedding import Embedder, Vector
from knowledge.search.words import substance, term, terms
from knowledge.words import fold

# Of a pasted document with a question before or after it, the two ends are read.
MOST_CHARACTERS = 2_000
MOST_EMBEDDED = 300
MOST_FOLLOW_UP_WORDS = 4

_MONTH_NAMES = """
    january janvier enero, february fevrier febrero, march mars marzo, april avril abril,
    may mai mayo, june juin junio, july juillet julio, august aout agosto,
    september septembre septiembre, october octobre octubre, november novembre noviembre,
    december decembre diciembre
"""
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split(","), 1)
    for name in names.split()
}
_DAY = r"(\d{1,2})(?:st|nd|rd|th|er)?"
_WRITTEN_DATE = re.compile(
    rf"\b(?:{_DAY} (?:of |de )?)?({'|'.join(_MONTHS)})\b(?: {_DAY}\b)?(?:,? ?(?:de )?(\d{{4}})\b)?"
)
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d{4})[-年](\d{1,2})(?!\d)(?:[-月](\d{1,2}))?")
_PLACE = re.compile(
    r"(?:\b(?:pages?|pp?\.|paginas?|slides?|diapositi(?:ve|va)s?)|第(?= ?\d+ ?页)) ?(\d+)"
)
_EARLIER_ANSWER = re.compile(
    r"\bdid you\b|\byou(?: had| have|['’]ve)? (?:\w+[^e]ed|said|gave|wrote|told|made|sent)\b"
    r"|\byour (?:\w+ )?(?:answer|reply|advice|suggestion|recommendation|explanation)"
    r"|\b(?:tu|vous) (?:m['’])?(?:as|avais|avez|aviez)\b|\b(?:as-tu|avez-vous)\b"
    r"|\bme \w+[ai]ste\b|\b(?:dijiste|recomendaste|sugeriste|escribiste)\b"
    r"|你.{0,3}(?:说|建议|推荐|写|给)[的过了]"
)


@dataclass(frozen=True, slots=True)
class Question:
    terms: tuple[int, ...]
    vector: Vector | None = None
    periods: tuple[tuple[int, int], ...] = ()  # first and last day, as ordinals
    places: tuple[int, ...] = ()
    wants_answer: bool = False  # as in "what did you recommend?"


def parse(text: str, embedder: Embedder | None, today: date) -> Question:
    text = _ends(text, MOST_CHARACTERS)
    return Question(
        terms=tuple(dict.fromkeys(terms(text))),
        vector=embedder.embed(_ends(text, MOST_EMBEDDED)) if embedder else None,
        periods=_periods(fold(text), today),
        places=tuple(place_terms(text)),
        wants_answer=bool(_EARLIER_ANSWER.search(fold(text))),
    )


def readings(
    text: str, before: str, embedder: Embedder | None, today: date
) -> list[tuple[Question, float]]:
    """The question by itself and, the less it says, the likelier as a follow-up to `before`."""
    found = [(parse(text, embedder, today), 1.0)]
    if before and (said := substance(text[:MOST_CHARACTERS])) <= MOST_FOLLOW_UP_WORDS:
        found.append((parse(f"{before}\n{text}", embedder, today), min(0.7, 8 ** (2 - said))))
    return found


def place_terms(text: str) -> list[int]:
    """A term for each numbered page or slide, which the same number in running text is not."""
    return [term(f"#{number}") for number in _PLACE.findall(fold(text))]


def _ends(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} {text[-most // 2 :]}"


def _periods(text: str, today: date) -> tuple[tuple[int, int], ...]:
    named = [(year, int(month), day) for year, month, day in _NUMERIC_DATE.findall(text)]
    for before, month, after, year in _WRITTEN_DATE.findall(text):
        if before or after or year or month not in ("may", "march", "mars"):  # Words as well.
            named.append((year, _MONTHS[month], before or after))
    periods = []
    for given_year, month, day in named:
        year = int(given_year or today.year - (month > today.month))
        with suppress(ValueError):  # Not every number beside a month is a day.
            first = date(year, month, int(day or 1)).toordinal()
            periods.append(
                (first, first if day else first + calendar.monthrange(year, month)[1] - 1)
            )
    return tuple(periods)
