"""The tools that a chat offers its model. Everything here comes from the database."""

import re
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, count
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import slugify

from chat.connections import ModelProfile
from chat.llm.values import TOOL, ToolSchema
from chat.models import Conversation, ToolCall, ToolServer, ToolSwitch
from chat.models.compiled import compiled
from chat.tools import builtin

# The strictest of the providers' limits.
MAX_TOOLS = 128
MAX_NAME = 64
# Below this, the schema of `read_message` would take the room for instructions and pins.
SMALL_WINDOW = 4_096


@dataclass(frozen=True, slots=True)
class Tool:
    """A tool on offer. An MCP tool has its server's switch, and the server's name for it."""

    schema: ToolSchema
    switch: ToolSwitch | None = None
    own_name: str = ""

    @property
    def asks(self) -> bool:
        return self.switch is not None and self.own_name not in self.switch.allowed

    @property
    def target(self) -> str:
        """Identify what a call would run. The name can pass to another server's tool."""
        if not self.switch:
            return self.schema.name
        server = self.switch.server
        return sha256(ascii((server.pk, server.address, self.own_name)).encode()).hexdigest()


def servers_for(user_id: int) -> QuerySet[ToolServer]:
    return ToolServer.objects.filter(Q(owner=user_id) | Q(shared=True))


def tools(conversation: Conversation) -> dict[str, Tool]:
    """The chat's tools, by the name that the model calls them."""
    found = {schema.name: Tool(schema) for schema in builtin.schemas(conversation)}
    for switch in _switched_on(conversation.pk, conversation.owner_id):
        for own_name, schema in server_schemas(switch.server).items():
            if switch.has(own_name):
                name = _free_name(schema.name, found)
                found[name] = Tool(replace(schema, name=name), switch, own_name)
    return found


def tool_of(call: ToolCall) -> Tool | None:
    """The tool that `call` was made to, unless it has been switched off or moved since."""
    offered = tools(call.message.conversation).values()
    return next((tool for tool in offered if tool.target == call.target), None)


@compiled
def _switched_on(chat: UUID, owner: int) -> QuerySet[ToolSwitch]:
    switches = ToolSwitch.objects.filter(conversation=chat, server__in=servers_for(owner))
    return switches.select_related("server").order_by("server")


def server_schemas(server: ToolServer) -> dict[str, ToolSchema]:
    """A server's tools, by its own names for them.

    The model's name for each starts with the server's, in the characters that all providers allow.
    """
    prefix = slugify(server.name).lstrip("0123456789-_")[:20] or f"server{server.pk}"
    return {
        listed["name"]: ToolSchema(
            re.sub(r"[^A-Za-z0-9_]", "_", f"{prefix}__{listed['name']}"),
            listed["description"],
            listed["parameters"],
        )
        for listed in server.tools
    }


def schemas(conversation: Conversation, profile: ModelProfile) -> tuple[ToolSchema, ...]:
    if not profile.uses_tools:
        return ()
    offered = [tool.schema for tool in tools(conversation).values()]
    if profile.window < SMALL_WINDOW:
        offered.remove(builtin.READ_MESSAGE)
    return tuple(each for each in offered if TOOL + each.name not in profile.endpoint.refused)


def _free_name(name: str, taken: dict[str, Tool]) -> str:
    suffixes = chain([""], (f"_{n}" for n in count(2)))
    candidates = (name[: MAX_NAME - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if candidate not in taken)
