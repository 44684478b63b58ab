"""Requests and replies as plain values, the same for every provider."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from chat.llm.providers import PRESETS, Preset

# What a provider wants back, unchanged, with the tool calls that it came with: signed reasoning.
Echo = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: str
    url: str
    model: str
    window: int
    key: str = field(default="", repr=False)
    hosted: bool = False
    timeout: float | None = None  # seconds to wait for the first token, if the owner set them

    @property
    def preset(self) -> Preset:
        return PRESETS[self.provider]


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


@dataclass(frozen=True, slots=True)
class Usage:
    """`prompt` is the whole request, cached tokens included."""

    prompt: int
    completion: int


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Reasoning:
    text: str


@dataclass(frozen=True, slots=True)
class Backoff:
    """The server is busy, and will be asked again after `seconds`."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Finished:
    cut_off: bool = False
    calls: tuple[Call, ...] = ()
    usage: Usage | None = None
    echo: Echo | None = None
    window: int | None = None  # if the server named it in refusing a longer reply


Event = Text | Reasoning | Backoff | Finished


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_off: bool
    usage: Usage | None
