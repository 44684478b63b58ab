"""The words that a request adds around the chat's own."""

import json
from datetime import date

from chat.context.values import AttachedFile, Cutoffs, FileUse, Preamble

RESULT_REMOVED = "[Result removed to save space. Its text is no longer available.]"
RESULT_WITHHELD = "[Result withheld: it quotes a file that the user has excluded.]"
RESULT_EMPTY = "[No output.]"
ACTIVITY_REMOVED = "[Tool calls and their results were removed here to save space.]"
REPLY_ENDED = "[The reply ended here.]"
CHAT_BEGINS = "[The chat begins.]"
CONTINUE = "[Your reply was cut off. Go on from exactly where it stops, repeating nothing.]"
FILE_END = "\n</file>"

_FILE_NOTES = {
    FileUse.REMOVED: "[File {name} was removed to save space. Its text is no longer available.]",
    FileUse.SEARCHED: "[File {name} is searched: only passages that match a question are shown.]",
    FileUse.MOVED: "[File {name} is attached again further on.]",
    FileUse.UNSEEN: "[Image {name} is not shown, as this model takes no images.]",
    FileUse.WITHHELD: "[The user has withdrawn a file here.]",
    FileUse.READING: "[File {name} is still being read.]",
    FileUse.DELETED: "[The user sent only a file here, and has since deleted it.]",
}


def date_line(day: date) -> str:
    return f"[Today is {day:%A, %Y-%m-%d}.]"


def file_start(name: str) -> str:
    return f"<file name={_quoted(name)}>\n"


def file_note(file: AttachedFile, cutoffs: Cutoffs) -> str:
    """What stands in for a file that is not sent."""
    note = _FILE_NOTES[file.use_under(cutoffs)].format(name=_quoted(file.name))
    return f"{note}\n{file.preface}".rstrip() if file.use is FileUse.SEARCHED else note


def system_text(preamble: Preamble) -> str:
    pins = ["The user pinned these for the whole chat:", *preamble.pins] if preamble.pins else []
    return paragraphs([preamble.instructions, *pins])


def paragraphs(parts: list[str]) -> str:
    return "\n\n".join(part for part in parts if part and not part.isspace())


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
