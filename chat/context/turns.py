"""A turn is what the user said and what was answered. Summaries cut only between turns."""

from collections.abc import Sequence

from chat.context.sizes import entry_size
from chat.context.values import Cutoffs, Entry, Transcript

Turn = Sequence[Entry]


def split(entries: Sequence[Entry]) -> list[Turn]:
    turns: list[list[Entry]] = []
    for entry in entries:
        if not turns or (entry.role == "user" and turns[-1][-1].role == "assistant"):
            turns.append([])
        turns[-1].append(entry)
    return list(turns)


def question_index(transcript: Transcript) -> int:
    """Where the turn that is being answered starts; the end, if none is."""
    entries = transcript.entries
    if not transcript.open:
        return len(entries)
    return len(entries) - (1 if entries[-1].role == "user" else 2)


def whole(transcript: Transcript) -> list[Turn]:
    return split(transcript.entries[: question_index(transcript)])


def size(turn: Turn, cutoffs: Cutoffs) -> int:
    return sum(entry_size(entry, cutoffs) for entry in turn)


def before_tail(turns: Sequence[Turn], cutoffs: Cutoffs, tokens: int) -> Sequence[Turn]:
    """`turns` without the last one, and without the newest ones that `tokens` can hold."""
    for older in reversed(range(len(turns))):
        tokens -= size(turns[older], cutoffs)
        if tokens < 0:
            return turns[: min(older + 1, len(turns) - 1)]
    return []


def end(turn: Turn) -> int:
    return turn[-1].depth + 1
