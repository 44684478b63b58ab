"""What the knowledge base shows of the summary in force."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.context.summaries import Statement, Topic, revisions
from chat.context.summaries.gists import Gists
from chat.context.summaries.statements import Speaker
from chat.context.summaries.worth import Worth
from chat.models import Summary

RULES_SHOWN = 4
FACTS_SHOWN = 4
FACTS_WEIGHED = 60  # the latest, so that the cost does not grow with the summary

Lines = list[tuple[int, Statement]]  # each with its index in the summary


@dataclass(frozen=True, slots=True)
class Glance:
    rules: Lines
    more_rules: int
    lines: Lines
    total: int


def glance(summary: Summary) -> Glance:
    """The latest rules, the goal and the most telling facts, each with what corrects it."""
    numbers = {line: number for number, line in enumerate(summary.statements)}
    ordered = sorted(numbers, key=lambda line: line.last)

    def latest(most: int, *topics: Topic) -> list[Statement]:
        return [line for line in ordered if line.section in topics][-most:]

    every_rule = latest(len(ordered), Topic.INSTRUCTIONS)
    rules = every_rule[-RULES_SHOWN:]
    facts = _telling(latest(FACTS_WEIGHED, Topic.FACTS, Topic.QUOTED))
    return Glance(
        [(numbers[line], line) for line in rules],
        len(every_rule) - len(rules),
        [(numbers[line], line) for line in latest(1, Topic.GOAL)]
        + [(numbers[line], replace(line, amends=amends)) for line, amends in facts.items()],
        len(numbers),
    )


def _telling(facts: Sequence[Statement]) -> dict[Statement, bool]:
    """The few that are worth most, the user's own first, and the last word on each."""
    gists = Gists()
    later, worth = revisions.find(facts, gists), Worth(facts, gists)
    shown: list[Statement] = []
    for fact in sorted(
        facts, key=lambda fact: (fact.speaker is not Speaker.USER, worth.rank(fact))
    ):
        if len(shown) >= FACTS_SHOWN:
            break
        chain = [fact]
        for each in chain:
            chain += [line for line in later.get(each, [])[-1:] if line not in chain]
        shown += [line for line in chain if line not in shown]
    return _threaded([fact for fact in facts if fact in shown], later)


def _threaded(facts: Sequence[Statement], later: revisions.Revisions) -> dict[Statement, bool]:
    """Move each correction up to what it corrects. The values say which lines are corrections."""
    threads: list[list[Statement]] = []
    for fact in facts:
        corrected = [each for each in threads if any(fact in later.get(old, ()) for old in each)]
        if corrected:
            corrected[-1].append(fact)
        else:
            threads.append([fact])
    return {fact: fact is not thread[0] for thread in threads for fact in thread}
