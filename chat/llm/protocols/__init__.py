"""One module for each wire format, each with the names that `Wire` lists."""

from collections.abc import Callable, Iterator
from typing import Protocol

from chat.llm.protocols import anthropic, ollama, openai, responses
from chat.llm.transport import Json
from chat.llm.values import Endpoint, Finished, Part, Request


class Reader(Protocol):
    def feed(self, chunk: Json) -> Iterator[Part]: ...

    def finish(self) -> Finished | None:
        """How the reply ended, or None until the server has said that it is over."""


class Wire(Protocol):
    @property
    def Reader(self) -> Callable[[Json], Reader]: ...

    def url(self, endpoint: Endpoint) -> str: ...

    def models_url(self, endpoint: Endpoint) -> str: ...

    def body(self, endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json: ...


WIRES: dict[str, Wire] = {
    "anthropic": anthropic,
    "ollama": ollama,
    "openai": openai,
    "responses": responses,
}
