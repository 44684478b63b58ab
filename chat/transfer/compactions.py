"""A chat's pins, pieces, summaries and compactions, between rows and values.

They refer to depths and positions, which are the same in every copy of a chat.
"""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from chat.compaction.composing import summary_of
from chat.context.planner import Step
from chat.context.summaries import Statement
from chat.models import Compaction, Conversation, Piece, Pin, Summary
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
    chat.pieces = [
        values.ExportedPiece(
            str(p.pk), str(p.last_id), p.start, p.end, _lines(p), p.merged, p.model_name
        )
        for p in conversation.pieces.order_by("pk")
    ]
    in_use = conversation.summaries.filter(pk__in=conversation.compactions.values("summary"))
    chat.summaries = [
        values.ExportedSummary(str(summary.pk), summary.end, summary.written, _lines(summary))
        for summary in in_use.order_by("pk")
    ]
    chat.compactions = [
        values.ExportedCompaction(
            key=str(row.pk),
            through=str(row.through_id),
            summary=key_of(row.summary_id),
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
    values.ExportedPin | values.ExportedPiece | values.ExportedSummary | values.ExportedCompaction
)


def _items(chat: Chat) -> Iterable[tuple[str, Item]]:
    items: list[Item] = [*chat.pins, *chat.pieces, *chat.summaries, *chat.compactions]
    return ((type(item).__name__.removeprefix("Exported"), item) for item in items)


def _row(
    conversation: Conversation, item: Item, history: History
) -> Pin | Piece | Summary | Compaction:
    match item:
        case values.ExportedPin():
            return Pin(
                text=item.text, source_id=history.id("message", item.source), since=item.since
            )
        case values.ExportedPiece():
            piece = Piece(
                last_id=history.seen[entry("message", item.last)],
                start=item.start,
                end=item.end,
                merged=item.merged,
                model_name=storable(item.model)[:200],
            )
            piece.hold(_statements(item.lines))
            return piece
        case values.ExportedSummary():
            return summary_of(conversation, _statements(item.lines), item.end, written=item.written)
        case values.ExportedCompaction():
            summary = conversation.summaries.filter(
                pk=history.id("Summary", item.summary) or 0
            ).first()
            return Compaction(
                through_id=history.seen[entry("message", item.through)],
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
