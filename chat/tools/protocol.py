"""Listing and calling the tools of an MCP server, and putting its answers into words."""

import asyncio
import json
import tempfile
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from mcp import MCPError, types

from chat.models import ToolServer
from chat.runtime import loop
from chat.runtime.errors import Refusal
from chat.tools import results, sessions
from chat.tools.addresses import Address, Unreachable
from chat.tools.results import Result

MAX_PAGES = 50
COMPLAINT_CHARACTERS = 400


def listed_tools(server: ToolServer) -> list[dict[str, Any]]:
    """Ask `server` for its tools, on a connection of its own. A failure is a Refusal."""
    address = Address.of(server)

    async def ask() -> list[types.Tool]:
        tools: list[types.Tool] = []
        async with sessions.connected(address, errors) as client, asyncio.timeout(address.timeout):
            cursor = None
            for _page in range(MAX_PAGES):
                page = await client.list_tools(cursor=cursor)
                tools += page.tools
                if not (cursor := page.next_cursor):
                    break
        return tools

    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            tools = loop.run(ask())
        except Exception as error:
            errors.seek(0)
            complaint = address.redacted(errors.read()).strip()[-COMPLAINT_CHARACTERS:]
            cause = complaint or address.redacted(sessions.cause(error))
            raise Refusal(_advice(address, error, cause)) from None
    return [
        {
            "name": tool.name,
            "description": (tool.description or "").strip(),
            # OpenAI refuses an object's schema without `properties`.
            "parameters": {"type": "object", "properties": {}, **tool.input_schema},
        }
        for tool in sorted(tools, key=lambda tool: tool.name)
    ]


def _advice(address: Address, error: Exception, cause: str) -> str:
    status = error.status if isinstance(error, Unreachable) else None
    if status in (401, 403):
        advice = _("The server refused access (%(cause)s). Check its headers under “Secrets”.")
    elif address.url:
        advice = _("No MCP server answered (%(cause)s). Check the address, and that it is running.")
    else:
        advice = _("The command did not start an MCP server. Try it in a terminal. %(cause)s")
    return advice % {"cause": f"HTTP {status}" if status and status >= 400 else cause}


async def call(server: ToolServer, user_id: int, name: str, arguments: Mapping[str, Any]) -> Result:
    address = Address.of(server)
    try:
        answer = await sessions.session(server.pk, user_id, address).call(name, arguments)
    except Unreachable:
        return results.failure(
            "not run, as the tool's server cannot be reached. The owner can check it under Tools."
        )
    except TimeoutError:
        return results.unknown(f"the tool did not answer within {address.timeout} seconds.")
    except Exception as error:
        cause = address.redacted(sessions.cause(error))
        refused = (types.INVALID_PARAMS, types.INVALID_REQUEST, types.METHOD_NOT_FOUND)
        if isinstance(error, MCPError) and error.code in refused:
            return results.failure(cause)
        return results.unknown(f"the tool's server broke off ({cause}).")
    text = "\n".join(map(_as_text, answer.content))
    if not text and answer.structured_content is not None:
        text = json.dumps(answer.structured_content, ensure_ascii=False)
    return results.failure(text) if answer.is_error else Result(text)


def _as_text(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[{block.type} left out: only text is passed on]"
