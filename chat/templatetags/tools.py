import json
from dataclasses import dataclass

from django import template

from chat.context import sizes
from chat.context.values import Preamble
from chat.llm.values import TOOL
from chat.models import Conversation, ToolCall, ToolServer
from chat.models.compiled import compiled
from chat.state.transcripts import ContextState
from chat.tools import arguments, catalogue, results

register = template.Library()
_servers = compiled(catalogue.servers_for)


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    description: str
    on: bool
    tokens: int
    refused: bool


@dataclass(frozen=True, slots=True)
class Switch:
    server: ToolServer
    on: bool
    allowed: list[str]
    tools: list[Choice]

    @property
    def counted(self) -> list[Choice]:
        """The tools that are on, or those that switching the server on would add."""
        return [tool for tool in self.tools if tool.on or not self.on]

    @property
    def refused(self) -> list[str]:
        return [tool.name for tool in self.tools if tool.on and tool.refused]

    @property
    def tokens(self) -> int:
        return sum(tool.tokens for tool in self.counted)


@register.simple_tag
def tool_switches(conversation: Conversation, state: ContextState) -> list[Switch]:
    if not (servers := _servers(conversation.owner_id)):
        return []
    stored = {switch.server_id: switch for switch in conversation.tool_switches.all()}
    switches = []
    for server in servers:
        on, tools = stored.get(server.pk), []
        for name, schema in catalogue.server_schemas(server).items():
            tokens = state.budget.shown(sizes.schemas_size(Preamble(tools=(schema,))))
            refused = TOOL + schema.name in state.profile.endpoint.refused
            tools.append(
                Choice(name, schema.description, bool(on and on.has(name)), tokens, refused)
            )
        switches.append(Switch(server, bool(on), on.allowed if on else [], tools))
    return switches


@register.filter
def arguments_in_full(call: ToolCall) -> str:
    """As the tool gets them, so that no escape or repeated key hides what is being approved."""
    return json.dumps(arguments.parse(call.arguments), ensure_ascii=False, indent=2)


@register.filter
def arguments_in_brief(call: ToolCall) -> str:
    values = (arguments.parse(call.arguments) or {}).values()
    return ", ".join(str(value)[:80] for value in values)[:160]


@register.filter
def clipped(call: ToolCall) -> bool:
    """Told from the note at its end, so that no page has to load a whole result."""
    return f'"{results.handle(call.position)}"' in call.sent.rpartition("\n")[2]


@register.filter
def shrinks(call: ToolCall) -> bool:
    return sizes.can_shrink(call.sent_tokens)
