"""What the model saw. A receipt holds references to rows that never change, and no text."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from chat import recall
from chat.context import recalled, sizes, values, wording
from chat.context.request import assemble
from chat.context.values import Cutoffs, Entry, FileUse, Round, Transcript, position
from chat.llm.values import ChatMessage, ToolSchema
from chat.models import Conversation, Message
from chat.recall import Recollection
from chat.state.entries import Loader, with_contents
from chat.state.transcripts import ContextState
from knowledge.tokens import count

ERASED = "[Erased]"
UNLIMITED = 10**9


@dataclass(frozen=True, slots=True)
class Line:
    role: str
    text: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    lines: list[Line]

    @property
    def tokens(self) -> int:
        return sum(line.tokens for line in self.lines)


def make(
    conversation: Conversation, state: ContextState, recollection: Recollection
) -> dict[str, Any]:
    transcript, reply = state.transcript, state.transcript.entries[-1]
    uses = [use for entry in transcript.entries for round_ in entry.rounds for use in round_.uses]
    return {
        "preamble": _preamble_id(conversation, transcript.preamble),
        "pins": state.pin_ids,
        "summary": state.compaction.summary_id if state.compaction else None,
        "reach": asdict(transcript.cutoffs),
        "blank": [entry.id for entry in transcript.entries if not entry.text],
        "files": [
            [file.position, file.use] for entry in transcript.entries for file in entry.files
        ],
        "withheld": [use.position for use in uses if use.result == wording.RESULT_WITHHELD],
        "rounds": len(reply.rounds),
        "continues": len(reply.text),
        "recalled": [
            {"message_id": p.message_id, "file_id": p.file_id, "start": p.start, "end": p.end}
            for p in recollection.passages
        ],
        "unsent_files": list(recollection.unsent_files),
        "ratio": state.budget.calibration.ratio,
        "max_tokens": state.budget.reply,
    }


def rebuild(reply: Message) -> list[Section]:
    """The reply's last request, by section, with the model's counts. Empty without a receipt."""
    if not (receipt := reply.receipt):
        return []
    transcript = _transcript(reply, receipt)
    passages = recall.quote(receipt["recalled"])
    quoted = recalled.render(passages)
    messages = list(assemble(transcript, receipt["max_tokens"], quoted).messages)

    def line(role: str, text: str, frame: int = sizes.FRAME) -> Line:
        return Line(role, text, round((count(text) + frame) * receipt["ratio"]))

    system = [line("system", messages.pop(0).text)] if messages[0].role == "system" else []
    summary = transcript.summary.text if transcript.summary else ""
    messages[0] = replace(messages[0], text=_without(messages[0].text, summary))
    asked = max(
        i for i, m in enumerate(messages) if m.role == "user" and m.text != wording.CONTINUE
    )
    messages[asked] = replace(messages[asked], text=_without(messages[asked].text, quoted))
    said = [line(message.role, _whole_text(message)) for message in messages]
    erased = [ERASED] if len(passages) < len(receipt["recalled"]) else []
    schemas = (json.dumps(asdict(tool), ensure_ascii=False) for tool in transcript.preamble.tools)
    sections = [
        Section(_("Instructions and pins"), system),
        Section(_("Tools"), [line("tool", schema) for schema in schemas]),
        Section(_("Summary"), [line("user", summary, 0)] if summary else []),
        Section(_("Earlier messages"), [each for each in said[:asked] if each.text]),
        Section(_("Recalled"), [line("user", text, 0) for text in [quoted, *erased] if text]),
        Section(_("This turn"), said[asked:]),
    ]
    return [section for section in sections if section.lines]


def _preamble_id(conversation: Conversation, preamble: values.Preamble) -> int:
    fields = {"instructions": preamble.instructions, "tools": [asdict(t) for t in preamble.tools]}
    fingerprint = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    known = conversation.preambles.filter(fingerprint=fingerprint).values_list("pk", flat=True)
    return known.first() or conversation.preambles.create(fingerprint=fingerprint, **fields).pk


def _transcript(reply: Message, receipt: dict[str, Any]) -> Transcript:
    conversation, cutoffs = reply.conversation, Cutoffs(**receipt["reach"])
    path = _path_to(reply, cutoffs.summary)
    loader = Loader(conversation, cutoffs, UNLIMITED, sees_images=True, words=True, withholds=False)
    *before, own = loader.path(path)
    own = replace(
        own, rounds=own.rounds[: receipt["rounds"]], text=own.text[: receipt["continues"]]
    )
    blank = set(receipt["blank"])
    entries = [
        replace(entry, text="" if entry.id in blank else entry.text or ERASED) for entry in before
    ]
    stored = conversation.preambles.get(pk=receipt["preamble"])
    pins = dict(conversation.pins.filter(pk__in=receipt["pins"]).values_list("pk", "text"))
    summary = conversation.summaries.filter(pk=receipt["summary"]).first()
    return Transcript(
        tuple(_as_sent(entry, receipt, cutoffs) for entry in [*entries, own]),
        values.Preamble(
            stored.instructions,
            tuple(pins.get(pk, ERASED) for pk in receipt["pins"]),
            tuple(ToolSchema(**tool) for tool in stored.tools),
        ),
        cutoffs,
        values.RenderedSummary(summary.text if summary else ERASED, 0)
        if receipt["summary"]
        else None,
        open=True,
    )


def _path_to(reply: Message, start: int) -> QuerySet[Message]:
    span = reply.conversation.messages.filter(depth__range=(start, reply.depth))
    parents = dict(span.filter(on_branch=False).values_list("pk", "parent"))
    aside: list[int] = []
    pk: int | None = reply.pk
    while pk and pk in parents:
        aside.append(pk)
        pk = parents[pk]
    return span.filter(pk__in=aside) | span.filter(
        on_branch=True, depth__lte=reply.depth - len(aside)
    )


def _as_sent(entry: Entry, receipt: dict[str, Any], cutoffs: Cutoffs) -> Entry:
    """Files may have been excluded, searched or deleted since."""
    here = {file.position: file for file in entry.files}
    files = []
    for place, use in receipt["files"]:
        if place in here:
            file = replace(here[place], use=FileUse(use))
            files += with_contents([file]) if wording.is_sent(file, cutoffs) else [file]
        elif position(entry.depth) <= place < position(entry.depth + 1):
            files.append(values.AttachedFile(0, place, ERASED, ERASED, 0, FileUse(use)))
    rounds = tuple(_withholding(round_, receipt["withheld"]) for round_ in entry.rounds)
    return replace(entry, files=tuple(files), rounds=rounds)


def _withholding(round_: Round, positions: list[int]) -> Round:
    uses = (
        sizes.with_result(use, wording.RESULT_WITHHELD) if use.position in positions else use
        for use in round_.uses
    )
    return replace(round_, uses=tuple(uses))


def _without(text: str, part: str) -> str:
    """`text` without `part`, which the request had joined to it as a paragraph."""
    if text == part:
        return ""
    return text.replace(f"{part}\n\n", "", 1) if part else text


def _whole_text(message: ChatMessage) -> str:
    return wording.paragraphs([message.text, *(f"{c.name}({c.arguments})" for c in message.calls)])
