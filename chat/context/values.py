"""A chat as the planner sees it. All counts are tiktoken's; `Budget` knows the model's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Literal, NotRequired, TypedDict

from chat.llm.values import Call, Echo, Image, ToolSchema

Role = Literal["user", "assistant"]

SLOTS = 100_000


def position(depth: int, index: int = 0) -> int:
    """One number that orders the files and tool calls of a branch."""
    return depth * SLOTS + index


@dataclass(frozen=True, slots=True)
class Cutoffs:
    """How far each step of shortening has gone. It affects whatever stands before its cutoff."""

    files: int = 0  # position: files are placeholders
    results: int = 0  # position: tool results are placeholders
    activity: int = 0  # position: tool calls and their results are left out
    summary: int = 0  # depth: messages are covered by the summary


class FileUse(StrEnum):
    WHOLE = "whole"
    SEARCHED = "searched"
    MOVED = "moved"  # attached again further on, and sent there
    UNSEEN = "unseen"  # an image, for a model that takes none
    WITHHELD = "withheld"  # excluded, deleted or unreadable
    REMOVED = "removed"  # by a compaction
    READING = "reading"  # a reply waits for it
    DELETED = "deleted"  # it was all that the question held


@dataclass(frozen=True, slots=True)
class AttachedFile:
    id: int
    position: int
    name: str
    text: str
    tokens: int
    use: FileUse = FileUse.WHOLE
    image: Image | None = None
    preface: str = ""  # what the model is told about its text, also when it is searched
    shows_image: bool = True

    def use_under(self, cutoffs: Cutoffs) -> FileUse:
        """Its use, given that a whole file is removed by a placeholder or by the summary."""
        removed = self.position < max(cutoffs.files, position(cutoffs.summary))
        return FileUse.REMOVED if removed and self.use is FileUse.WHOLE else self.use

    def is_sent(self, cutoffs: Cutoffs) -> bool:
        return self.use_under(cutoffs) is FileUse.WHOLE


@dataclass(frozen=True, slots=True)
class ToolUse:
    """A call with its result: one value, so that nothing can part them."""

    position: int
    call: Call
    call_tokens: int
    result: str
    result_tokens: int


@dataclass(frozen=True, slots=True)
class Round:
    """What the model said before a batch of tool calls, and the batch."""

    said: str
    said_tokens: int
    uses: tuple[ToolUse, ...]
    echo: Echo | None = None

    @property
    def position(self) -> int:
        return self.uses[0].position


@dataclass(frozen=True, slots=True)
class Entry:
    """A message. A reply's `text` follows its `rounds`."""

    id: int
    depth: int
    role: Role
    text: str
    tokens: int
    files: tuple[AttachedFile, ...] = ()
    rounds: tuple[Round, ...] = ()
    day: date | None = None  # on which its turn was answered, in the user's time zone
    opens_day: bool = False  # it is a question, and the turn before it is of another day

    @property
    def uses(self) -> Iterator[ToolUse]:
        return (use for round_ in self.rounds for use in round_.uses)


@dataclass(frozen=True, slots=True)
class RenderedSummary:
    text: str
    tokens: int
    id: int | None = None


@dataclass(frozen=True, slots=True)
class Preamble:
    """The part of a request that is never shortened."""

    instructions: str = ""
    pins: tuple[str, ...] = ()
    tools: tuple[ToolSchema, ...] = ()
    pin_ids: tuple[int, ...] = ()


class Reference(TypedDict):
    """How a receipt stores a `Recalled`."""

    message_id: int | None
    file_id: int | None
    start: int
    end: int
    version_id: NotRequired[int]
    label: NotRequired[str]


@dataclass(frozen=True, slots=True)
class Recalled:
    """Exact older words: characters `start` to `end` of a message or of a searched file."""

    text: str
    start: int
    end: int
    message_id: int | None = None
    role: Role | None = None
    at: datetime | None = None  # in the user's time zone
    file_id: int | None = None
    source: str = ""  # a file's name and the place in it, or a document's name
    version_id: int | None = None  # of a document
    label: str = ""  # what the model is told of it. Receipts store this, so it quotes nobody.

    @property
    def reference(self) -> Reference:
        found = Reference(
            message_id=self.message_id, file_id=self.file_id, start=self.start, end=self.end
        )
        if self.version_id:
            found["version_id"] = self.version_id
        if self.label:
            found["label"] = self.label
        return found


@dataclass(frozen=True, slots=True)
class Recollection:
    """What was recalled for one question, and the removed files that match it."""

    passages: tuple[Recalled, ...] = ()  # the best first
    tokens: int = 0
    unsent_files: tuple[int, ...] = ()
    cut_short: bool = False  # more was found than a slow server could read in time
    above: tuple[Reference, ...] = ()  # the documents that it needs, and an earlier turn carries


@dataclass(frozen=True, slots=True)
class Transcript:
    """The end of a branch, from where its summary stops.

    `open` says that the last turn is still being answered. A branch far longer than the window is
    not loaded whole: `unread` counts the tokens between the summary and the first entry.
    """

    entries: tuple[Entry, ...]
    preamble: Preamble = Preamble()
    cutoffs: Cutoffs = Cutoffs()
    summary: RenderedSummary | None = None
    open: bool = False
    unread: int = 0
    zone: str = "UTC"
    recollections: Mapping[int, Recollection] = field(default_factory=dict)  # by question id

    @property
    def files(self) -> Iterator[AttachedFile]:
        return (file for entry in self.entries for file in entry.files)
