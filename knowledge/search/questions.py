"""What a question asks for: words, a meaning, and any dates or pages that it names."""

import re
from dataclasses import dataclass
from datetime import date

from knowledge.search import periods
from knowledge.search.embedding import Embedder, Vector
from knowledge.search.periods import Period
from knowledge.search.words import substance, term, terms
from knowledge.words import fold

# Of a pasted document with a question before or after it, the two ends are read.
MOST_CHARACTERS = 2_000
MOST_EMBEDDED = 300

_PLACE = re.compile(
    r"(?:\b(?:pages?|pp?\.|paginas?|seiten?|slides?|diapositi(?:ve|va)s?)|第(?= ?\d+ ?页)) ?(\d+)"
)
_EARLIER_ANSWER = re.compile(
    r"\bdid you\b|\byou(?: had| have|['’]ve)? (?:\w+[^e]ed|said|gave|wrote|told|made|sent)\b"
    r"|\byour (?:\w+ )?(?:answer|reply|advice|suggestion|recommendation|explanation)"
    r"|\b(?:tu|vous) (?:m['’])?(?:as|avais|avez|aviez)\b|\b(?:as-tu|avez-vous)\b"
    r"|\bme \w+[ai]ste\b|\b(?:dijiste|recomendaste|sugeriste|escribiste)\b|\bha(?:tte)?st du\b"
    r"|你.{0,3}(?:说|建议|推荐|写|给)[的过了]"
)
_SAYING = (
    r"sa(?:y|id|ying)|t(?:ell|old|elling)|(?:mention|discuss|talk|ask|chatt?)(?:ed|ing)?"
    r"|agreed?|decided?|br(?:ing|ought) up"
)
_PAST = re.compile(
    r"\b(?:did|have|had|was|were) (?:i|we)\b"
    r"|\b(?:i|we|you)(?:['’]?ve|['’]d| have| had)? (?:said|told|mentioned|discussed|agreed|decided"
    r"|talked|brought up|settled on|picked|chose)\b"
    r"|\b(?:remind me|do you re(?:member|call)|earlier|previously|so far"
    r"|last time|i (?:forgot|forget|keep forgetting)|can['’]?t remember)\b|\bagain\W*$"
    r"|\b(?:rappelle[sz]?|souviens|ai-je|avais-je|avions|on avait|j['’]avais|(?:ai|a) (?:dit|parle"
    r"|raconte|decide))\b"
    r"|\b(?:recuerda(?:me|s)|acuerdas|dije|conte|comente|mencione|hablamos|quedamos|dijimos"
    r"|decidimos|habiamos)\b"
    r"|\b(?:erinner\w+|nochmal|gesagt|erzahlt|erwahnt|besprochen|gesprochen|vereinbart)\b"
    r"|之前|上次|还记得"
)
_GOING_BACK = re.compile(r"\b(?:go|going|come) back to\b")
_ASKING = (
    r"(?:wh(?:at|en|ere|o|ich|y)s?|how|qu(?:el(?:le)?s?|and|i|oi|['’]est)|combien|comment|pourquoi"
    r"|que|quien|cual(?:es)?|donde|cuan[dt][oa]s?|w(?:as|ann|er|ie|o|elche[mnrs]?|arum)"
    r"|remind|tell|describe|explain|show|give|list|find|look|check|compare|draft|write|use"
    r"|(?:dis|dites|donne|montre|explique|decris|ecris)[sz]?|(?:di|da|muestra|explica)me|escribe"
    r"|sag|zeig|gib|erklar|schreib)\b"
)
_ASKS = re.compile(
    rf"[?？¿]|(?:^|[.!,:;\n] ?|\b(?:and|so|but|btw|ok|hey|also|now|pls|please) ){_ASKING}"
)
_OPENS_ASKING = re.compile(rf"¿|{_ASKING}|(?:is|are|do|does|did|ha[sd]|have|can|[cw]ould|est-ce)\b")
_PERSONAL = re.compile(
    r"\b(?:i|my|our|we|je|j|mon|ma|mes|notre|nos|nous|mis?|nuestr[oa]s?|ich|mein\w*|wir|unser\w*)\b|我"
)
_ENGLISH = re.compile(r"\b(?:the|is|are|i|you|my|to|of|it|in|for|and|do|did|wh\w+|how)\b")
_WHOLE = re.compile(
    r"\b(?:summar(?:y|i[sz]e)|sum up|recap\w*|overview|timeline|chronolog\w+|everything (?:i|we)"
    r"|(?:what|which|the) order|resum[ei][nrz]?|resumeme|(?:quel|que) ord(?:re|en)"
    r"|zusammen(?:fass\w+)?|uberblick|reihenfolge)\b|总结"
)
_REMINDING = re.compile(rf"\b(?:{_SAYING}|remind|remember|recall|again|earlier|forg[eo]t)\b")
# Words that point at something, or that speak of the chat itself, and so name no subject.
_NO_SUBJECT = re.compile(
    rf"\b(?:{_SAYING}|happen(?:ed)?|today|remind|again|ones?|first|second|third|last|next|others?|more|else|same"
    r"|everything|all|whole|chat|conversations?|far|give|dit|parle|raconte|autres?|premi[ea]re?"
    r"|deuxieme|tout|dije|conte|hablamos|te|otr[oa]s?|primer[oa]|segund[oa]|todo|ich|wir|dir|habe"
    r"|haben|gesagt|erzahlt|gesprochen|alles)\b"
)


@dataclass(frozen=True, slots=True)
class Question:
    terms: tuple[int, ...]
    vector: Vector | None = None
    periods: tuple[Period, ...] = ()  # as in "on 3 May"
    days_ago: tuple[Period, ...] = ()  # as in "yesterday"
    places: tuple[int, ...] = ()
    asks: bool = False  # it is put as a question or a request
    only_asks: bool = False  # and tells nothing first
    personal: bool = False  # it asks about "my" or "our" something
    foreign: bool = False  # not in English, as far as one can tell
    about_past: bool = False  # as in "remind me" or "did I"
    only_goes_back: bool = False  # it is about the past only by "go back to"
    about_whole: bool = False  # as in "summarise" or "in what order"
    wants_answer: bool = False  # as in "what did you recommend?"
    has_subject: bool = True  # unlike "and the second one?" or "what did I say yesterday?"


def parse(text: str, embedder: Embedder | None, today: date) -> Question:
    text = ends(text, MOST_CHARACTERS)
    folded = fold(text).strip()
    subject = _NO_SUBJECT.sub(" ", _WHOLE.sub(" ", periods.without_dates(folded)))
    wants_answer = bool(_EARLIER_ANSWER.search(folded))
    reminds = wants_answer or bool(_PAST.search(folded))
    asks, about_past = bool(_ASKS.search(folded)), reminds or bool(_GOING_BACK.search(folded))
    return Question(
        terms=tuple(dict.fromkeys(terms(_REMINDING.sub(" ", folded) if about_past else text))),
        vector=embedder.embed(ends(text, MOST_EMBEDDED)) if embedder else None,
        periods=tuple(periods.absolute(folded, today)),
        days_ago=tuple(periods.relative(folded, today)),
        places=tuple(place_terms(text)),
        asks=asks,
        only_asks=asks and bool(_OPENS_ASKING.match(folded)),
        personal=asks and bool(_PERSONAL.search(folded)),
        foreign=not _ENGLISH.search(folded),
        about_past=about_past,
        only_goes_back=about_past and not reminds,
        about_whole=bool(_WHOLE.search(folded)),
        wants_answer=wants_answer,
        # One word in passing, as in "that was fun", is no subject.
        has_subject=substance(subject) >= (1 if asks or about_past else 2),
    )


def place_terms(text: str) -> list[int]:
    """A term for each numbered page or slide, which the same number in running text is not."""
    return [term(f"#{number}") for number in _PLACE.findall(fold(text))]


def ends(text: str, most: int) -> str:
    """`text`, or as much of its start and its end as makes `most` characters."""
    return text if len(text) <= most else f"{text[: most // 2]} {text[-most // 2 :]}"
