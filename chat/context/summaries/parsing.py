"""Reads a model's notes as lines under headings, however loosely it kept to the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from chat.context.summaries import cues, sentences
from chat.context.summaries.statements import Topic
from knowledge.words import UNSPACED, spelled


@dataclass(frozen=True, slots=True)
class Claim:
    """A line as the model wrote it. Without a `section`, it says that something has ended."""

    section: Topic | None
    text: str
    cited: tuple[int, ...] = ()
    heading: str = ""


_HEADING = re.compile(
    r"(#++\s*+|\*\*)?\**+(?:(\d{1,2})[.)、]\s*+)?\**+([^\W\d].{0,60}?)\**+([:：]?)\**+"
)
_ASIDE = re.compile(r"\s{0,8}\([^()]*\)(?=\**[:：]?\**$)")
_INLINE = re.compile(r"((?:#++\s*+|\d[.)]\s*+|\*\*)[^:：]{1,40}[:：]\**)\s*(\S.*)")
_PROSE = regex.compile(rf"[:：.。，!！?？]|[{UNSPACED}]{{11}}")
_CITATION = re.compile(r"(?<![A-Za-z_])\s{0,8}[\[【]#?(\d{1,9}(?:\s*[-–,]\s*#?\d{1,9})*)[\]】]")
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”|«([^»]+)»|「([^」]+)」')
_THOUGHT = re.compile(r".*</(?:think|thinking|thought|reasoning)>", re.DOTALL | re.IGNORECASE)
_LIST_TAG = re.compile(r"^</?(?:ul|ol|li|p)>|</(?:li|p)>$")
_NOTHING = {"none", "n a", "nothing", "aucun", "aucune", "ninguno", "ninguna", "无"}
_NUMBERED = [Topic.GOAL, Topic.INSTRUCTIONS, Topic.FACTS, Topic.QUESTIONS, Topic.NEXT, None]
_NAMES = {
    None: "no longer|revoked|retired|answered|plus en vigueur|ya no",
    Topic.GOAL: "goal|objecti|objetivo|目标",
    Topic.INSTRUCTIONS: "instruc|instruç|consigne|rule|règle|regla|指示|指令",
    Topic.FACTS: "fact|decision|key point|faits|hechos|事实",
    Topic.QUESTIONS: "question|pregunta|问题",
    Topic.NEXT: "next|prochaine|próximo|siguiente|下一步",
}


def without_reasoning(text: str) -> str:
    """What follows a closing tag such as </think>. Some servers strip only the opening one."""
    thought = _THOUGHT.match(text)
    return text[thought.end() if thought else 0 :].strip()


def quotations(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTATION.findall(text)]


def claims(text: str, first: int, last: int) -> Iterator[Claim]:
    """The lines of `text`, which is about the messages at depths `first` to `last`."""
    section: Topic | None = Topic.FACTS
    heading = ""
    for line in (_LIST_TAG.sub("", each.strip()) for each in text.splitlines()):
        if found := _heading(line):
            section, heading = found
            continue
        if (inline := _INLINE.fullmatch(line)) and any(_named(inline[1])):
            section, heading = _heading(inline[1]) or (section, heading)
            line = inline[2]
        line, cited = _uncited(line, first, last)
        line = sentences.BULLET.sub("", line.lstrip("# ")).replace("**", "").strip()
        words = " ".join(spelled(line))
        if words and words not in _NOTHING and not _is_framing(line):
            yield from (Claim(section, part, cited, heading) for part in _parts(line))


def _uncited(line: str, first: int, last: int) -> tuple[str, tuple[int, ...]]:
    cited: list[int] = []
    for citation in list(_CITATION.finditer(line)):
        depths = [int(number) for number in re.findall(r"\d+", citation[1])]
        inside = [depth for depth in depths if first <= depth <= last]
        # Small models number their lines so. Past `last`, they are making up more of the chat.
        leading = not any(map(str.isalpha, line.partition(citation[0])[0]))
        numbering = leading and max(depths) < first
        if inside or numbering or not _CITATION.sub("", line[citation.end() :]).strip(" .。"):
            cited += inside
            line = line.replace(citation[0], "", 1)
    return line, tuple(cited)


def _is_framing(line: str) -> bool:
    chatter = cues.CHATTER.match(sentences.plain(line))
    return bool(chatter) or line.startswith("```") or line.endswith((":", "："))


def _parts(line: str) -> list[str]:
    """A paragraph's sentences, so that each is checked, kept or dropped by itself."""
    return [line] if len(line.encode()) <= 200 else sentences.split(line)


def _named(name: str) -> list[bool]:
    return [bool(re.search(hint, name, re.IGNORECASE)) for hint in _NAMES.values()]


def _heading(line: str) -> tuple[Topic | None, str] | None:
    if _CITATION.search(line) or not (match := _HEADING.fullmatch(_ASIDE.sub("", line))):
        return None
    marked, number, name, colon = match.groups()
    named = [section for section, found in zip(_NAMES, _named(name), strict=True) if found]
    short = len(name.split()) <= 4 and not _PROSE.search(name)
    hashed = (marked or "").startswith("#") and not _PROSE.search(name)
    if not (colon or hashed or (short and (marked or named))):
        return None
    if not (sections := named or (_NUMBERED[int(number) - 1 : int(number)] if number else [])):
        return Topic.FACTS, ""
    # The name goes to the model unchecked, so it must be too slight to carry a claim of its own.
    claim = any(cue.search(sentences.plain(name)) for cue in (cues.RULE, *cues.ACTS))
    slight = short and not claim and not re.search(r"\d", name)
    return sections[0], name if slight else ""
