import json
from dataclasses import dataclass

from django import template

from chat.context import sizes
from chat.context.values import Preamble
from chat.models import Conversation, ToolCall, ToolServer
from chat.state.transcripts import ContextState
from chat.tools import arguments, catalogue, results

register = template.Library()


@dataclass(frozen=True, slots=True)
class Switch:
    server: ToolServer
    on: bool
    allowed: list[str]
    tokens: int


@register.simple_tag
def tool_switches(conversation: Conversation, state: ContextState) -> list[Switch]:
    allowed = dict(conversation.tool_switches.values_list("server", "allowed"))
    switches = []
    for server in catalogue.servers_for(conversation.owner_id):
        size = sizes.schemas_size(Preamble(tools=tuple(catalogue.server_schemas(server))))
        tokens = state.budget.shown(size)
        switches.append(Switch(server, server.pk in allowed, allowed.get(server.pk, []), tokens))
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
