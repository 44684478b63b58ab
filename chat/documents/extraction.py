"""Finds the spans of a message that may be documents, by their shape and the words around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt

from chat.documents import cues

MOST_CHARACTERS = 400_000  # of a message
REQUEST_CHARACTERS = 600  # How much of the request for a document is read.
MOST_CANDIDATES = 12  # in a message
# Sizes are in bytes of UTF-8, which follow the amount said across scripts better than characters.
SMALLEST_CODE = 200
SMALLEST_DRAFT = 350
SMALLEST_PASTE = 700
LARGE = 1_500
SHORT_REMARK = 140
LONG_REMARK = 320

PROSE_LANGUAGES = {"markdown", "md", "text", "txt", "plaintext", "plain"}
OUTPUT_LANGUAGES = {"console", "output", "log", "logs", "traceback", "pytb", "shell-session"}
ALIASES = {
    alias: language
    for language, aliases in [
        ("bash", "sh shell zsh"),
        ("python", "py python3"),
        ("javascript", "js"),
        ("typescript", "ts"),
        ("yaml", "yml"),
    ]
    for alias in aliases.split()
}
FILE_NAME = re.compile(
    r"(?<![\w./@-])(?:[\w.-]{1,40}/){0,6}"
    r"([\w-][\w.-]{0,60}\.[A-Za-z][A-Za-z0-9]{0,5}|Dockerfile|Makefile)(?![\w(/]|\.\w)"
)

_parser = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CODE_LINE = re.compile(r"^(?: {2,}|\t)\S|[;{}]\s*$|^(?:def|class|import|from|#include) ", re.M)
_FAILURE = re.compile(
    r"^(?:Traceback \(most|\s+at \S+ ?\(.*:\d+|\[?\d{4}-\d\d-\d\d[ T]\d\d:)", re.M
)
_ROW = re.compile(r" *\|.*\||[^\t]+\t[^\t]+\t")
_OUTLINE = re.compile(r"^(?:\d+\. (?:\*\*|.{160})|#+ (?:\w+ )?\d+[.:] | {2,}[-*] )", re.M)


class Standing(IntEnum):
    """What a span can be without further evidence."""

    FRAGMENT = 0  # an amendment to a known document, or nothing
    REVISION = 1  # a version of a known document, or nothing
    DOCUMENT = 2


@dataclass(frozen=True, slots=True)
class Candidate:
    start: int
    end: int
    text: str
    kind: str
    standing: Standing
    language: str = ""
    introduction: str = ""  # the words that lead up to it


@dataclass(frozen=True, slots=True)
class _Block:
    type: str
    start: int
    end: int
    text: str
    info: str = ""


def candidates(text: str, request: str, *, pasted: bool) -> list[Candidate]:
    """The possible documents in a message. `request` is what it answers, unless it is `pasted`."""
    plain = "```" not in text and "~~~" not in text
    if len(text) > MOST_CHARACTERS or (plain and "\n" not in text and size(text) < SMALLEST_DRAFT):
        return []
    blocks, fences = _parse(text)
    fenced = [_fenced(text, fence, request) for fence in fences if fence.text.strip()]
    fenced = [each for each in fenced if each.language not in OUTPUT_LANGUAGES]
    fenced = [each for each in fenced if len(_FAILURE.findall(each.text[:2000])) < 1 + (not pasted)]
    prose = _prose(text, blocks, request, pasted) if blocks else None
    if prose and prose.standing is Standing.DOCUMENT and (not fences or _is_titled(prose.text)):
        return [prose]
    found = [*fenced, *_set_apart(text, blocks), *([prose] if prose and not fences else [])]
    found = sorted(found, key=lambda each: (-each.standing, each.start - each.end))
    return found[:MOST_CANDIDATES]


def whole(text: str) -> Candidate:
    """A message that the user made a document: its one block of code, or else all of it."""
    _, fences = _parse(text[:MOST_CHARACTERS])
    if len(fences) == 1 and 2 * len(fences[0].text) > len(text):
        return _fenced(text, fences[0], "")
    return Candidate(0, len(text), text, _kind(text), Standing.DOCUMENT)


def fenced(text: str, language: str = "") -> str:
    """`text` as a Markdown code block, which nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language.replace('`', '')}\n{text}\n{fence}"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _parse(text: str) -> tuple[list[_Block], list[_Block]]:
    """The outermost blocks, and the contents of the closed fences at any depth."""
    lines = _LINE.findall(text)
    offsets = [0, *accumulate(map(len, lines))]

    def block(type: str, first: int, last: int, info: str = "") -> _Block:
        start = offsets[min(first, len(lines))]
        words = text[start : offsets[min(last, len(lines))]].rstrip()
        return _Block(type, start, start + len(words), words, info)

    blocks, fences = [], []
    for token in _parser.parse(text):
        if not token.map:
            continue
        first, last = token.map
        if not token.level:
            blocks.append(block(token.type.removesuffix("_open"), first, last))
        if token.type == "fence" and last - first > 2 and token.markup in lines[last - 1]:
            fences.append(block("fence", first + 1, last - 1, token.info))
    return blocks, fences


def _fenced(text: str, fence: _Block, request: str) -> Candidate:
    language, _, rest = fence.info.strip().replace(":", " ").partition(" ")
    language = ALIASES.get(language.lower(), language.lower())[:30]
    before = text[max(0, fence.start - LONG_REMARK) : fence.start].rstrip().rpartition("\n")[0]
    before = re.split(r"```|~~~", before)[-1].strip()
    introduction = f"{before.rpartition(chr(10) * 2)[2]} {rest}".strip()
    share = len(fence.text) / len(text)
    standing = Standing.FRAGMENT
    if size(fence.text) >= SMALLEST_CODE and fence.text.count("\n") >= 3 and language != "diff":
        named = FILE_NAME.search(introduction) is not None
        asked = cues.MAKE.is_in(request) and share > 0.2
        stands = share > 0.4 or size(fence.text) > LARGE or named or asked
        standing = Standing.DOCUMENT if stands else Standing.REVISION
    kind = "draft" if language in PROSE_LANGUAGES else "code"
    language = "" if language in PROSE_LANGUAGES else language
    return Candidate(fence.start, fence.end, fence.text, kind, standing, language, introduction)


def _prose(text: str, blocks: Sequence[_Block], request: str, pasted: bool) -> Candidate | None:
    """The message without the remarks that open and close it."""
    opening = _opening_remarks(blocks, pasted)
    body = list(blocks[opening:])
    rules = [number for number, block in enumerate(body) if block.type == "hr"]
    if rules and rules[0] == 0 and len(rules) > 1 and 2 * body[rules[-1]].start > len(text):
        body = body[: rules[-1]]
    elif len(body) > 1 and _is_closing_remark(body[-1]):
        body.pop()
    if not (body := [block for block in body if block.type != "hr"]):
        return None
    start, end = body[0].start, body[-1].end
    introduction = " ".join(block.text for block in blocks[:opening])
    words = text[start:end]
    found = Candidate(start, end, words, _kind(words), Standing.FRAGMENT, "", introduction)
    if size(words) < (SMALLEST_CODE if found.kind == "table" else SMALLEST_DRAFT):
        standing = Standing.REVISION if size(words) >= SMALLEST_CODE else Standing.FRAGMENT
        return replace(found, standing=standing) if introduction and not pasted else None
    is_draft = _is_paste(found) if pasted else _draft_score(found, request) >= 2
    return replace(found, standing=Standing.DOCUMENT if is_draft else Standing.REVISION)


def _opening_remarks(blocks: Sequence[_Block], pasted: bool) -> int:
    """How many short paragraphs present what follows: by a colon, a rule or a title."""
    for number, (block, following) in enumerate(pairwise(blocks[:3]), 1):
        if block.type != "paragraph" or size(block.text) > LONG_REMARK or _is_titled(block.text):
            break
        if cues.GREETING.is_in(block.text[:12]):
            break
        presents = following.type in ("hr", "table", "blockquote") or _is_titled(following.text)
        presents |= cues.GREETING.is_in(following.text[:12]) or (pasted and _is_errand(block.text))
        presents |= cues.PRESENT.is_in(block.text) and cues.WORK.is_in(block.text)
        if block.text.rstrip("*_ ").endswith((":", "：")) or presents:
            return number
    return 0


def _is_errand(text: str) -> bool:
    """As in "Could you proofread my essay?"."""
    return any(cue.is_in(text) for cue in (cues.WORK, cues.EDIT, cues.REVISE, cues.PRESENT))


def is_outline(text: str) -> bool:
    """Whether it has the numbered points and nested bullets in which models give advice."""
    return len(_OUTLINE.findall(text)) >= 3


def _is_closing_remark(block: _Block) -> bool:
    if block.type != "paragraph" or size(block.text) > LONG_REMARK:
        return False
    return cues.REMARK.is_in(block.text)


def _is_titled(text: str) -> bool:
    return bool(re.match(r"#{1,2} |\*\*[^*\n]{1,100}(?<![:：])\*\*[ \t]*(?:\r?\n|$)", text))


def _kind(text: str) -> str:
    lines = [line for line in text.splitlines() if line.strip()]
    if 5 * sum(len(line) for line in lines if _ROW.match(line)) > 2 * len(text):
        return "table"
    listed = sum(line.lstrip()[0] in "-*" for line in lines)
    return "code" if 2 * (len(_CODE_LINE.findall(text)) - listed) > len(lines) > 3 else "draft"


def _is_paste(found: Candidate) -> bool:
    """Whether the user brought these words, as against writing a long message."""
    if _FAILURE.search(found.text):
        return False
    if found.kind != "draft" or _is_titled(found.text) or cues.GREETING.is_in(found.text[:20]):
        return True
    smallest = SMALLEST_DRAFT if _is_errand(found.introduction) else SMALLEST_PASTE
    return bool(found.introduction) and size(found.text) >= smallest


def _draft_score(found: Candidate, request: str) -> int:
    """The evidence that a reply is a piece of work, as against an explanation or advice."""
    introduction = re.split(r"(?<=[.!?。！])\s+", found.introduction)[-1]
    asks = "?" in request or "？" in request
    ordered = cues.MAKE.is_in(request) or (cues.REVISE.is_in(request) and not asks)
    return sum(
        weight
        for weight, holds in [
            (2, 0 < size(found.introduction) <= SHORT_REMARK),
            (1, ordered),
            (1, ordered and cues.WORK.is_in(request)),
            (1, cues.WORK.is_in(introduction) or cues.REVISE.is_in(introduction)),
            (1, _is_titled(found.text)),
            (2, found.kind == "table"),
            (2, cues.GREETING.is_in(found.text[:20])),
            (-2, cues.ADVICE.is_in(introduction)),
            (-2, is_outline(found.text)),
            (-1, asks and not ordered and not cues.POLITE.is_in(request)),
        ]
        if holds
    )


def _set_apart(text: str, blocks: Sequence[_Block]) -> Iterator[Candidate]:
    """Tables, quotations and what stands between two rules, within a longer answer."""
    rules = [number for number, block in enumerate(blocks) if block.type == "hr"]
    runs = [(first + 1, last - 1) for first, last in zip(rules[::2], rules[1::2], strict=False)]
    runs += [(n, n) for n, block in enumerate(blocks) if block.type in ("table", "blockquote")]
    for first, last in runs:
        start, end = blocks[first].start, blocks[last].end
        words = text[start:end]
        if size(words) < SMALLEST_DRAFT or "```" in words:
            continue
        before = [block.text for block in blocks[max(0, first - 2) : first] if block.type != "hr"]
        introduction = before[-1][-LONG_REMARK:] if before else ""
        presented = cues.WORK.is_in(introduction) or cues.GREETING.is_in(words[:20])
        stands = presented and not is_outline(words)
        standing = Standing.DOCUMENT if stands or 2 * len(words) > len(text) else Standing.REVISION
        yield Candidate(start, end, words, _kind(words), standing, "", introduction)
