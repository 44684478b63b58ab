"""LoCoMo and BEAM, read in their published formats."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Said:
    role: str
    text: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Probe:
    question: str
    evidence: tuple[Said, ...]
    kind: str
    answer: str = ""


@dataclass(frozen=True, slots=True)
class Chat:
    name: str
    messages: tuple[Said, ...]
    probes: tuple[Probe, ...]


LOCOMO_KINDS = {1: "multi_hop", 2: "temporal", 3: "open_domain", 4: "single_hop"}


def locomo(path: Path) -> Iterator[Chat]:
    """`path` is the published JSON file."""
    for sample in json.loads(path.read_bytes()):
        said = dict(_locomo_messages(sample["conversation"]))
        probes = [
            Probe(qa["question"], tuple(said[id] for id in qa["evidence"]), kind)
            for qa in sample["qa"]
            if (kind := LOCOMO_KINDS.get(qa["category"]))
            and qa.get("evidence")
            and all(id in said for id in qa["evidence"])
        ]
        yield Chat(sample["sample_id"], tuple(said.values()), tuple(probes))


def _locomo_messages(conversation: dict[str, Any]) -> Iterator[tuple[str, Said]]:
    for session in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
        at = _date(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for turn in conversation[session]:
            role = "user" if turn["speaker"] == conversation["speaker_a"] else "assistant"
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield turn["dia_id"], Said(role, f"{turn['speaker']}: {turn['text']}{photo}", at)


def beam(folder: Path) -> Iterator[Chat]:
    """`folder` has a numbered folder for each chat."""
    for path in sorted(folder.glob("*/chat.json"), key=lambda path: int(path.parent.name)):
        messages = list(_beam_messages(json.loads(path.read_bytes())))
        uses = Counter(id for id, _ in messages)
        said = {id: message for id, message in messages if uses[id] == 1}
        questions = path.parent / "probing_questions" / "probing_questions.json"
        probes = [
            Probe(probe["question"], tuple(said[id] for id in ids), kind, probe.get("answer", ""))
            for kind, of_kind in json.loads(questions.read_bytes()).items()
            for probe in of_kind
            if (ids := list(dict.fromkeys(_flat(probe.get("source_chat_ids") or []))))
            and all(id in said for id in ids)
        ]
        yield Chat(path.parent.name, tuple(message for _, message in messages), tuple(probes))


def _beam_messages(batches: list[dict[str, Any]]) -> Iterator[tuple[int, Said]]:
    at = datetime(2024, 1, 1, tzinfo=UTC)
    for message in (each for batch in batches for turn in batch["turns"] for each in turn):
        if anchor := message.get("time_anchor"):
            at = _date(anchor, "%B-%d-%Y")
        yield message["id"], Said(message["role"], message["content"].split("->->")[0].strip(), at)


def _flat(ids: Any) -> Iterator[int]:
    if isinstance(ids, dict | list):
        for part in ids.values() if isinstance(ids, dict) else ids:
            yield from _flat(part)
    else:
        yield ids


def _date(text: str, form: str) -> datetime:
    return datetime.strptime(text, form).replace(tzinfo=UTC)
