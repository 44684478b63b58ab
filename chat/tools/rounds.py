"""One round of a reply's tool loop: record the calls, ask, run them side by side, store."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

from chat.llm.values import Call, Echo
from chat.models import Message, ToolCall
from chat.runtime.threads import in_database
from chat.tools import arguments, builtin, catalogue, mcp, records, results
from chat.tools.results import Result, Status

MAX_ROUNDS = 100
APPROVAL_SECONDS = 30 * 60
POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)


async def run_round(
    reply: Message, said: str, calls: Sequence[Call], echo: Echo | None, room: int
) -> None:
    """Give each of `calls` a result. Together, as sent, these take at most `room` tokens."""
    try:
        rows = await in_database(_begin, reply, said, calls, echo)
        unfinished = [row for row in rows if row.status in ToolCall.UNFINISHED]
        room -= sum(row.sent_tokens for row in rows if row not in unfinished)
        async with asyncio.TaskGroup() as group:
            for row in unfinished:
                group.create_task(_see_through(row, room // len(unfinished)))
    finally:
        await asyncio.shield(in_database(records.abandon, reply.pk))


def _begin(reply: Message, said: str, calls: Sequence[Call], echo: Echo | None) -> list[ToolCall]:
    return records.begin(reply, said, calls, echo, catalogue.tools(reply.conversation))


async def _see_through(call: ToolCall, room: int) -> None:
    if call.status == Status.ASKING and not await _approved(call):
        return
    try:
        result = await _run(call, arguments.parse(call.arguments) or {}, room)
    except Exception:
        logger.exception("Tool call %s broke off", call.pk)
        return
    await in_database(records.finish, call, result, room)


async def _approved(call: ToolCall) -> bool:
    """The click may reach any web process, so the answer is read from the database."""
    status = ToolCall.objects.filter(pk=call.pk).values_list("status", flat=True)
    for _ in range(int(APPROVAL_SECONDS / POLL_SECONDS)):
        await asyncio.sleep(POLL_SECONDS)
        if (answer := await in_database(status.first)) != Status.ASKING:
            return answer == Status.RUNNING
    return False


async def _run(call: ToolCall, values: dict[str, Any], room: int) -> Result:
    conversation = call.message.conversation
    # Looked up again: while the call waited, its server may have been switched off or unshared.
    tool = await in_database(catalogue.tool_of, call)
    if tool is None:
        return results.failure("not run, as this tool has been switched off.")
    if tool.switch:
        return await mcp.call(tool.switch.server, conversation.owner_id, tool.own_name, values)
    return await in_database(builtin.run, call.message, call.name, values, room)
