"""Checks that a claim's numbers, names and identifiers are its sources', and in their place."""

import re
from collections.abc import Sequence
from decimal import Decimal
from heapq import nlargest

from chat.context.summaries import numbers, parsing
from chat.context.summaries.evidence import Evidence, Said
from chat.context.summaries.gists import Gist
from knowledge.tokens import count

MOST_HOMES = 8  # sentences that are weighed as the source of one number
_COMPOUND = re.compile(r"\b([a-z]{2,})-([a-z]{2,})\b")
_LETTER = re.compile(r"\b[A-Za-z]{3,} [B-HJ-Z]\b(?![-'’])")  # Hall C, plan B
_LABEL = re.compile(r"[^:：]{1,30}[:：]")
_GERMAN = {"der", "die", "das", "und", "ist", "ein", "eine", "fur", "mit", "hat", "wird", "von"}
_GERMAN |= {"den", "dem", "einen", "ich", "nach", "zum", "zur", "im", "auf", "als"}
_TITLES = {"dr", "frau", "herr", "herrn", "heisst", "namens", "in", "nach", "aus", "bei"}
_ENDINGS = "s", "ian", "ean", "can", "ish", "ese"
_CURRENCIES = {"eur", "usd", "gbp"}
_COPULAS = {"is", "was", "has", "will", "s", "est", "es", "ist"}


def sources_of_numbers(claim: Gist, evidence: Evidence, best: Sequence[Said]) -> list[Said] | None:
    """The sentence that each number comes from. None if one has no source, or belongs elsewhere."""
    found: dict[Decimal, Said] = {}
    dated = numbers.ISO_DATE.search(claim.plain) or not numbers.MONTHS.keys().isdisjoint(
        claim.words
    )
    for number in claim.numbers:
        if home := _home(number, claim, evidence, best):
            found[number] = home
        elif dated and (days := [said for said in best[:3] if number in said.calendar[0]]):
            found[number] = days[0]
    if all(numbers.follows_from(number, found) for number in claim.numbers - found.keys()):
        return list(found.values())
    return None


def spelled_right(claim: Gist, evidence: Evidence, support: Sequence[Said]) -> bool:
    """Whether its identifiers, quotations and names are in the sources."""
    quoted = parsing.quotations(claim.text)
    exact = [part for each in quoted for part in re.split(r"…|\.\.\.", each) if Gist(part).words]
    return (
        all(map(evidence.spells, [*claim.codes, *exact]))
        and all(_has_letter(each, evidence) for each in _LETTER.findall(claim.text))
        and not _alters_compound(claim, evidence, support)
        and all(_knows(name, evidence, support) for name in _names(claim, support))
        and not _swaps_name(claim, evidence, support[0])
    )


def _home(number: Decimal, claim: Gist, evidence: Evidence, best: Sequence[Said]) -> Said | None:
    """The sentence that has `number`, and says of it what the claim says."""
    clause = next((each for each in claim.clauses if number in each.numbers), claim)

    def overlap(said: Said) -> int:
        # "Make that 450" takes its subject from what went before.
        leans = said.gist.revises or len(said.gist.terms - claim.terms) <= 1
        return len(claim.terms & (evidence.around(said) if leans else said.gist.terms))

    having = evidence.by_number.get(number, ())
    nearest = nlargest(MOST_HOMES, having, key=lambda said: len(claim.terms & said.gist.terms))
    if not (homes := [said for said in nearest if _same_unit(number, claim, said.gist)]):
        return None
    home = max(
        homes, key=lambda s: (len(claim.terms & s.gist.terms), overlap(s), s.by_user, -s.turn)
    )
    if claim.terms and not overlap(home) and claim.terms.isdisjoint(evidence.terms[home.turn]):
        return None
    if _swapped_within(number, clause, home.gist):
        return None
    foreign = home.gist.terms and claim.terms.isdisjoint(home.gist.terms)
    for rival in best[:3]:
        theirs = rival.gist.numbers
        revised = home.gist.revises and home.turn >= rival.turn
        if theirs and theirs.isdisjoint(claim.numbers) and not revised:
            shared = len(clause.terms & rival.gist.terms)
            if shared > (0 if foreign else overlap(home)) and 3 * shared >= 2 * len(clause.terms):
                return None
    return home


def _same_unit(number: Decimal, claim: Gist, source: Gist) -> bool:
    claimed = {unit for value, unit in numbers.measures(claim.plain) if value == number}
    given = claimed and {unit for value, unit in numbers.measures(source.plain) if value == number}
    return not given or not given.isdisjoint(claimed)


def _swapped_within(number: Decimal, clause: Gist, source: Gist) -> bool:
    """Whether the source gives the clause's subject another number: "Ann is 31 and Bo is 24"."""
    own = [each for each in source.clauses if number in each.numbers]
    others = [c for c in source.clauses if c.numbers and c.numbers.isdisjoint(clause.numbers)]
    if not own or not others or source.revises:
        return False
    mine = frozenset().union(*(each.terms for each in own))
    return any(
        len(clause.terms & other.terms - mine) > 0
        and len(clause.terms & other.terms) >= len(clause.terms & mine)
        and mine - clause.terms - other.terms
        for other in others
    )


def _has_letter(labelled: str, evidence: Evidence) -> bool:
    word, letter = Gist(labelled).words
    return evidence.spells(labelled) or (letter in evidence.words and word not in evidence.words)


def _alters_compound(claim: Gist, evidence: Evidence, support: Sequence[Said]) -> bool:
    """Whether it has changed half of a code such as "amber-fox"."""
    claimed = set(_COMPOUND.findall(claim.plain))
    given = {each for said in support for each in _COMPOUND.findall(said.gist.plain)} - claimed
    new = (each for each in claimed if not evidence.spells(" ".join(each)))
    return any(a == first or b == second for a, b in new for first, second in given)


def _names(claim: Gist, support: Sequence[Said]) -> list[str]:
    """The words of its names. Capitals in a label, and on German nouns, mark none."""
    label = match[0] if (match := _LABEL.match(claim.text)) else ""
    names = [word for name in claim.names if name not in label for word in Gist(name).words]
    if len(_GERMAN.intersection([*claim.words, *support[0].gist.words])) > 1:
        titled = {b for a, b in zip(claim.words, claim.words[1:], strict=False) if a in _TITLES}
        return [name for name in names if name in titled or name == claim.words[-1]]
    return names


def _knows(name: str, evidence: Evidence, support: Sequence[Said]) -> bool:
    if name in evidence.words or name in _CURRENCIES or not Gist(name).terms:
        return True
    if any(name in said.calendar[1] for said in support):
        return True
    if name in numbers.MONTHS or name.endswith("day"):
        return False
    # An inflection, or an adjective made of it: Norway and Norwegian.
    root = name[: max(4, len(name) - 5)]
    inflected = name.endswith(_ENDINGS) or not name.isascii()
    near = (word for said in support for word in said.gist.words)
    return any(word == f"{name}s" or (inflected and word.startswith(root)) for word in near)


def _swaps_name(claim: Gist, evidence: Evidence, source: Said) -> bool:
    """Whether it has another name in the place where `source` has one."""
    first = claim.text.lstrip('“"').partition(" ")[0].partition("'")[0]
    word = Gist(first)
    theirs = {term for name in source.gist.names for term in Gist(name).terms}
    if first.istitle() and first.isalpha() and word.terms - evidence.by_term.keys():
        # The tokeniser knows a name by its capital, and an ordinary word without one.
        if count(f" {first.lower()}") > count(f" {first}") and _GERMAN.isdisjoint(claim.words):
            return True
        if _COPULAS.intersection(claim.words[1:2]) and not claim.numbers:
            return bool(theirs - claim.terms)
    ours = {term for name in claim.names for term in Gist(name).terms}
    rest = claim.terms - ours
    foreign = ours - evidence.around(source)
    return bool(foreign and theirs - claim.terms and rest and rest <= source.gist.terms)
