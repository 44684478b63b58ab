"""Names a document from the words in and around it, and gives it a file name."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import PurePosixPath
from textwrap import shorten

from pygments.lexers import get_all_lexers

from chat.documents import code_names, cues
from chat.documents.extraction import FILE_NAME, Candidate
from knowledge.words import fold

LONGEST = 60

_HEADING = re.compile(
    r"(?:> ?)?(?:#{1,3} +(.+)|\*\*([^*\n]+)\*\*[ \t]*(?:\r?\n|$)"
    r"|\**(?:Subject|Objet|Asunto|Betreff|Assunto|Oggetto)\** ?:\** *(.+))"
)
_COMMENT = re.compile(r"""\s*(?:\#(?!!)|//|--|/\*+|<!--|%|"{3})\s*(.+)""")
_PRESENTED = re.compile(
    r"(?:here(?:['’]s| is| are)|voici|voilà|aquí (?:tienes|está|va)|hier (?:ist|sind))"
    r"(?: version \d+ of)? (?:(?:the|an?|your|le|la|les|une?|ton|ta|votre|el|una|tu|der|die|das"
    r"|eine?|deine?|ihre?) |l['’])([^:.,]{3,50})([^:.,?!]{0,50})",
    re.IGNORECASE,
)
_ORDERED = re.compile(
    r"(?:\b(?:an?|une?|una|ein|einen?|nen|uma?|een) |一[个份封篇首]|[写做]个)"
    r"([^:.,;?!，。？！\n]{2,80})",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"\d+|\b(?:[ivx]{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|deux|trois|quatre|cinq"
    r"|uno|dos|tres|cuatro|cinco|eins|zwei|drei|vier|funf)\b|(?<=第)[一二三四五六七八九十]+"
)


class Source(IntEnum):
    """Where a name came from. A later version's replaces one from a weaker source."""

    OPENING = 0
    REQUEST = 1
    INTRODUCTION = 2
    HEADING = 3
    FILE = 4
    USER = 5


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    source: Source

    @property
    def series(self) -> tuple[str, str] | None:
        """("chapter", "two") for a heading such as "Chapter Two: The Ferry"."""
        label = re.split(r"[:：.–—(]| - ", fold(self.text))[0]
        number = _NUMBER.search(label)
        if self.source is not Source.HEADING or not number or len(label.split()) > 3:
            return None
        word = label[: number.start()].strip()
        return (word, number[0]) if word and not cues.VERSION.is_in(word) else None


def name(found: Candidate, request: str) -> Name:
    """Name a span from the words in and around it. `request` is the message that it answers."""
    said = _from_words(found, request)
    unnamed = said.source is Source.OPENING or code_names.says_nothing(said.text)
    if found.kind == "code" and said.source < Source.HEADING and unnamed:
        return Name(_shortened(code_names.name(found.text)) or said.text, Source.OPENING)
    return said


def better(old: Name, new: Name) -> Name:
    """A heading or a file name follows the newest version. Other names stay with the first."""
    return new if new.source >= max(old.source, Source.HEADING) else old


def file_name(name: str, language: str, *, code: bool) -> str:
    """The name under which a version is downloaded."""
    if FILE_NAME.fullmatch(name):
        return PurePosixPath(name).name
    stem = "-".join(re.findall(r"\w+", name.lower())) or "document"
    return stem + (next(iter(_extensions().get(language, ())), ".txt") if code else ".md")


def _from_words(found: Candidate, request: str) -> Name:
    lines = found.text.lstrip().splitlines()[:3]
    comment = next((match[1] for line in lines if (match := _COMMENT.match(line))), "")
    if found.kind == "code":
        for place in (comment[:LONGEST], found.introduction, request[:300]):
            if file := _file_name(place, found.language):
                return Name(file, Source.FILE)
    elif heading := _HEADING.match(found.text.lstrip()):
        return Name(_tidy(heading[heading.lastindex or 0]), Source.HEADING)
    if found.kind == "code" and found.text.lstrip("#!/usrbinev pytho3\r\n").startswith('"""'):
        return Name(_tidy(comment), Source.INTRODUCTION)
    presented = _PRESENTED.search(found.introduction)
    vague = presented and not cues.WORK.is_in(presented[1]) and cues.WORK.is_in(request)
    if (
        presented
        and not vague
        and not any(cue.is_in(presented[1]) for cue in (cues.NEW, cues.REVISE, cues.VERSION))
    ):
        return Name(_tidy(presented[1] + presented[2]), Source.INTRODUCTION)
    request = request or found.introduction
    ordered = [match[1] for match in _ORDERED.finditer(request)]
    ordering = cues.MAKE.is_in(request) or len(request) < 60
    ordered = [each for each in ordered if cues.WORK.is_in(each[:30])] + (
        ordered if ordering else []
    )
    if not ordered and found.kind == "draft" and cues.GREETING.is_in(lines[0][:12]):
        return Name(_tidy(lines[0].rstrip(",")), Source.INTRODUCTION)
    if ordered or (len(request.split()) > 2 and len(request) < 2 * LONGEST):
        return Name(_tidy([*ordered, request][0]), Source.REQUEST)
    return Name(_tidy(found.text) or "…", Source.OPENING)


def _file_name(text: str, language: str) -> str:
    """The first file that `text` names and that can hold this language."""
    known = _extensions()
    for match in FILE_NAME.finditer(text):
        suffix = PurePosixPath(match[1]).suffix.lower() or match[1]
        fits = suffix in known.get(language, known[""]) or suffix in (".conf", ".env")
        if fits and not re.fullmatch(r"[A-Z][a-z]+\.js", match[1]):  # Node.js is no file.
            return match[1]
    return ""


@cache
def _extensions() -> dict[str, list[str]]:
    """By language, the usual one first. Code in no stated language may have any."""
    lexers = get_all_lexers(plugins=False)
    known = {
        alias: [pattern.removeprefix("*") for pattern in patterns if "[" not in pattern]
        for _, aliases, patterns, _ in lexers
        for alias in aliases
    }
    known["javascript"] += known["jsx"]
    known["typescript"] += known["tsx"]
    every = {suffix for suffixes in known.values() for suffix in suffixes if len(suffix) > 2}
    return {**known, "": [".txt", *sorted(every)]}


def _tidy(text: str) -> str:
    """Prose as a name: without its markup, and with a capital."""
    short = _shortened(re.sub(r'[*`#|>]|"{3}|-{2,}', " ", text[:400]))
    return short[:1].upper() + short[1:]


def _shortened(text: str) -> str:
    words = " ".join(text.split()).strip(" .:")
    short = shorten(words, LONGEST, placeholder="…")
    return words[: LONGEST - 1] + "…" if short == "…" else short
