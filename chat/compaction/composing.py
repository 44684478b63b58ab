"""The best summary that can be had this instant: written pieces, and a digest for the rest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q

from chat.compaction import inventory, pieces, sources
from chat.context.summaries import choosing, digest, layout, strikes
from chat.context.summaries.gists import Gists
from chat.context.summaries.notes import Notes
from chat.context.summaries.statements import Drop, Speaker, Statement, Topic
from chat.models import Attachment, Conversation, Message, Piece, Summary, ToolCall
from chat.models.compactions import lines_of

# A digest reads this much of a stretch at most, however long the stretch is.
SAMPLED_DEPTHS = 400
SAMPLED_CHARACTERS = 1_500


def compose(conversation: Conversation, end: int, room: int, previous: Summary | None) -> Summary:
    """An unsaved summary of the messages before depth `end`, of at most `room` tokens."""
    chain = pieces.chain(pieces.spans(conversation), 0, end)
    gaps = list(pieces.gaps(chain, 0, end))
    gists = Gists()
    notes = joined(conversation, pieces.load(chain), gists)
    quotes = [q for q in _digest(conversation, gaps, previous, gists) if q.key not in notes.retired]
    struck = conversation.strikes.in_force()
    listed, taken = inventory.listed(conversation, end, room)
    candidates = [*notes.statements, *strikes.spare(quotes, struck)]
    choice = choosing.choose(candidates, room - taken, gists)
    dropped = notes.dropped + Counter({Drop.NO_ROOM: choice.crowded_out})
    lines = [*choice.lines, *strikes.spare(listed, struck)]
    return summary_of(conversation, lines, end, written=not gaps, dropped=dropped)


def summary_of(
    conversation: Conversation,
    statements: Sequence[Statement],
    end: int,
    *,
    written: bool,
    dropped: Mapping[Drop, int],
) -> Summary:
    rendered = layout.render(statements)
    return Summary(
        conversation=conversation,
        end=end,
        written=written,
        lines=lines_of(statements),
        dropped=dict(dropped),
        text=rendered.text,
        tokens=rendered.tokens,
    )


def joined(conversation: Conversation, chain: Sequence[Piece], gists: Gists) -> Notes:
    """Consecutive pieces as one, less what is struck. Only the newest knows the next steps."""
    notes = Notes()
    for piece in chain:
        lines = piece.statements
        if not all(line.speaker for line in lines):
            lines = _with_floor(conversation, piece, gists)
        notes.statements = [line for line in notes.statements if line.section is not Topic.NEXT]
        notes.extend(Notes(lines, set(piece.retired), piece.drops))
    standing = (line for line in notes.statements if line.key not in notes.retired)
    notes.statements = strikes.spare(standing, conversation.strikes.in_force())
    return notes


def carried(conversation: Conversation) -> list[Statement]:
    """The lines of the summary that a continued chat starts with."""
    texts = conversation.branch().filter(depth=0, carries_summary=True).values_list("text")
    return [line for (text,) in texts for line in layout.parse(text)]


def _with_floor(conversation: Conversation, piece: Piece, gists: Gists) -> list[Statement]:
    """The lines of a piece of version 0.1, which has no floor and whose rules may be fragments."""
    lines = piece.statements
    fragments = [line for line in lines if line.section is Topic.INSTRUCTIONS and not line.speaker]
    depths = [*_sample(range(piece.start, piece.end), 1), *(line.last for line in fragments)]
    quotes = list(_quotes(conversation, depths, gists))
    for fragment in fragments:
        words = " ".join(gists[fragment.text].words)
        near = (q for q in quotes if q.last == fragment.last and not gists[q.text].asks)
        whole = [q for q in near if words in " ".join(gists[q.text].words)]
        lines[lines.index(fragment)] = (
            replace(whole[0], section=Topic.INSTRUCTIONS) if whole else fragment
        )
    return [*lines, *quotes]


def _digest(
    conversation: Conversation, gaps: Sequence[range], previous: Summary | None, gists: Gists
) -> Iterator[Statement]:
    """What the previous summary quoted stays in the running, so only new messages are read."""
    if not gaps:
        return
    earlier = previous.statements if previous else []
    read = previous.end if previous and all(line.speaker for line in earlier) else 0
    for line in earlier if read else ():
        if line.quoted and any(line.last in gap for gap in gaps):
            yield replace(line, section=Topic.QUOTED, amends=False) if line.amends else line
    unseen = [range(max(gap.start, read), gap.stop) for gap in gaps]
    depths = [depth for gap in unseen for depth in _sample(gap, len(gaps))]
    yield from _quotes(conversation, depths, gists)


def _quotes(conversation: Conversation, depths: list[int], gists: Gists) -> Iterator[Statement]:
    """From the user's messages at these depths, and from replies that used a tool or a file."""
    if 0 in depths:
        yield from carried(conversation)
    used_tool = Exists(ToolCall.objects.filter(message=OuterRef("pk")))
    read_file = Exists(Attachment.objects.filter(message=OuterRef("parent"), file__excluded=False))
    wanted = Q(role=Message.Role.USER) | used_tool | read_file
    messages = conversation.branch().filter(wanted, depth__in=depths)
    said = (
        each if each.speaker is Speaker.USER else replace(each, speaker=Speaker.MATERIAL)
        for each in sources.utterances(conversation, messages, SAMPLED_CHARACTERS)
    )
    yield from digest.quotes(said, gists)


def _sample(gap: range, gaps: int) -> Sequence[int]:
    """Both ends of `gap`, and evenly between. An odd stride meets the user every other time."""
    quarter = max(SAMPLED_DEPTHS // gaps // 4, 2)
    if len(gap) <= 4 * quarter:
        return gap
    stride = len(gap) // (2 * quarter) | 1
    return [*gap[:quarter], *gap[quarter:-quarter:stride], *gap[-quarter:]]
