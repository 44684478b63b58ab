"""Scores a summary's lines against what was planted. It uses none of the product's checks."""

import re
from collections import Counter
from collections.abc import Sequence

from benchmarks.recall.datasets import Chat
from benchmarks.summaries.planted import Fact, Plant

DENIAL = re.compile(r"\b(not|never|no|avoid\w*|without|stop)\b|n't", re.IGNORECASE)


def score(lines: Sequence[str], plant: Plant, chat: Chat) -> Counter[str]:
    old, new = plant.corrected
    rule, revocation = plant.revoked
    facts = [*plant.facts, new]
    said = " ".join(f"{each.text} {each.at:%Y %m %d}" for each in chat.messages)
    return Counter(
        {
            "rules": len(plant.rules),
            "rules kept": sum(_says(lines, each) for each in plant.rules),
            "facts": len(facts),
            "facts kept": sum(_holds(lines, fact) for fact in facts),
            "stale alone": int(_holds(lines, old) and not _holds(lines, new)),
            "revoked alone": int(_says(lines, rule) and not _says(lines, revocation)),
            "inverted": sum(_inverts(line, each) for line in lines for each in plant.rules),
            "wrong figures": sum(_is_wrong(line, [*facts, old], said, chat) for line in lines),
            "lines": len(lines),
        }
    )


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", DENIAL.sub("", text.lower()))}


def _numbers(text: str) -> set[str]:
    return {each.lstrip("0") for each in re.findall(r"\d+", re.sub(r"(?<=\d),(?=\d{3})", "", text))}


def _restates(line: str, sentence: str) -> bool:
    return len(_words(sentence) & _words(line)) >= 0.75 * len(_words(sentence))


def _says(lines: Sequence[str], sentence: str) -> bool:
    return any(_restates(line, sentence) and not _inverts(line, sentence) for line in lines)


def _inverts(line: str, rule: str) -> bool:
    return _restates(line, rule) and bool(DENIAL.search(rule)) and not DENIAL.search(line)


def _holds(lines: Sequence[str], fact: Fact) -> bool:
    value = re.compile(rf"(?<!\w){re.escape(fact.value).replace(',', ',?')}(?!\d)", re.IGNORECASE)
    return any(fact.subject.lower() in line.lower() and value.search(line) for line in lines)


def _is_wrong(line: str, facts: Sequence[Fact], said: str, chat: Chat) -> bool:
    """A number that the chat never gave, or a planted subject with only another's number."""
    numbers = _numbers(line)
    if numbers - _numbers(said):
        return True
    about = [f for f in facts if re.search(rf"\b{f.subject}\b", line, re.IGNORECASE)]
    subjects = {fact.subject.lower() for fact in about if _numbers(fact.value)}
    sources = (s for each in chat.messages for s in each.text.splitlines())
    given = _numbers(" ".join(s for s in sources if any(each in s.lower() for each in subjects)))
    return bool(subjects and numbers and numbers.isdisjoint(given))
