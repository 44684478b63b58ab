"""What the model saw. A receipt holds references to rows that never change, and no text."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import cast
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import recall
from chat.context import sizes, values, wording
from chat.context.request import assemble
from chat.context.sections import SECTIONS, Instructions, Receipt, Section, Tools
from chat.context.values import (
    Cutoffs,
    Entry,
    FileUse,
    Recalled,
    Recollection,
    Round,
    Transcript,
    position,
)
from chat.llm.values import ChatMessage, ToolSchema
from chat.models import Conversation, Message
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
class Part:
    title: str
    lines: list[Line]

    @property
    def tokens(self) -> int:
        return sum(line.tokens for line in self.lines)


def make(conversation: Conversation, state: ContextState) -> Receipt:
    """Record what the request for `state` is made of."""
    transcript = state.transcript
    receipt: dict[str, object] = {
        "preamble": _preamble_id(conversation, transcript.preamble),
        "reach": asdict(transcript.cutoffs),
        "ratio": state.budget.calibration.ratio,
        "max_tokens": state.budget.reply,
    }
    for section in SECTIONS:
        receipt |= section.record(transcript)
    return cast(Receipt, receipt)


def rebuild(reply: Message) -> list[Part]:
    """The reply's last request, in parts, with the model's counts. Empty without a receipt."""
    if not reply.receipt:
        return []
    receipt: Receipt = reply.receipt
    transcript = _transcript(reply, receipt)

    def line(role: str, text: str, frame: int = sizes.FRAME) -> Line:
        return Line(role, text, round((count(text) + frame) * receipt["ratio"]))

    def added_by(section: Section) -> Part:
        texts = (section.before(entry, transcript) for entry in transcript.entries)
        return Part(_(section.title), [line("user", text, 0) for text in texts if text])

    messages = list(assemble(transcript, receipt["max_tokens"], sections=()).messages)
    system = [line("system", messages.pop(0).text)] if messages[0].role == "system" else []
    asked = max(
        i for i, m in enumerate(messages) if m.role == "user" and m.text != wording.CONTINUE
    )
    said = [line(message.role, _whole_text(message)) for message in messages]
    schemas = (json.dumps(asdict(tool), ensure_ascii=False) for tool in transcript.preamble.tools)
    parts = [
        Part(_(Instructions.title), system),
        Part(_(Tools.title), [line("tool", schema) for schema in schemas]),
        *map(added_by, SECTIONS),
        Part(_("Earlier messages"), said[:asked]),
        Part(_("This turn"), said[asked:]),
    ]
    return [part for part in parts if part.lines]


def _preamble_id(conversation: Conversation, preamble: values.Preamble) -> int:
    fields = {"instructions": preamble.instructions, "tools": [asdict(t) for t in preamble.tools]}
    fingerprint = hashlib.sha256(json.dumps(fields).encode()).hexdigest()
    known = conversation.preambles.filter(fingerprint=fingerprint).values_list("pk", flat=True)
    return known.first() or conversation.preambles.create(fingerprint=fingerprint, **fields).pk


def _transcript(reply: Message, receipt: Receipt) -> Transcript:
    conversation, cutoffs = reply.conversation, Cutoffs(**receipt["reach"])
    path = _path_to(reply, cutoffs.summary)
    zone = ZoneInfo(receipt["zone"]) if "zone" in receipt else None
    with timezone.override(zone):
        recollections = _recollections(reply, receipt)
    loader = Loader(
        conversation, cutoffs, UNLIMITED, sees_images=True, words=True, zone=zone, withholds=False
    )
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
    summary = conversation.summaries.filter(pk=receipt["summary"] or 0).first()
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
        recollections=recollections,
    )


def _recollections(reply: Message, receipt: Receipt) -> dict[int, Recollection]:
    """The recall that the request carried, with a note if some of it has been erased."""
    found, whole = recall.recollections({reply.pk, *dict(receipt.get("carried", []))})
    if not whole and reply.parent_id in found:
        note = Recalled(ERASED, 0, 0, source=ERASED)
        found[reply.parent_id] = Recollection((*found[reply.parent_id].passages, note))
    return found


def _path_to(reply: Message, start: int) -> QuerySet[Message]:
    span = reply.conversation.messages.filter(depth__range=(start, reply.depth))
    aside = reply.path_aside(start)
    return span.filter(pk__in=aside) | span.filter(
        on_branch=True, depth__lte=reply.depth - len(aside)
    )


def _as_sent(entry: Entry, receipt: Receipt, cutoffs: Cutoffs) -> Entry:
    """`entry` with its files and results as they were sent, whatever has become of them since."""
    here = {file.position: file for file in entry.files}
    files = []
    for place, use in receipt["files"]:
        if place in here:
            files += with_contents([replace(here[place], use=FileUse(use))], cutoffs)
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


def _whole_text(message: ChatMessage) -> str:
    return wording.paragraphs([message.text, *(f"{c.name}({c.arguments})" for c in message.calls)])
