"""What a sentence is about, in a form that can be compared with another's."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache

import regex

from chat.context.summaries import cues, numbers, sentences
from knowledge.words import FUNCTION_WORDS, UNSPACED, spelled, stem

# Beside the function words: those of further languages, and the words that notes are made with.
_EMPTY = """
    user users assistant ai chat conversation said says say told tells asked asks ask wants want
    wanted mentioned stated noted gave given discussed decided agreed confirmed suggested goal topic
    topics named called not no never always don doesn didn isn won dont now all any must need needs
    very really out up more get got like one let rule rules actually again anymore longer instead
    utilisateur utilisatrice usuario usuaria nutzer benutzer nutzerin utente пользователь
    veut souhaite quiere desea mochte quer vuole son sa ses leur notre nos jamais toujours plus
    nunca siempre esta este tiene ha der die das den dem ein eine einen und ist sind ich wir mein
    meine sein seine hat habe mit von zu im fur auf nicht immer os um uma em na da ao meu minha nao
    di che per della ho non mio mia это что как для его она мои моя 用 户 助 手 为
"""
_IGNORED = FUNCTION_WORDS | numbers.WORDS | frozenset(_EMPTY.split())
# Five letters of a stem serve every language well enough, where a stemmer would serve one.
STEM = 5
_HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_AMOUNT = re.compile(r"[$€£¥]?\d[\d.,:/-]*(?:%|[a-z]{1,4}\d{0,2}|[A-Z]{2,3}|K|-[a-z-]+)?")
_NAME = re.compile(r"[A-ZÀ-ÖØ-ÞА-Я](?:[^\W\d_A-Z]+|[A-Z]+s?)(?: \w+)*")
_CLAUSE = re.compile(r"[,;](?!\d)|[()，；、]|\s(?:and|but|while|et|mais|y|pero|und|aber|[-–—])\s")


class Gist:
    """A sentence's parts. Each is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text, self.plain = text, sentences.plain(text)
        self._cues: dict[int, bool] = {}

    @cached_property
    def words(self) -> list[str]:
        return spelled(self.plain)

    @cached_property
    def terms(self) -> frozenset[str]:
        """The stems of the words that carry meaning, numbers aside."""
        return frozenset(terms(self.words))

    @cached_property
    def details(self) -> list[str]:
        return sentences.details(self.text)

    @cached_property
    def numbers(self) -> frozenset[Decimal]:
        return numbers.stated(self.plain, self.words)

    @cached_property
    def names(self) -> list[str]:
        return [each for each in self.details if _NAME.fullmatch(each)]

    @cached_property
    def codes(self) -> list[str]:
        """Identifiers, addresses and file names: what has to be spelled exactly."""
        others = (each for each in self.details if each not in self.names)
        return [each for each in others if not _AMOUNT.fullmatch(each)]

    @cached_property
    def figures(self) -> frozenset[Decimal | str]:
        """Its numbers and codes."""
        return self.numbers | {code.casefold() for code in self.codes}

    @cached_property
    def asks(self) -> bool:
        return self.plain.rstrip(")*").endswith(("?", "؟"))

    @cached_property
    def is_rule(self) -> bool:
        return not self.asks and not self.text.endswith(("…", "…”")) and self.has(cues.RULE)

    @cached_property
    def revises(self) -> bool:
        return self.has(cues.REVISING)

    @cached_property
    def denied(self) -> frozenset[str]:
        """The first term after each denial: "eat" in "I don't eat meat"."""
        rests = (self.plain[match.end() :] for match in cues.DENYING.finditer(self.plain))
        clauses = (_CLAUSE.split(rest, 1)[0] for rest in rests)
        return frozenset(term for clause in clauses for term in terms(spelled(clause))[:1])

    @cached_property
    def clauses(self) -> list["Gist"]:
        parts = _CLAUSE.split(self.text)
        return [self] if len(parts) == 1 else [Gist(part.strip()) for part in parts if part.strip()]

    def has(self, cue: re.Pattern[str]) -> bool:
        if id(cue) not in self._cues:
            self._cues[id(cue)] = bool(cue.search(self.plain))
        return self._cues[id(cue)]

    def share_in(self, other: frozenset[str] | set[str]) -> float:
        """The part of its terms that `other` has."""
        return len(self.terms & other) / len(self.terms) if self.terms else 0


def terms(words: list[str]) -> list[str]:
    """In order. A Chinese character is a term, and in other unspaced scripts a pair of them is."""
    if "".join(words).isascii():
        return list(filter(None, map(_term, words)))
    found = []
    for at, word in enumerate(words):
        if len(word) > 1 or word.isascii():
            found += [term] if (term := _term(word)) else []
        elif _HAN.match(word):
            found += [] if word in _IGNORED else [word]
        elif _UNSPACED.match(word) and at and len(words[at - 1]) == 1:
            found.append(words[at - 1] + word)
    return found


@lru_cache(maxsize=20_000)
def _term(word: str) -> str:
    if word in _IGNORED or len(word) < 2 or word[0].isdigit():
        return ""
    return word if "_" in word or _has_digit(word) else stem(word)[:STEM]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


class Gists(dict[str, Gist]):
    """Gists by text, for one piece of work. None outlives it, since its words may be erased."""

    def __missing__(self, text: str) -> Gist:
        self[text] = Gist(text)
        return self[text]
