"""MCP servers: setting them up, switching them on in a chat, and answering when a tool asks."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from chat.models import Conversation, ToolCall, ToolServer
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission
from chat.tools import catalogue, mcp, records, results
from chat.tools.results import Result, Status
from knowledge.erasure import scrub


def save_server(server: ToolServer) -> None:
    """Store `server` with the tools that it lists now. One that does not answer is refused."""
    server.tools = mcp.listed_tools(server)
    if not server.tools:
        raise Refusal(_("This server offers no tools, so there is nothing to add to a chat."))
    with transaction.atomic():
        User.objects.select_for_update().get(pk=server.owner_id)  # against a double click
        namesakes = ToolServer.objects.filter(owner=server.owner_id, name=server.name)
        if namesakes and server not in namesakes:
            raise Refusal(_("You already have a server named %(name)s.") % {"name": server})
        unmoved = ToolServer.objects.filter(pk=server.pk, command=server.command, url=server.url)
        if server.pk and not unmoved.exists():
            server.switches.update(allowed=[])  # That trust was given to another program.
        server.save()
        _tell_chats(server)
    mcp.disconnect(server.pk)  # What runs may be older than what was just listed.


@transaction.atomic
def share(server: ToolServer, shared: bool) -> None:
    server.shared = shared
    server.save(update_fields=["shared"])
    _tell_chats(server)
    if not shared:
        server.switches.exclude(conversation__owner=server.owner_id).delete()


@transaction.atomic
def remove_server(server: ToolServer) -> None:
    mcp.disconnect(server.pk)
    _tell_chats(server)
    server.delete()
    scrub()


def _tell_chats(server: ToolServer) -> None:
    for conversation_id in server.switches.values_list("conversation", flat=True):
        events.context_changed(conversation_id)


def switch_on(
    conversation: Conversation, server: ToolServer, chosen: list[str] | None = None
) -> None:
    """Switch on the `chosen` tools of a server, or all of them."""
    with changing(conversation):
        conversation.tool_switches.update_or_create(server=server, defaults={"chosen": chosen})
        if (offered := len(catalogue.tools(conversation))) > catalogue.MAX_TOOLS:
            raise Refusal(
                _(
                    "With %(server)s this chat would have %(offered)d tools, and models take at "
                    "most %(limit)d. Choose single tools, or switch another server off first."
                )
                % {"server": server, "offered": offered, "limit": catalogue.MAX_TOOLS}
            )
        admission.check_preamble(conversation)
        events.context_changed(conversation.pk)


def switch_off(conversation: Conversation, server: ToolServer) -> None:
    with changing(conversation):
        conversation.tool_switches.filter(server=server).delete()
        events.context_changed(conversation.pk)


def switch_tool(conversation: Conversation, server: ToolServer, name: str, on: bool) -> None:
    """Switch one tool on or off. With its last tool, the server goes off."""
    with changing(conversation):
        switch = conversation.tool_switches.filter(server=server).first()
        listed = [tool["name"] for tool in server.tools]
        chosen = [each for each in listed if (on if each == name else switch and switch.has(each))]
        if on and chosen:
            switch_on(conversation, server, chosen)
        elif switch and chosen:  # Unchecked, so that a chat that is past its limits can mend that.
            switch.chosen, switch.allowed = chosen, [t for t in switch.allowed if t != name]
            switch.save(update_fields=["chosen", "allowed"])
            events.context_changed(conversation.pk)
        else:
            switch_off(conversation, server)


def ask_again(conversation: Conversation, server: ToolServer) -> None:
    """Take back every "always allow" of `server`'s tools."""
    with changing(conversation):
        conversation.tool_switches.filter(server=server).update(allowed=[])
        events.context_changed(conversation.pk)


def allow(call: ToolCall, *, always: bool = False) -> None:
    conversation = call.conversation
    running = Result(results.INTERRUPTED.text, Status.RUNNING)
    with changing(conversation):
        _answer(call, running)
        tool = catalogue.tool_of(call)
        if always and tool and tool.switch and tool.asks:
            tool.switch.allowed.append(tool.own_name)
            tool.switch.save(update_fields=["allowed"])
            waiting = call.message.tool_calls.filter(status=Status.ASKING, target=call.target)
            records.settle(waiting.filter(repeats=False), running)
            events.context_changed(conversation.pk)


def decline(call: ToolCall) -> None:
    with changing(call.conversation):
        _answer(call, results.DECLINED)


def _answer(call: ToolCall, result: Result) -> None:
    if not records.settle(ToolCall.objects.filter(pk=call.pk, status=Status.ASKING), result):
        raise Refusal(_("This call is no longer waiting for an answer."))
    events.messages_changed(call.conversation_id, [call.message_id])
