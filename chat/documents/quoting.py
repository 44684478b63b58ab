"""Turns chosen versions and messages into labelled passages that fit their room."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils import timezone

from chat.context.values import Recalled
from chat.documents import fitting
from chat.documents.history import History
from chat.models import Message, Version
from chat.models.spoken import Spoken, spoken
from knowledge import tokens
from knowledge.search.words import terms

FRAME = 20  # tokens around a passage, besides its name and its label
MISSING_NOTE = 25  # tokens
SMALLEST_EXCERPT = 30  # tokens
QUESTION_CHARACTERS = 1_000


@dataclass(frozen=True, slots=True)
class Wanted:
    """A span for the request. An `optional` one goes whole or not at all."""

    message_id: int
    depth: int
    start: int
    end: int | None
    label: str
    name: str = ""
    version_id: int | None = None
    optional: bool = False
    kept: bool = False  # It comes out of the share for kept documents.


def message_wanted(message: Message) -> Wanted:
    label = f"message {message.depth + 1}, which the user sends along"
    return Wanted(message.pk, message.depth, 0, None, label)


def version_wanted(
    history: History, part: Version, *, optional: bool = False, kept: bool = False
) -> Wanted:
    """A version or an amendment. Its label is stored in receipts, so it quotes nobody."""
    number, current = history.number(part), history.current_number
    if part.amends_id:
        label = f"a later change to v{number}"
    else:
        standing = "current" if number == current else f"superseded by v{current}"
        label = f"v{number} of {len(history.versions)}, {standing}"
    label += f", message {part.depth + 1}" if part.depth >= 0 else ", from an earlier chat"
    name = history.document.name
    return Wanted(
        part.message_id, part.depth, part.start, part.end, label, name, part.pk, optional, kept
    )


def kept_size(history: History) -> int:
    """The tokens that a document's current version takes in a request, with its labels."""
    labelled = (version_wanted(history, part) for part in history.current_parts)
    return history.tokens + sum(_overhead(each.name, each.label) for each in labelled)


def quote(
    wanted: Sequence[Wanted], question: str, room: int, kept_room: int
) -> tuple[Recalled, ...]:
    """The passages, in the order given. What must go is cut to fit, and its label says so."""
    said = spoken({each.message_id for each in wanted}) if wanted else {}
    passages: dict[Wanted, Recalled] = {}
    for each in sorted(wanted, key=lambda each: each.optional):
        same = (each.message_id, each.start)
        if each.message_id in said and all((o.message_id, o.start) != same for o in passages):
            passages[each] = _whole(each, said[each.message_id])
    sizes = {each: _size(passage) for each, passage in passages.items()}
    kept = _allot({each: size for each, size in sizes.items() if each.kept}, kept_room)
    needed = {each: kept.get(each, size) for each, size in sizes.items() if not each.optional}
    rooms = _allot(needed, room)
    free = room - sum(rooms.values())
    for each in passages:
        if each.optional and sizes[each] <= free:
            rooms[each] = sizes[each]
            free -= sizes[each]
    fitted = (
        passage if rooms[each] >= sizes[each] else _cut(passage, rooms[each], question)
        for each, passage in passages.items()
        if each in rooms
    )
    return tuple(passage for passage in fitted if passage.text.strip())


def _allot(sizes: dict[Wanted, int], room: int) -> dict[Wanted, int]:
    """Whole and in order, but leaving each later one enough to say that it is missing."""
    least = {
        each: min(size, _overhead(each.name, each.label) + MISSING_NOTE + SMALLEST_EXCERPT)
        for each, size in sizes.items()
    }
    rooms, reserved = {}, sum(least.values())
    for each, size in sizes.items():
        reserved -= least[each]
        rooms[each] = min(size, max(room - reserved, least[each]), room)
        room -= rooms[each]
    return rooms


def _whole(wanted: Wanted, message: Spoken) -> Recalled:
    text = message.text[wanted.start : wanted.end]
    return Recalled(
        text,
        wanted.start,
        wanted.start + len(text),
        message.id,
        message.role,
        timezone.localtime(message.at),
        source=wanted.name,
        version_id=wanted.version_id,
        label=wanted.label,
    )


def _cut(passage: Recalled, room: int, question: str) -> Recalled:
    room -= _overhead(passage.source, passage.label) + MISSING_NOTE
    asked = set(terms(question[:QUESTION_CHARACTERS]))
    start, end = fitting.excerpt(passage.text, room, asked) if room > 0 else (0, 0)
    first, last, total = fitting.lines_of(passage.text, start, end)
    part = f"lines {first}-{last} of {total}" if total > 1 else "its start"
    return replace(
        passage,
        text=passage.text[start:end],
        start=passage.start + start,
        end=passage.start + end,
        label=f"{passage.label}; only {part} fit, and the rest is missing",
    )


def _size(passage: Recalled) -> int:
    return tokens.count(passage.text) + _overhead(passage.source, passage.label)


def _overhead(name: str, label: str) -> int:
    return FRAME + tokens.count(f"{name} {label}")
