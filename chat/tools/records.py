"""A call's row, from before it runs until it has its result."""

from collections.abc import Sequence

from django.db.models import QuerySet

from chat.context import wording
from chat.context.values import position
from chat.llm.values import Call, Echo
from chat.models import Message, ToolCall
from chat.models.locking import changing
from chat.runtime import events
from chat.tools import arguments, results
from chat.tools.catalogue import Tool
from chat.tools.results import Result, Status
from knowledge import tokens
from knowledge.fields import storable
from knowledge.models import File

MAX_CALLS = 32


def new_call(
    message: Message,
    index: int,
    round: int,
    call: Call,
    *,
    said: str = "",
    result: str = results.INTERRUPTED.text,
    status: str = Status.DONE,
) -> ToolCall:
    """An unsaved, counted row for the `index`th call of `message`."""
    stored = arguments.as_object(call.arguments)
    return ToolCall(
        conversation_id=message.conversation_id,
        message=message,
        position=position(message.depth, index),
        round=round,
        status=status,
        call_id=call.id,
        name=call.name,
        arguments=stored,
        call_tokens=_call_tokens(call.name, stored),
        said=said,
        said_tokens=tokens.count(said),
        sent=result,
        sent_tokens=tokens.count(result),
    )


def _call_tokens(name: str, arguments: str) -> int:
    return tokens.count(name) + tokens.count(arguments)


def begin(
    reply: Message, said: str, calls: Sequence[Call], echo: Echo | None, tools: dict[str, Tool]
) -> list[ToolCall]:
    """Record a round of `calls`, unless the reply was stopped or taken from its runner."""
    with changing(reply.conversation):
        if not reply.held().filter(status=Message.Status.RUNNING).update(text="", tokens=0):
            return []
        reply.text, reply.tokens = "", 0
        last = reply.tool_calls.only("message", "position", "round").last()
        first = last.position - position(reply.depth) + 1 if last else 0
        round = last.round + 1 if last else 0
        rows = []
        for n, call in enumerate(calls):
            tool = tools.get(call.name)
            repeats = bool(tool and tool.switch) and _repeats_unknown(reply, call)
            status, text = _opening(n, call, tool, repeats)
            row = new_call(reply, first + n, round, call, said=said, result=text, status=status)
            row.repeats, row.echo, row.target = repeats, echo, tool.target if tool else ""
            rows.append(row)
            said, echo = "", None  # Only a round's first call holds these.
        _announce(reply)
        return ToolCall.objects.bulk_create(rows)


def _opening(n: int, call: Call, tool: Tool | None, repeats: bool) -> tuple[Status, str]:
    if tool is None:
        refusal = results.failure("there is no tool of this name.")
    elif arguments.parse(call.arguments) is None:
        refusal = results.failure("the arguments must be one JSON object. Call the tool again.")
    elif n >= MAX_CALLS:
        refusal = results.failure(f"not run, as only {MAX_CALLS} calls run at once.")
    elif tool.asks or repeats:
        return Status.ASKING, results.UNANSWERED.text
    else:
        return Status.RUNNING, results.INTERRUPTED.text
    return refusal.status, refusal.text


def _repeats_unknown(reply: Message, call: Call) -> bool:
    """Whether running `call` might do a thing twice.

    Every branch counts, as an edit or a regeneration undoes nothing outside. The doubt lasts for
    the turn, and after it until the user has let the same call run to its end.
    """
    same_tool = ToolCall.objects.filter(conversation=reply.conversation_id, name=call.name)
    doubts = same_tool.filter(status=Status.UNKNOWN).order_by()
    wanted = arguments.parse(call.arguments)
    for pk, depth, text in doubts.values_list("pk", "message__depth", "arguments"):
        if arguments.parse(text) == wanted:
            settled = same_tool.filter(pk__gt=pk, repeats=True, status=Status.DONE)
            settled = settled.filter(arguments__in=[text, arguments.as_object(call.arguments)])
            if depth == reply.depth or not settled.exists():
                return True
    return False


def finish(call: ToolCall, result: Result, room: int) -> None:
    """Store the result of a running call, clipped to `room` tokens for the model."""
    whole = storable(result.text[: results.MAX_CHARACTERS]).rstrip() or wording.RESULT_EMPTY
    if len(result.text) > results.MAX_CHARACTERS:
        whole += f"\n[Only the first {results.MAX_CHARACTERS} characters were kept.]"
    sent = results.page(whole, results.handle(call.position), 0, room)
    row = ToolCall.objects.filter(pk=call.pk, status=Status.RUNNING)
    with changing(call.message.conversation):
        if not _still_there(result):
            settle(row, results.failure("what it read was erased meanwhile."))
        elif settle(row, Result(sent, result.status)):
            ToolCall.objects.filter(pk=call.pk).update(whole="" if sent == whole else whole)
            call.files.set(result.files)
            call.messages.set(result.messages)
        _announce(call.message)
        if not call.message.tool_calls.filter(status=Status.RUNNING).exists():
            events.context_changed(call.conversation_id)  # The meter follows a long turn.


def _still_there(result: Result) -> bool:
    files = File.objects.filter(pk__in=result.files)
    messages = Message.objects.filter(pk__in=result.messages)
    messages = messages.exclude(status=Message.Status.FORGOTTEN)
    return (files.count(), messages.count()) == (len(result.files), len(result.messages))


def settle(calls: QuerySet[ToolCall], result: Result) -> int:
    return calls.update(
        status=result.status, sent=result.text, sent_tokens=tokens.count(result.text)
    )


def erase(calls: QuerySet[ToolCall], note: str) -> None:
    """Replace the calls' results with `note`, and erase their arguments, which may quote them."""
    for pk, name in list(calls.values_list("pk", "name")):
        call = ToolCall.objects.filter(pk=pk)
        settle(call, Result(note, Status.ERASED))
        call.update(arguments="{}", call_tokens=_call_tokens(name, "{}"), echo=None, whole="")


def abandon(reply_id: int) -> None:
    """End a reply's unfinished calls: nobody is running them any more."""
    calls = ToolCall.objects.filter(message=reply_id, status__in=ToolCall.UNFINISHED)
    if call := calls.select_related("message__conversation").first():
        with changing(call.message.conversation):
            calls.filter(status=Status.ASKING).update(status=Status.DECLINED)
            calls.filter(status=Status.RUNNING).update(status=Status.UNKNOWN)
            _announce(call.message)


def _announce(reply: Message) -> None:
    events.messages_changed(reply.conversation_id, [reply.pk])
