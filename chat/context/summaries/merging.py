"""Written statements on their way to a merge, and back from it."""

from collections.abc import Sequence

from chat.context.summaries import layout
from chat.context.summaries.gists import Gists
from chat.context.summaries.statements import Statement, Utterance

# The citation, heading and date that go with a statement.
LABEL = 16


def as_sources(written: Sequence[Statement], room: int) -> list[Utterance]:
    """As many as `room` holds, oldest first. One that was never checked can bear nothing out."""
    sources = []
    for line in sorted(written, key=lambda line: line.first):
        size, name = layout.size(line), line.heading or layout.HEADINGS[line.section]
        if line.speaker and (room := room - size - LABEL) >= 0:
            sources.append(
                Utterance(line.speaker, line.text, size, line.first, line.last, line.date, name)
            )
    return sources


def combine(
    parts: Sequence[Statement], merged: Sequence[Statement], gists: Gists
) -> list[Statement]:
    """The `merged` statements, and those of the `parts` that none of them has taken up."""

    def takes_up(new: Statement, old: Statement) -> bool:
        if not new.first <= old.last <= new.last:
            return False
        whole, part = gists[new.text], gists[old.text]
        named = all(name in new.text for name in part.names)
        return named and part.figures <= whole.figures and part.share_in(whole.terms) >= 0.5

    return [*merged, *(old for old in parts if not any(takes_up(new, old) for new in merged))]
