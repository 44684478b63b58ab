"""Requests and replies as plain values, the same for every provider."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from chat.llm.providers import PRESETS, Preset

# What a provider wants back, unchanged, with the tool calls that it came with: signed reasoning.
Echo = Mapping[str, Any]
TOOL = "tool "


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: str
    url: str
    model: str
    window: int
    key: str = field(default="", repr=False)
    hosted: bool = False
    timeout: float | None = None  # seconds to wait for the first token, if the owner set them
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    thinks: bool = False  # the model is known to be able to think before it answers
    refused: frozenset[str] = frozenset()  # "tools" and "images", if it has refused them of late
    fixed_allowance: bool = False  # the owner set the reply allowance, so thinking is part of it
    effort: str = ""  # "none", "low", "medium" or "high"; empty for the model's default
    temperature: float | None = None

    @property
    def preset(self) -> Preset:
        return PRESETS[self.provider]

    @property
    def free(self) -> bool:
        """Whether requests are known to cost nothing. A local address may be a paid gateway's."""
        return self.preset.engine and not self.hosted


@dataclass(frozen=True, slots=True)
class Image:
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class ToolSchema:
    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: tuple[Image, ...] = ()
    calls: tuple[Call, ...] = ()
    echo: Echo | None = None
    answers: Call | None = None


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[ChatMessage, ...]
    max_tokens: int
    tools: tuple[ToolSchema, ...] = ()
    background: bool = False  # for a summary or a title, which nobody is waiting to read

    @property
    def resumes(self) -> bool:
        """Whether it ends with the start of the reply, for the model to go on from."""
        return self.messages[-1].role == "assistant"


@dataclass(frozen=True, slots=True)
class Usage:
    """What a request cost, by the server's own count. None stands for what it does not report."""

    prompt: int  # the whole request, cached tokens included
    completion: int
    cached: int | None = None
    read_seconds: float | None = None  # spent on the tokens that were not cached

    @property
    def read(self) -> int | None:
        """The tokens of the prompt that the server had to read anew."""
        return None if self.cached is None else self.prompt - self.cached


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str


@dataclass(frozen=True, slots=True)
class WasReasoning:
    """`text`, which is all that has come as `Text` so far, has turned out to be reasoning."""

    text: str


@dataclass(frozen=True, slots=True)
class Backoff:
    """The server is busy, and will be asked again after `seconds`."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Progress:
    """The server has read `done` of the `total` tokens that its cache lacked, in `seconds`."""

    done: int
    total: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Finished:
    cut_off: bool = False
    calls: tuple[Call, ...] = ()
    usage: Usage | None = None
    echo: Echo | None = None
    window: int | None = None  # if the server named it in refusing a longer reply
    filtered: bool = False  # the provider stopped the reply for its content
    # What the server refused, so that the request went without it, and in which words. A key is
    # "tools", "images", or `TOOL` followed by a tool's name.
    left_out: Mapping[str, str] = field(default_factory=dict)


Part = Text | Reasoning | WasReasoning | Progress
Event = Part | Backoff | Finished


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_off: bool
    usage: Usage | None
