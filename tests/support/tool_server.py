"""A real MCP server for the tests: `python server.py` on stdio, `python server.py PORT` on HTTP."""

import asyncio
import os
import sys
from pathlib import Path

from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("workshop", log_level="ERROR")
tool = server.tool(structured_output=False)
both_here = asyncio.Barrier(2)


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@tool
def report(lines: int) -> str:
    return "\n".join(f"Gauge {n} is steady." for n in range(1, lines + 1))


@tool
async def meet() -> str:
    """Answers only when called twice at once."""
    await both_here.wait()
    return "met"


@tool
async def order(ledger: str, hang: bool = False) -> str:
    with Path(ledger).open("a") as file:  # noqa: ASYNC230
        file.write("ordered\n")
    if hang:
        await asyncio.Event().wait()
    return "ordered"


@tool
def fail() -> str:
    raise ToolError("the shelf is empty")


@tool
def crash() -> str:
    os._exit(1)


@tool
def pid() -> int:
    return os.getpid()


@tool
def photo() -> Image:
    return Image(data=b"not really", format="png")


@tool
def setting(name: str, context: Context) -> str:
    return (context.headers or os.environ).get(name, "unset")


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
