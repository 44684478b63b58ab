"""What a tool gives back, and how much of it the model gets."""

import re
from dataclasses import dataclass

from chat.models import ToolCall
from knowledge import tokens

Status = ToolCall.Status

MAX_CHARACTERS = 5_000_000
HANDLE = re.compile(r"result-(\d{1,15})")


@dataclass(frozen=True, slots=True)
class Result:
    """A tool's answer for the model, with the ids of the files and messages that it quotes."""

    text: str
    status: Status = Status.DONE
    files: frozenset[int] = frozenset()
    messages: frozenset[int] = frozenset()


def failure(cause: str) -> Result:
    return Result(f"Error: {cause}", Status.FAILED)


def unknown(cause: str) -> Result:
    return Result(f"Outcome unknown: {cause} It may or may not have taken effect.", Status.UNKNOWN)


INTERRUPTED = unknown("the call was interrupted.")
UNANSWERED = Result("Not run: the user did not approve this call.", Status.DECLINED)
DECLINED = Result("Not run: the user declined this call.", Status.DECLINED)


def handle(position: int) -> str:
    """A stored result's name for `read_file`. Unlike an id, it survives a retry and an export."""
    return f"result-{position}"


def page(text: str, name: str | int, start: int, room: int) -> str:
    """As much of `text` from `start` as `room` tokens hold, with a note on how to read on.

    `name` is that of a file or a result, or else the number of a message.
    """
    rest = text[start:]
    if tokens.clip(rest, room) == rest:
        return rest
    part = tokens.clip(rest, room - tokens.count(_note(name, len(text), len(text))) - 1)
    return part + _note(name, start + len(part), len(text))


def _note(name: str | int, end: int, length: int) -> str:
    call = f"read_message({name}" if isinstance(name, int) else f'read_file("{name}"'
    return f"\n[Clipped at {end} of {length} characters. More: {call}, start={end})]"
