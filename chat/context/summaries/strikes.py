"""Recognises a struck line, in its own words or in others."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from chat.context.summaries import sentences
from chat.context.summaries.gists import Gist
from chat.context.summaries.statements import Speaker, Statement, Utterance


@dataclass(frozen=True)
class Struck:
    """A line from depths `first` to `last`, and the sentences there that it rested on.

    What the user says from depth `until` on was said after the strike, and stands.
    """

    text: str
    first: int
    last: int
    until: int
    said: str = ""

    @cached_property
    def gist(self) -> Gist:
        return Gist(self.text)

    def hits(self, gist: Gist, first: int, last: int, speaker: Speaker | None) -> bool:
        """Whether words from these depths say what the struck line said."""
        if first >= self.until and speaker is Speaker.USER:
            return False
        struck, same_source = self.gist, first <= self.last and last >= self.first
        bare = gist.text.strip("“”")
        if bare == self.text.strip("“”") or (same_source and bare in self.said.splitlines()):
            return True
        shared = len(struck.terms & gist.terms)
        part = shared / max(min(len(struck.terms), len(gist.terms)), 1)
        if struck.figures and gist.figures:
            if same_source:
                return bool(struck.figures & gist.figures) and (shared > 0 or _alone(struck, gist))
            return struck.figures <= gist.figures and part >= 0.5
        if _other_names(struck, gist):
            return False
        if same_source:
            return part > 0.5
        return not struck.figures and shared > 1 and struck.share_in(gist.terms) >= 0.75


def of(line: Statement, sources: Iterable[Utterance], until: int) -> Struck:
    """A strike of `line`, given the messages at its two ends."""
    gist = Gist(line.text)
    said = []
    for source in () if line.quoted else sources:
        found = [Gist(each) for each in sentences.split(source.text)]
        score = {g.text: len(g.terms & gist.terms) + len(g.figures & gist.figures) for g in found}
        said += [text for text in score if score[text] == max(score.values()) > 0][:2]
    return Struck(line.text, line.first, line.last, until, "\n".join(said))


def spare(lines: Iterable[Statement], strikes: Collection[Struck]) -> list[Statement]:
    """The lines that no strike hits."""
    return [line for line in lines if not _hit(line.text, line, strikes)]


def withhold(source: Utterance, strikes: Collection[Struck]) -> Utterance:
    """`source` without what was struck, so that no model can write it again in any words."""
    text = source.text
    for sentence in sentences.split(text) if strikes else ():
        if _hit(sentence, source, strikes):
            text = text.replace(sentence.removesuffix("…"), "")
    return source if text == source.text else replace(source, text=text.strip())


def borne_by(text: str, remaining: str) -> str:
    """The words of `text` that `remaining` has too. The rest came from an erased message."""
    known = set(Gist(remaining).words)
    lines = (line.split() for line in text.splitlines())
    kept = (" ".join(w for w in line if known.issuperset(Gist(w).words)) for line in lines)
    return "\n".join(line for line in kept if Gist(line).words)


def _hit(text: str, place: Statement | Utterance, strikes: Collection[Struck]) -> bool:
    if not strikes:
        return False
    gist = Gist(text)
    return any(strike.hits(gist, place.first, place.last, place.speaker) for strike in strikes)


def _alone(struck: Gist, gist: Gist) -> bool:
    """Whether they have the same figures, and those are too unusual to meet by chance."""
    return struck.figures == gist.figures and any(len(f"{each}") > 4 for each in gist.figures)


def _other_names(struck: Gist, gist: Gist) -> bool:
    def lacks(one: Gist, other: Gist) -> bool:
        return any(name not in other.text for name in one.names)

    return lacks(struck, gist) and lacks(gist, struck)
