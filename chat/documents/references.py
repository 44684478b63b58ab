"""Reads which version of a document a message refers to."""

import re

from chat.documents import cues
from knowledge.words import fold

MOST_CHARACTERS = 600
EARLIER = -1  # An earlier version, without a number.

_NUMBERED = re.compile(
    rf"(?:{cues.VERSION.pattern} ?(?:no\.? ?|#)?|(?<![/-])\bv)(\d{{1,3}})\b(?![.,]\d)"
    r"|第 ?(\d{{1,3}}) ?[版稿]"
)
_WITH = cues.Cue("with where that_had when avec ou con donde mit in_der")
_DESCRIBED = re.compile(rf"{cues.DEFINITE.pattern} {cues.VERSION.pattern} {_WITH.pattern}")
_BEFORE = cues.Cue("before avant antes bevor vorher prima_di до 之前")


def older_version(text: str) -> int | None:
    """The number of the version that `text` asks for, or `EARLIER`, or None."""
    text = fold(text[:MOST_CHARACTERS])
    if match := _NUMBERED.search(text):
        return int(match[1] or match[2])
    past, shown = cues.PAST.is_in(text), cues.SHOW.is_in(text)
    for number, cue in [*enumerate(cues.ORDINALS, 1), (1, cues.ORIGINAL), (EARLIER, cues.EARLIER)]:
        for match in re.finditer(cue.pattern, text):
            following = " ".join(text[match.end() :].split()[:2])
            preceding = " ".join(text[: match.start()].split()[-1:])
            if cues.VERSION.is_in(f"{preceding} {following[:24]}"):
                return number
            if cues.PARTS.is_in(following):
                continue
            if cue is cues.ORIGINAL or (following and (past or shown)) or cues.ONE.is_in(following):
                return number
    described = _DESCRIBED.search(text) and not cues.WHOLE.is_in(text)
    return EARLIER if described or (past and _BEFORE.is_in(text)) else None


def gone_back_to(text: str) -> int | None:
    """The version that the user says to use from now on, as in "no, keep the earlier one"."""
    if len(text) > MOST_CHARACTERS:
        return None
    if cues.UNDO.is_in(text) and not cues.NOT.is_in(text):
        return EARLIER
    for sentence in re.split(r"(?<=[.!?。！？])\s*(?!\d)", text):
        if sentence.endswith(("?", "？")) or cues.NOT.is_in(sentence):
            continue
        if not cues.GO_BACK.is_in(sentence):
            continue
        # "Keep the original ending" is about a part, and "keep the original" about the whole.
        named = cues.VERSION.is_in(sentence) or cues.ONE.is_in(sentence)
        if named or _NUMBERED.search(fold(sentence)) or cues.ORIGINAL.is_in(sentence.split()[-1]):
            return older_version(sentence) or (EARLIER if cues.EARLIER.is_in(sentence) else None)
    return None
