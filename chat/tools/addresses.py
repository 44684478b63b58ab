"""How to reach an MCP server, as a plain value."""

import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from chat.models import ToolServer

WINDOWS = sys.platform == "win32"


def split_command(command: str) -> tuple[str, ...]:
    """Split a command line into words. On Windows a backslash is part of a path, not an escape."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if WINDOWS:
        words.escape, words.quotes = "", '"'
    return tuple(words)


@dataclass(frozen=True, slots=True)
class Address:
    command: tuple[str, ...]
    url: str
    timeout: int
    secrets: Mapping[str, str] = field(repr=False)

    @classmethod
    def of(cls, server: ToolServer) -> Self:
        command = split_command(server.command)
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
