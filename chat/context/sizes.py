"""What each part of a transcript adds to a request, from stored counts."""

import json
from dataclasses import replace
from functools import lru_cache

from chat.context import wording
from chat.context.values import AttachedFile, Cutoffs, Entry, Preamble, Round, ToolUse, Transcript
from knowledge.tokens import count

# The role and separators that a chat template puts around each message.
FRAME = 4

# A date line, and the break after it.
DATE_LINE = 14

counted = lru_cache(maxsize=1_024)(count)


def instructions_size(preamble: Preamble) -> int:
    text = wording.system_text(preamble)
    return FRAME + counted(text) if text else 0


def schemas_size(preamble: Preamble) -> int:
    schemas = (
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in preamble.tools
    )
    return sum(FRAME + counted(json.dumps(schema, ensure_ascii=False)) for schema in schemas)


def preamble_size(preamble: Preamble) -> int:
    return instructions_size(preamble) + schemas_size(preamble)


def entry_size(entry: Entry, cutoffs: Cutoffs) -> int:
    size = text_size(entry) + DATE_LINE * entry.opens_day
    if entry.files:
        size += sum(file_size(file, cutoffs) for file in entry.files)
    if entry.rounds:
        size += rounds_size(entry, cutoffs)
    return size


def file_size(file: AttachedFile, cutoffs: Cutoffs) -> int:
    if file.is_sent(cutoffs):
        return whole_file_size(file.name, file.tokens)
    return counted(wording.file_note(file, cutoffs)) + 1


def whole_file_size(name: str, tokens: int) -> int:
    return tokens + counted(wording.file_start(name) + wording.FILE_END) + 2


def with_result(use: ToolUse, result: str) -> ToolUse:
    return replace(use, result=result, result_tokens=counted(result))


def is_shrunk(use: ToolUse, cutoffs: Cutoffs) -> bool:
    return use.position < cutoffs.results and can_shrink(use.result_tokens)


def can_shrink(result_tokens: int) -> bool:
    """Whether a result is longer than its placeholder."""
    return result_tokens > counted(wording.RESULT_REMOVED)


def result_size(use: ToolUse, cutoffs: Cutoffs) -> int:
    return counted(wording.RESULT_REMOVED) if is_shrunk(use, cutoffs) else use.result_tokens


def activity_size(round_: Round, cutoffs: Cutoffs) -> int:
    return FRAME + sum(
        2 * FRAME + use.call_tokens + result_size(use, cutoffs) for use in round_.uses
    )


def rounds_size(entry: Entry, cutoffs: Cutoffs) -> int:
    kept = [round_ for round_ in entry.rounds if round_.position >= cutoffs.activity]
    note = counted(wording.ACTIVITY_REMOVED) + 1 if len(kept) < len(entry.rounds) else 0
    return note + sum(activity_size(round_, cutoffs) for round_ in kept)


def text_size(entry: Entry) -> int:
    if not entry.rounds:
        return FRAME + entry.tokens
    said = sum(round_.said_tokens + 1 for round_ in entry.rounds)
    return FRAME + said + (entry.tokens or counted(wording.REPLY_ENDED))


def made_up_size(transcript: Transcript) -> int:
    """The size of the user's messages that a request has to make up, to keep its shape."""
    spoken = [entry for entry in transcript.entries[:2] if entry.tokens or entry.files]
    opens_with_user = not transcript.entries or (spoken and spoken[0].role == "user")
    size = 0 if opens_with_user else FRAME + counted(wording.CHAT_BEGINS)
    if transcript.open and transcript.entries[-1].role == "assistant":
        size += FRAME + counted(wording.CONTINUE) if transcript.entries[-1].tokens else 0
    return size
