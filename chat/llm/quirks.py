"""What servers have refused, so that later requests leave it out.

This is kept by the process: learning it again after a restart costs one refused request.
"""

from dataclasses import dataclass

from chat.llm.values import Endpoint


@dataclass(frozen=True, slots=True)
class Quirks:
    max_tokens: int | None = None
    refused: frozenset[str] = frozenset()
    thinks: bool = False


_learned: dict[tuple[str, str], Quirks] = {}


def of(endpoint: Endpoint) -> Quirks:
    known = Quirks(refused=frozenset(endpoint.preset.refuses))
    return _learned.get((endpoint.url, endpoint.model), known)


def learn(endpoint: Endpoint, quirks: Quirks) -> None:
    _learned[endpoint.url, endpoint.model] = quirks


def forget() -> None:
    _learned.clear()
