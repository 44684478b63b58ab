"""The best summary that can be had this instant: written pieces, and a digest for the rest."""

from collections.abc import Sequence

from django.db.models import Q
from django.db.models.functions import Substr

from chat.compaction import pieces
from chat.context.summaries import Statement, Topic, digest, layout
from chat.models import Conversation, Message, Summary
from chat.models.compactions import lines_of

# A digest reads this much of a stretch at most, however long the stretch is.
SAMPLED_DEPTHS = 400
SAMPLED_CHARACTERS = 1_500


def compose(conversation: Conversation, end: int, room: int, previous: Summary | None) -> Summary:
    """An unsaved summary of the messages before depth `end`, of at most `room` tokens."""
    chain = pieces.chain(pieces.spans(conversation), 0, end)
    gaps = list(pieces.gaps(chain, 0, end))
    statements = layout.join([piece.statements for piece in pieces.load(chain)])
    if gaps:
        written = layout.render(statements).tokens - layout.render([]).tokens
        quoted = digest.choose(
            _quotes(conversation, gaps, previous), max(room - written, room // 2)
        )
        statements = _beside(statements, quoted, room)
    return summary_of(conversation, layout.squeeze(statements, room), end, written=not gaps)


def summary_of(
    conversation: Conversation, statements: Sequence[Statement], end: int, *, written: bool
) -> Summary:
    rendered = layout.render(statements)
    return Summary(
        conversation=conversation,
        end=end,
        written=written,
        lines=lines_of(statements),
        text=rendered.text,
        tokens=rendered.tokens,
    )


def _beside(written: list[Statement], quoted: list[Statement], room: int) -> list[Statement]:
    """Written facts make way for the digest, as nothing else speaks for its portion."""
    rules = [statement for statement in written if statement.section is Topic.INSTRUCTIONS]
    taken = layout.render(quoted).tokens - layout.render([]).tokens
    return [*dict.fromkeys(rules + layout.squeeze(written, room - taken)), *quoted]


def _quotes(
    conversation: Conversation, gaps: Sequence[range], previous: Summary | None
) -> list[Statement]:
    """What the previous digest chose stays in the running, so only new messages are read."""
    kept = [
        statement
        for statement in (previous.statements if previous else [])
        if statement.section is Topic.QUOTED and any(statement.last in gap for gap in gaps)
    ]
    unseen = [range(max(gap.start, previous.end if previous else 0), gap.stop) for gap in gaps]
    wanted = Q(depth__in=[depth for gap in unseen for depth in _sample(gap, len(gaps))])
    said = conversation.branch().filter(wanted, role=Message.Role.USER, carries_summary=False)
    rows = said.values_list("depth", Substr("text", 1, SAMPLED_CHARACTERS))
    return kept + [quote for depth, text in rows for quote in digest.quotes(depth, text)]


def _sample(gap: range, gaps: int) -> Sequence[int]:
    """Both ends, and evenly between. An odd stride meets the user every other time."""
    quarter = max(SAMPLED_DEPTHS // gaps // 4, 2)
    if len(gap) <= 4 * quarter:
        return gap
    stride = len(gap) // (2 * quarter) | 1
    return [*gap[:quarter], *gap[quarter:-quarter:stride], *gap[-quarter:]]
