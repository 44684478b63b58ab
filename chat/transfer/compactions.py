"""A chat's pins, strikes, pieces, summaries and compactions, between rows and values.

They refer to depths and positions, which are the same in every copy of a chat.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from chat.compaction.composing import summary_of
from chat.context.planner import Step
from chat.context.summaries import Statement
from chat.models import Compaction, Conversation, Piece, Pin, Strike, Summary
from chat.transfer import values
from chat.transfer.history import History, entry
from chat.transfer.values import Chat, ExportedLine
from knowledge.fields import storable

_COPIED = (
    "shown_after",
    "trigger",
    "undone",
    "kept",
    "created_at",
    "files_reach",
    "results_reach",
    "activity_reach",
    "summary_reach",
    "window",
    "tokens_before",
    "tokens_after",
    "removed_files",
    "removed_results",
    "failure",
)


def load(conversation: Conversation, chat: Chat) -> None:
    own = {node.key for node in chat.nodes}
    for pin in conversation.pins.filter(active=True):
        # In a continued chat, a pin's source is in another chat.
        source = (str(pin.source_id), pin.since) if str(pin.source_id) in own else (None, None)
        chat.pins.append(values.ExportedPin(str(pin.pk), pin.text, *source))
    chat.strikes = [
        values.ExportedStrike(str(s.pk), str(s.source_id), s.text, s.first, s.last, s.until, s.said)
        for s in conversation.strikes.all()
    ]
    chat.pieces = [
        values.ExportedPiece(
            key=str(piece.pk),
            last=str(piece.last_id),
            start=piece.start,
            end=piece.end,
            lines=_lines(piece),
            merged=piece.merged,
            model=piece.model_name,
            retired=piece.retired,
            dropped=dict(piece.drops),
        )
        for piece in conversation.pieces.order_by("pk")
    ]
    in_use = conversation.summaries.filter(pk__in=conversation.compactions.values("summary"))
    chat.summaries = [
        values.ExportedSummary(str(s.pk), s.end, s.written, _lines(s), dict(s.drops))
        for s in in_use.order_by("pk")
    ]
    chat.compactions = [
        values.ExportedCompaction(
            key=str(row.pk),
            through=str(row.through_id),
            summary=key_of(row.summary_id),
            made_after=key_of(row.made_after_id),
            model=row.model_name,
            freed={Step(step): tokens for step, tokens in row.freed.items()},
            **_copied(row),
        )
        for row in conversation.compactions.order_by("pk")
    ]


def key_of(id: int | None) -> str | None:
    return None if id is None else str(id)


def unseen(chat: Chat, history: History) -> int:
    return sum(history.id(kind, item.key) is None for kind, item in _items(chat))


def store(conversation: Conversation, chat: Chat, history: History) -> None:
    for kind, item in _items(chat):
        if history.id(kind, item.key) is None:
            row = _row(conversation, item, history)
            row.conversation = conversation
            row.save()
            history.record(kind, item.key, row.pk)


Item = (
    values.ExportedPin
    | values.ExportedStrike
    | values.ExportedPiece
    | values.ExportedSummary
    | values.ExportedCompaction
)


def _items(chat: Chat) -> Iterable[tuple[str, Item]]:
    items: list[Item] = [*chat.pins, *chat.strikes, *chat.pieces]
    items += [*chat.summaries, *chat.compactions]
    return ((type(item).__name__.removeprefix("Exported"), item) for item in items)


def _row(
    conversation: Conversation, item: Item, history: History
) -> Pin | Strike | Piece | Summary | Compaction:
    match item:
        case values.ExportedPin():
            return Pin(
                text=item.text, source_id=history.id("message", item.source), since=item.since
            )
        case values.ExportedStrike():
            return Strike(
                source_id=history.seen[entry("message", item.source)],
                **{
                    name: getattr(item, name) for name in ("text", "first", "last", "until", "said")
                },
            )
        case values.ExportedPiece():
            piece = Piece(
                last_id=history.seen[entry("message", item.last)],
                start=item.start,
                end=item.end,
                merged=item.merged,
                retired=item.retired,
                dropped=item.dropped,
                model_name=storable(item.model)[:200],
            )
            piece.hold(_statements(item.lines))
            return piece
        case values.ExportedSummary():
            lines = _statements(item.lines)
            return summary_of(
                conversation, lines, item.end, written=item.written, dropped=item.dropped
            )
        case values.ExportedCompaction():
            summary = conversation.summaries.filter(
                pk=history.id("Summary", item.summary) or 0
            ).first()
            return Compaction(
                through_id=history.seen[entry("message", item.through)],
                made_after_id=history.id("message", item.made_after),
                summary=summary,
                model_name=storable(item.model)[:200],
                freed=item.freed,
                **_copied(item),
            )


def _copied(compaction: Compaction | values.ExportedCompaction) -> dict[str, Any]:
    return {name: getattr(compaction, name) for name in _COPIED}


def _lines(row: Piece | Summary) -> list[ExportedLine]:
    return [ExportedLine(**asdict(statement)) for statement in row.statements]


def _statements(lines: Iterable[ExportedLine]) -> list[Statement]:
    return [Statement(**asdict(line)) for line in lines]
