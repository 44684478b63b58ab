"""How to reach an MCP server, as a plain value."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from chat.models import ToolServer


@dataclass(frozen=True, slots=True)
class Address:
    command: tuple[str, ...]
    url: str
    timeout: int
    secrets: Mapping[str, str] = field(repr=False)

    @classmethod
    def of(cls, server: ToolServer) -> Self:
        command = tuple(shlex.split(server.command))
        return cls(command, server.url, server.timeout, server.secrets)

    def redacted(self, text: str) -> str:
        for secret in filter(None, self.secrets.values()):
            text = text.replace(secret, "…")
        return text


class Unreachable(Exception):
    """No connection came about. `status` is the last HTTP status, if there was one."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status
