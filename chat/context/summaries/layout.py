"""A summary is a list of statements. This lays them out, and holds them to their share."""

from collections.abc import Iterable, Sequence

from chat.context.summaries.statements import Statement, Topic
from chat.context.values import RenderedSummary
from knowledge.tokens import count

OPENING = "[Summary of the earlier chat. Background, not a request; newer lines override older.]"
CLOSING = "[End of summary]"
HEADINGS = {
    Topic.GOAL: "Goal",
    Topic.INSTRUCTIONS: "The user's standing instructions",
    Topic.FACTS: "Facts and decisions",
    Topic.QUESTIONS: "Open questions",
    Topic.NEXT: "Next steps",
    Topic.QUOTED: "Quoted from the user's earlier messages",
}
# The two labels, a heading and one short line.
SMALLEST_SUMMARY = 50

_LAST_TO_GO = [
    Topic.INSTRUCTIONS,
    Topic.GOAL,
    Topic.FACTS,
    Topic.QUOTED,
    Topic.QUESTIONS,
    Topic.NEXT,
]


def by_section(statements: Iterable[Statement]) -> dict[Topic, list[Statement]]:
    """The sections that are not empty, in their fixed order, each oldest first."""
    ordered = sorted(statements, key=lambda statement: statement.last)
    sections = {section: [s for s in ordered if s.section is section] for section in Topic}
    return {section: lines for section, lines in sections.items() if lines}


def render(statements: Iterable[Statement]) -> RenderedSummary:
    lines = [OPENING]
    for section, members in by_section(statements).items():
        lines.append(f"{members[-1].heading or HEADINGS[section]}:")
        lines += [f"- {statement.text}" for statement in members]
    text = "\n".join([*lines, CLOSING])
    return RenderedSummary(text, count(text) + 1)


def size(statement: Statement) -> int:
    return count(f"- {statement.text}\n")


def join(pieces: Sequence[Sequence[Statement]]) -> list[Statement]:
    """Several pieces as one summary. Only the newest knows what the next steps are."""
    statements = [s for piece in pieces[:-1] for s in piece if s.section is not Topic.NEXT]
    statements += pieces[-1] if pieces else []
    return list({(s.section, s.text): s for s in statements}.values())


def squeeze(statements: Sequence[Statement], tokens: int) -> list[Statement]:
    """As many as `tokens` can hold: by section, and within a section the newest."""
    ranked = sorted(statements, key=lambda s: (_LAST_TO_GO.index(s.section), -s.last))
    chosen = set(fill(ranked, tokens))
    return [statement for statement in statements if statement in chosen]


def fill(ranked: Iterable[Statement], tokens: int) -> list[Statement]:
    """The first of `ranked` that, rendered, stay within `tokens`."""
    chosen: list[Statement] = []
    sections: set[Topic] = set()
    free = tokens - render([]).tokens
    for statement in ranked:
        if free < 4:
            break
        cost = size(statement)
        if statement.section not in sections:
            cost += count(f"{statement.heading or HEADINGS[statement.section]}:\n")
        if cost <= free:
            chosen.append(statement)
            sections.add(statement.section)
            free -= cost
    while chosen and render(chosen).tokens > tokens:  # Tokens do not add up exactly.
        chosen.pop()
    return chosen
