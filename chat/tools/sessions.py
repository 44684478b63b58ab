"""Connections to MCP servers: opened when needed, and kept while they are used."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from chat.llm.transport import new_client
from chat.runtime import loop
from chat.tools.addresses import Address, Unreachable

START_SECONDS = 60
PROBE_SECONDS = 5
IDLE_SECONDS = 10 * 60
MAX_EVENT_BYTES = 32 * 1024**2
CLIENT = types.Implementation(name="longthread", version=version("longthread"))

# The SDK logs the messages that it cannot parse, and those hold what tools read.
for _name in ("mcp", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


@asynccontextmanager
async def connected(address: Address, errors: TextIO) -> AsyncIterator[Client]:
    """A client of `address`. If that is a command, what it complains of goes to `errors`."""
    statuses: dict[str, int] = {}

    async def note_status(response: httpx2.Response) -> None:
        statuses[response.request.method] = response.status_code

    async with AsyncExitStack() as stack:
        if address.url:
            http = new_client(
                address.url,
                headers=dict(address.secrets),
                timeout=None,
                event_hooks={"response": [note_status]},
            )
            transport = streamable_http_client(
                address.url,
                http_client=await stack.enter_async_context(http),
                max_sse_event_size=MAX_EVENT_BYTES,
                keep_open_on_network_error=True,
            )
        else:
            # The SDK passes on only HOME, PATH and the like. Starting elsewhere keeps a server
            # that loads a .env file from finding Longthread's.
            command, *args = address.command
            parameters = StdioServerParameters(
                command=command, args=args, env=dict(address.secrets), cwd=Path.home()
            )
            transport = stdio_client(parameters, errors)
        try:
            async with asyncio.timeout(START_SECONDS):
                client = await stack.enter_async_context(
                    Client(transport, client_info=CLIENT, cache=None, validate_tool_results=False)
                )
        except Exception as error:
            raise Unreachable(cause(error), statuses.get("POST")) from None
        yield client


def cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MCPError) and error.__cause__:
        error = error.__cause__
    return str(error) or type(error).__name__


@dataclass(eq=False)
class Session:
    """A connection that is opened when needed, and closed when idle or found dead."""

    address: Address
    client: Client | None = None
    calls: int = 0
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    opening: asyncio.Lock = field(default_factory=asyncio.Lock)
    idle: asyncio.TimerHandle | None = None

    async def call(self, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
        """Call a tool, connecting first if need be. Raises `Unreachable` if it was never sent."""
        async with self.opening:
            if self.idle:
                self.idle.cancel()
            try:
                client = await self._live_client()
            except BaseException:
                self._rest()
                raise
            self.calls += 1
        try:
            async with asyncio.timeout(self.address.timeout):
                return await client.call_tool(name, dict(arguments))
        finally:
            self.calls -= 1
            self._rest()

    def close(self) -> None:
        self.client = None
        self.closing.set()

    def _rest(self) -> None:
        if self.idle:
            self.idle.cancel()
        if not self.calls:
            self.idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.close)

    async def _live_client(self) -> Client:
        # A call that meets a dead connection has an unknown outcome, so a harmless request goes
        # first. A busy server is spared: it may answer only one request at a time.
        if client := self.client:
            with suppress(Exception):
                if not self.calls:
                    await asyncio.wait_for(client.list_tools(), PROBE_SECONDS)
                return client
        self.close()
        self.closing = asyncio.Event()
        opened: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        loop.spawn(_hold(self.address, opened, self.closing))
        self.client = await opened
        return self.client


async def _hold(address: Address, opened: asyncio.Future[Client], closing: asyncio.Event) -> None:
    """Hold a connection open until `closing`. The SDK must open and close it in one task."""
    try:
        with open(os.devnull, "w") as errors:  # noqa: ASYNC230, PTH123
            async with connected(address, errors) as client:
                if not opened.done():
                    opened.set_result(client)
                    await closing.wait()
    except Exception as error:
        if not opened.done():
            opened.set_exception(error)


_sessions: dict[tuple[int, int], Session] = {}


def session(server_id: int, user_id: int, address: Address) -> Session:
    """A user's own session with a server, which may remember things between calls."""
    found = _sessions.get((server_id, user_id))
    if found is None or found.address != address:
        if found and not found.calls:
            found.close()
        found = _sessions[server_id, user_id] = Session(address)
    return found


async def end(server_id: int) -> None:
    """Close a server's sessions. One that is busy, or in another process, closes when idle."""
    for key in [key for key in _sessions if key[0] == server_id]:
        if not (ended := _sessions.pop(key)).calls:
            ended.close()
