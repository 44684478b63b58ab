"""What the knowledge base shows of the summary in force."""

from dataclasses import dataclass

from chat.context.summaries import Statement, Topic
from chat.models import Summary

RULES_SHOWN = 6
LINES_SHOWN = 5

Lines = list[tuple[int, Statement]]  # each with its index in the summary


@dataclass(frozen=True, slots=True)
class Glance:
    rules: Lines
    lines: Lines
    total: int

    @property
    def is_partial(self) -> bool:
        return len(self.rules) + len(self.lines) < self.total


def glance(summary: Summary) -> Glance:
    """The goal, and the latest rules and facts: so no line is shown without its correction."""
    ordered = sorted(enumerate(summary.statements), key=lambda pair: pair[1].last)

    def latest(most: int, *topics: Topic) -> Lines:
        return [pair for pair in ordered if pair[1].section in topics][-most:]

    lines = [*latest(1, Topic.GOAL), *latest(LINES_SHOWN, Topic.FACTS, Topic.QUOTED)]
    return Glance(latest(RULES_SHOWN, Topic.INSTRUCTIONS), lines, len(ordered))
