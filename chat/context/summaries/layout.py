"""Lays a summary's statements out as the text that the model reads, within a number of tokens."""

import datetime
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

from chat.context.summaries import cues, sentences
from chat.context.summaries.gists import Gist
from chat.context.summaries.statements import Speaker, Statement, Topic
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
    Topic.INVENTORY: "Documents and files no longer shown",
}
# The two labels, a heading and one short line.
SMALLEST_SUMMARY = 50
DATE_TOKENS = 7
_LATER = "Later: "


def by_section(statements: Iterable[Statement]) -> dict[Topic, list[Statement]]:
    """The sections that are not empty, in their fixed order, each oldest first.

    Quotations stand among the written facts, so that a correction follows what it corrects.
    """
    sections: dict[Topic, list[Statement]] = {section: [] for section in Topic}
    for statement in sorted(statements, key=lambda statement: statement.last):
        sections[_place(statement)].append(statement)
    sections[Topic.INSTRUCTIONS] = _amended(sections[Topic.INSTRUCTIONS])
    if all(statement.quoted for statement in sections[Topic.FACTS]):
        sections[Topic.FACTS], sections[Topic.QUOTED] = [], sections[Topic.FACTS]
    return {section: lines for section, lines in sections.items() if lines}


def own_heading(members: Iterable[Statement]) -> str:
    """A section's name in the chat's language, if the model gave one."""
    return next((statement.heading for statement in members if statement.heading), "")


def render(statements: Iterable[Statement]) -> RenderedSummary:
    lines = [OPENING]
    for section, members in by_section(statements).items():
        lines.append(f"{own_heading(members) or HEADINGS[section]}:")
        date = ""
        for statement in members:
            if _day(statement) not in ("", date):
                lines.append(f"{(date := statement.date)}:")
            lines.append(_line(statement))
    text = "\n".join([*lines, CLOSING])
    return RenderedSummary(text, count(text) + 1)


def parse(text: str) -> list[Statement]:
    """The statements of a rendered summary that is now a continued chat's first message."""
    sections = {f"{heading}:": section for section, heading in HEADINGS.items()}
    statements, section, date = [], Topic.FACTS, ""
    for line in text.splitlines():
        if line.startswith("- "):
            said, place = line[2:].removeprefix(_LATER), section
            if section in (Topic.FACTS, Topic.QUOTED):
                place = Topic.QUOTED if said.startswith("“") else Topic.FACTS
            amends = said != line[2:]
            statements.append(Statement(place, said, 0, 0, "", Speaker.USER, date, amends, True))
            continue
        try:
            date = datetime.date.fromisoformat(line.removesuffix(":")).isoformat()
        except ValueError:
            section, date = sections.get(line, Topic.FACTS), ""
    return statements


def size(statement: Statement) -> int:
    return count(f"{_line(statement)}\n")


class Sizes(dict[Statement, int]):
    """Sizes by statement, each counted once."""

    def __missing__(self, statement: Statement) -> int:
        self[statement] = size(statement)
        return self[statement]


class Page:
    """A summary that is being filled. It charges each line, heading and date once."""

    def __init__(self, tokens: int, sizes: Sizes) -> None:
        self.tokens, self.used, self._sizes = tokens, _labels(), sizes
        self.lines: dict[Statement, None] = {}  # in the order in which they were added
        self._shared: Counter[tuple[Topic, str]] = Counter()

    def add(
        self,
        lines: Collection[Statement],
        *,
        replacing: Collection[Statement] = (),
        within: int = 0,
    ) -> bool:
        """Add all of `lines` or none. `within` is a tighter limit than the page's own."""
        new = [line for line in lines if line not in self.lines]
        limit = within or self.tokens
        if not replacing and self.used + sum(len(line.text) // 8 for line in new) > limit:
            return False  # It is hopeless, and counting it would be waste.
        self._change(new, replacing)
        if self.used <= limit:
            return True
        self._change(replacing, new)
        return False

    def fitted(self) -> list[Statement]:
        """Its lines, less the last added if need be, since tokens do not add up exactly."""
        lines = list(self.lines)
        while lines and render(lines).tokens > self.tokens:
            lines.pop()
        return lines

    def _change(self, added: Iterable[Statement], removed: Iterable[Statement]) -> None:
        for line in removed:
            del self.lines[line]
            self._charge(line, -1)
        for line in added:
            self.lines[line] = None
            self._charge(line, 1)

    def _charge(self, line: Statement, sign: int) -> None:
        self.used += sign * self._sizes[line]
        place = _place(line)
        for day in {"", _day(line)}:
            self._shared[place, day] += sign
            if self._shared[place, day] == (sign > 0):
                self.used += sign * (DATE_TOKENS if day else _heading_size(place))


def _amended(rules: list[Statement]) -> list[Statement]:
    """Move each amendment up to the last rule that has a word of it, so it is read with that."""
    if not any(line.amends for line in rules):
        return rules
    terms = {line: Gist(line.text).terms for line in rules}
    ordered: list[Statement] = []
    for line in rules:
        about = (at for at, each in enumerate(ordered, 1) if terms[each] & terms[line])
        ordered.insert(max(about if line.amends else (), default=len(ordered)), line)
    return ordered


def _place(statement: Statement) -> Topic:
    return Topic.FACTS if statement.section is Topic.QUOTED else statement.section


def _day(statement: Statement) -> str:
    """Facts stand under their dates. Any other line has one only if its words depend on it."""
    return statement.date if _place(statement) is Topic.FACTS else ""


def _line(statement: Statement) -> str:
    text = _LATER + statement.text if statement.amends else statement.text
    undated = statement.date and not _day(statement)
    if undated and cues.RELATIVE_TIME.search(sentences.plain(text)):
        return f"- {text} ({statement.date})"
    return f"- {text}"


@cache
def _labels() -> int:
    return render([]).tokens


@cache
def _heading_size(place: Topic) -> int:
    return count(f"{HEADINGS[Topic.QUOTED if place is Topic.FACTS else place]}:\n")
