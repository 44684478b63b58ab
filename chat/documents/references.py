"""Reads which version of a document a message refers to."""

import re

from chat.documents import cues
from knowledge.words import fold

MOST_CHARACTERS = 600
PREVIOUS = -1

_NUMBERED = re.compile(
    rf"(?:{cues.VERSION.pattern} ?(?:no\.? ?|#)?|\bv)(\d{{1,3}})\b(?![.,]\d)"
    r"|第 ?(\d{{1,3}}) ?[版稿]"
)
_BEFORE = cues.Cue("before avant antes bevor vorher prima_di до 之前")


def older_version(text: str) -> int | None:
    """The number of the version that `text` asks for, or `PREVIOUS`, or None."""
    text = fold(text[:MOST_CHARACTERS])
    if match := _NUMBERED.search(text):
        return int(match[1] or match[2])
    past = cues.PAST.is_in(text)
    for number, cue in [*enumerate(cues.ORDINALS, 1), (1, cues.ORIGINAL), (PREVIOUS, cues.EARLIER)]:
        for match in re.finditer(cue.pattern, text):
            following = " ".join(text[match.end() :].split()[:2])
            preceding = " ".join(text[: match.start()].split()[-1:])
            if cues.VERSION.is_in(f"{preceding} {following[:24]}"):
                return number
            if cues.PARTS.is_in(following):
                continue
            if cue is cues.ORIGINAL or (past and following) or cues.ONE.is_in(following):
                return number
    return PREVIOUS if past and _BEFORE.is_in(text) else None


def gone_back_to(text: str) -> int | None:
    """The version that the user says to use from now on, as in "no, keep the earlier one"."""
    if len(text) > MOST_CHARACTERS:
        return None
    if cues.UNDO.is_in(text) and not cues.NOT.is_in(text):
        return PREVIOUS
    for sentence in re.split(r"(?<=[.!?。！？])\s*(?!\d)", text):
        if sentence.endswith(("?", "？")) or cues.NOT.is_in(sentence):
            continue
        if cues.GO_BACK.is_in(sentence):
            if number := older_version(sentence):
                return number
            if cues.EARLIER.is_in(sentence) and cues.ONE.is_in(sentence):
                return PREVIOUS
    return None
