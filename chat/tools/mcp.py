"""The way to MCP servers. The SDK is slow to import, so what needs it loads at first use."""

import asyncio
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from chat.models import ToolServer
from chat.runtime import loop
from chat.tools.results import Result


def listed_tools(server: ToolServer) -> list[dict[str, Any]]:
    from chat.tools import protocol

    return protocol.listed_tools(server)


async def call(server: ToolServer, user_id: int, name: str, arguments: Mapping[str, Any]) -> Result:
    await asyncio.to_thread(import_module, "chat.tools.protocol")  # Other replies are streaming.
    from chat.tools import protocol

    return await protocol.call(server, user_id, name, arguments)


def disconnect(server_id: int) -> None:
    from chat.tools import sessions

    loop.spawn(sessions.end(server_id))
