"""The tools that a chat offers its model. Everything here comes from the database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, count
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import slugify

from chat.connections import ModelProfile
from chat.llm.values import ToolSchema
from chat.models import Conversation, ToolServer, ToolSwitch
from chat.models.compiled import compiled
from chat.tools import builtin

# The strictest of the providers' limits.
MAX_TOOLS = 128
MAX_NAME = 64


@dataclass(frozen=True, slots=True)
class Tool:
    """A tool on offer. An MCP tool has its server's switch, and the server's name for it."""

    schema: ToolSchema
    switch: ToolSwitch | None = None
    own_name: str = ""

    @property
    def asks(self) -> bool:
        return self.switch is not None and self.own_name not in self.switch.allowed


def servers_for(user_id: int) -> QuerySet[ToolServer]:
    return ToolServer.objects.filter(Q(owner=user_id) | Q(shared=True))


def tools(conversation: Conversation) -> dict[str, Tool]:
    """The chat's tools, by the name that the model calls them."""
    found = {schema.name: Tool(schema) for schema in builtin.SCHEMAS}
    for switch in _switched_on(conversation.pk, conversation.owner_id):
        for listed, schema in zip(switch.server.tools, server_schemas(switch.server), strict=True):
            name = _free_name(schema.name, found)
            found[name] = Tool(replace(schema, name=name), switch, listed["name"])
    return found


@compiled
def _switched_on(chat: UUID, owner: int) -> QuerySet[ToolSwitch]:
    switches = ToolSwitch.objects.filter(conversation=chat, server__in=servers_for(owner))
    return switches.select_related("server").order_by("server")


def server_schemas(server: ToolServer) -> Iterator[ToolSchema]:
    """A server's tools, prefixed with its name, in the characters that every provider allows."""
    prefix = slugify(server.name).lstrip("0123456789-_")[:20] or f"server{server.pk}"
    for listed in server.tools:
        name = re.sub(r"[^A-Za-z0-9_]", "_", f"{prefix}__{listed['name']}")
        yield ToolSchema(name, listed["description"], listed["parameters"])


def schemas(conversation: Conversation, profile: ModelProfile) -> tuple[ToolSchema, ...]:
    if not profile.uses_tools:
        return ()
    return tuple(tool.schema for tool in tools(conversation).values())


def _free_name(name: str, taken: dict[str, Tool]) -> str:
    suffixes = chain([""], (f"_{n}" for n in count(2)))
    candidates = (name[: MAX_NAME - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if candidate not in taken)
