"""A chat on its way in or out, as plain values.

Every format is read into these. Written as JSON, they are the versioned part of an export, so a
change here needs a new `VERSION`, unless it only adds a choice, or a field with a default.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Annotated, Literal

from annotated_types import Interval, MaxLen, Predicate

from chat.context.budget import DEFAULT_THRESHOLD
from chat.context.planner import Step
from chat.context.summaries import Topic
from chat.context.summaries.statements import Drop, Speaker
from chat.context.values import SLOTS, Role
from chat.documents.naming import Source
from chat.models import Version
from chat.models.spoken import joined

VERSION = 1

Count = Annotated[int, Interval(ge=0, lt=2**31)]
Position = Annotated[int, Interval(ge=0, lt=2**31 * SLOTS)]


def _is_day(text: str) -> bool:
    return not text or datetime.fromisoformat(text).date().isoformat() == text


def fingerprint(*parts: str) -> str:
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


class LazyBytes:
    """A file's bytes, which are read only by `bytes()`, so that one file is in memory at a time."""

    def __init__(self, size: int, read: Callable[[], bytes]) -> None:
        self.size, self.read = size, read

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        return self.read()


@dataclass(slots=True)
class ExportedFile:
    key: str
    name: str
    data: bytes | LazyBytes = field(repr=False)
    excluded: bool = False
    searched: bool = False
    encoding: str = ""


@dataclass(slots=True)
class Call:
    id: str
    name: str
    arguments: str
    round: Count = 0
    said: str = ""
    status: Literal["done", "failed", "declined", "unknown", "erased"] = "unknown"
    result: str = ""
    clipped: str | None = None  # what the model got, where that was not the whole result
    quoted_files: list[str] = field(default_factory=list)
    quoted_messages: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Node:
    """A message. A gap in its `files` is a file that was deleted."""

    key: str
    parent: str | None
    role: Role
    text: str = ""
    created_at: datetime | None = None
    status: Literal["done", "cut_off", "stopped", "failed", "forgotten"] = "done"
    reasoning: str = ""
    model: str = ""
    error: str = ""
    carries_summary: bool = False
    files: list[str | None] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The text that spans refer to."""
        return joined((call.said for call in self.calls), self.text)


@dataclass(slots=True)
class ExportedPin:
    key: str
    text: str
    source: str | None = None
    since: Count | None = None


@dataclass(slots=True)
class ExportedLine:
    section: Topic
    text: str
    first: Count
    last: Count
    heading: str = ""
    speaker: Speaker | None = None
    date: Annotated[str, Predicate(_is_day)] = ""
    amends: bool = False
    carried: bool = False


@dataclass(slots=True)
class ExportedStrike:
    key: str
    source: str
    text: str
    first: Count
    last: Count
    until: Count
    said: str = ""


@dataclass(slots=True)
class ExportedPiece:
    key: str
    last: str
    start: Count
    end: Count
    lines: list[ExportedLine]
    merged: bool = False
    model: str = ""
    retired: list[str] = field(default_factory=list)
    dropped: dict[Drop, Count] = field(default_factory=dict)


@dataclass(slots=True)
class ExportedSummary:
    key: str
    end: Count
    written: bool
    lines: list[ExportedLine]
    dropped: dict[Drop, Count] = field(default_factory=dict)


@dataclass(slots=True)
class ExportedCompaction:
    key: str
    through: str
    shown_after: Count
    trigger: Literal["threshold", "send", "refusal", "switch", "user"]
    undone: bool
    created_at: datetime
    files_reach: Position
    results_reach: Position
    activity_reach: Position
    summary_reach: Count
    summary: str | None
    window: Count
    tokens_before: Count
    tokens_after: Count
    freed: dict[Step, Count]
    removed_files: list[Position]
    removed_results: list[Position]
    model: str = ""
    failure: str = ""
    kept: bool = False
    made_after: str | None = None


@dataclass(slots=True)
class ExportedVersion:
    key: str
    message: str
    start: Count
    end: Count
    kind: Annotated[str, Predicate(Version.Kind.values.__contains__)]
    language: Annotated[str, MaxLen(30)] = ""
    amends: str | None = None
    marked: bool = False
    rejected_by: str | None = None


@dataclass(slots=True)
class ExportedDocument:
    """A document with its versions, each of which comes before its amendments."""

    name: Annotated[str, MaxLen(200)]
    naming: Annotated[int, Interval(ge=min(Source), le=max(Source))]
    versions: list[ExportedVersion]
    kept: bool = False


@dataclass(slots=True)
class Chat:
    """A whole chat, parents before children. Without a `key`, it is known by what it says."""

    key: str | None
    title: str = ""
    instructions: str = ""
    archived: bool = False
    sample: bool = False
    title_generated: bool = True
    threshold: int = DEFAULT_THRESHOLD
    shortens_itself: bool = True
    thinking_effort: str = ""
    temperature: Annotated[float, Interval(ge=0, le=2)] | None = None
    current: str | None = None
    nodes: list[Node] = field(default_factory=list)
    files: list[ExportedFile] = field(default_factory=list)
    pins: list[ExportedPin] = field(default_factory=list)
    strikes: list[ExportedStrike] = field(default_factory=list)
    pieces: list[ExportedPiece] = field(default_factory=list)
    summaries: list[ExportedSummary] = field(default_factory=list)
    compactions: list[ExportedCompaction] = field(default_factory=list)
    documents: list[ExportedDocument] = field(default_factory=list)
    documents_found_through: str | None = None  # Later messages are still to be searched.
    # The keys that a reply had in exports that were taken before it ended. Never exported.
    earlier_keys: dict[str, list[str]] = field(default_factory=dict)

    def keys_of(self, node: Node) -> list[str]:
        """Return the keys that `node` has had, newest first."""
        return [node.key, *reversed(self.earlier_keys.get(node.key, []))]

    def branch(self) -> list[Node]:
        """The path to `current`, oldest first."""
        path, wanted = [], self.current
        for node in reversed(self.nodes):
            if node.key == wanted:
                path.append(node)
                wanted = node.parent
        return path[::-1]
