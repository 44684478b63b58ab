"""Reads which version of a document a message refers to."""

import re
from dataclasses import dataclass

from chat.documents import cues
from knowledge.words import fold

MOST_CHARACTERS = 600
PREVIOUS = -1

_NUMBERED = re.compile(
    rf"(?:{cues.VERSION.pattern} ?(?:no\.? ?|#)?|\bv)(\d{{1,3}})\b(?![.,]\d)"
    r"|第 ?(\d{{1,3}}) ?[版稿]"
)
_BEFORE = cues.Cue("before avant antes bevor vorher prima_di до 之前")


@dataclass(frozen=True, slots=True)
class Reference:
    """`number` counts from 1, or is `PREVIOUS`. An ordinal by itself is not `certain`."""

    number: int
    certain: bool = True


def older_version(text: str) -> Reference | None:
    """The version that `text` asks for by its number or its age, if it does."""
    text = fold(text[:MOST_CHARACTERS])
    if match := _NUMBERED.search(text):
        return Reference(int(match[1] or match[2]))
    past = cues.PAST.is_in(text)
    for number, cue in [*enumerate(cues.ORDINALS, 1), (1, cues.ORIGINAL), (PREVIOUS, cues.EARLIER)]:
        for match in re.finditer(cue.pattern, text):
            following = " ".join(text[match.end() :].split()[:2])
            preceding = " ".join(text[: match.start()].split()[-1:])
            if cues.VERSION.is_in(f"{preceding} {following[:24]}"):
                return Reference(number)
            if cues.PARTS.is_in(following):
                continue
            if cue is cues.ORIGINAL or (past and following) or cues.ONE.is_in(following):
                return Reference(number, certain=cue is cues.ORIGINAL)
    return Reference(PREVIOUS, certain=False) if past and _BEFORE.is_in(text) else None


def gone_back_to(text: str) -> Reference | None:
    """The version that the user says to use from now on, as in "no, keep the earlier one"."""
    if len(text) > MOST_CHARACTERS:
        return None
    if cues.UNDO.is_in(text) and not cues.NOT.is_in(text):
        return Reference(PREVIOUS, certain=False)
    for sentence in re.split(r"(?<=[.!?。！？])\s*(?!\d)", text):
        if sentence.endswith(("?", "？")) or cues.NOT.is_in(sentence):
            continue
        if cues.GO_BACK.is_in(sentence):
            if reference := older_version(sentence):
                return reference
            if cues.EARLIER.is_in(sentence) and cues.ONE.is_in(sentence):
                return Reference(PREVIOUS, certain=False)
    return None
