"""One module for each wire format, with the same three names: `url`, `body` and `Reader`."""

from collections.abc import Callable, Iterator
from typing import Protocol

from chat.llm.protocols import anthropic, ollama, openai
from chat.llm.transport import Json
from chat.llm.values import Endpoint, Finished, Reasoning, Request, Text


class Reader(Protocol):
    def feed(self, chunk: Json) -> Iterator[Text | Reasoning]: ...

    def finish(self) -> Finished | None:
        """None unless the server said that the reply was over."""


class Wire(Protocol):
    @property
    def Reader(self) -> Callable[[Json], Reader]: ...

    def url(self, endpoint: Endpoint) -> str: ...

    def body(self, endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json: ...


def of(endpoint: Endpoint) -> Wire:
    native: dict[str, Wire] = {"anthropic": anthropic, "ollama": ollama}
    return native.get(endpoint.provider, openai)
