"""The tools that every chat has. They only read, and only this branch of this chat."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from chat import recall
from chat.context import recalled
from chat.llm.values import ToolSchema
from chat.models import Conversation, Message, ToolCall
from chat.models.spoken import spoken
from chat.recall import rows
from chat.tools import results, tables
from chat.tools.results import Result, Status
from knowledge import tokens
from knowledge.models import File

PAGE_TOKENS = 8_000
SEARCH_TOKENS = 1_500
NAMES_LISTED = 30

# These go with every request, so each word has to earn its place.
SEARCH_CHAT = ToolSchema(
    "search_chat",
    "Search this chat's earlier messages.",
    {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
)
READ_FILE = ToolSchema(
    "read_file",
    "Read a file of this chat.",
    {
        "type": "object",
        "properties": {
            "name": {"type": "string"},
            "start": {"type": "integer"},
            "page": {"type": "integer"},
        },
        "required": ["name"],
    },
)
READ_MESSAGE = ToolSchema(
    "read_message",
    "Read an earlier message.",
    {
        "type": "object",
        "properties": {"number": {"type": "integer"}, "start": {"type": "integer"}},
        "required": ["number"],
    },
)
SCHEMAS = (SEARCH_CHAT, READ_FILE, READ_MESSAGE)


def schemas(conversation: Conversation) -> tuple[ToolSchema, ...]:
    return (*SCHEMAS, tables.QUERY_TABLES) if tables.has_tables(conversation) else SCHEMAS


def run(reply: Message, name: str, arguments: Mapping[str, Any], room: int) -> Result:
    if name == SEARCH_CHAT.name:
        return search_chat(reply, str(arguments.get("query") or ""), min(room, SEARCH_TOKENS))
    if name == tables.QUERY_TABLES.name:
        return tables.query(reply.conversation, str(arguments.get("sql") or ""))
    try:
        start, page, number = (int(arguments.get(key) or 0) for key in ("start", "page", "number"))
    except (TypeError, ValueError, OverflowError):
        others = "number" if name == READ_MESSAGE.name else "page"
        return results.failure(f"start and {others} must be whole numbers.")
    if name == READ_MESSAGE.name:
        return read_message(reply, number, start, min(room, PAGE_TOKENS))
    wanted = str(arguments.get("name", ""))
    return read_file(reply.conversation, wanted, start, page, min(room, PAGE_TOKENS))


def search_chat(reply: Message, query: str, room: int) -> Result:
    if not query.strip():
        return results.failure("query must hold the words to search for.")
    found = recall.search(reply.conversation, query, room)
    # The question has all the words of the query, and none of the answer.
    passages = [passage for passage in found if passage.message_id != reply.parent_id]
    return Result(
        recalled.render(passages) or "Nothing in this chat matches. Try other words.",
        files=frozenset(passage.file_id for passage in passages if passage.file_id),
        messages=frozenset(passage.message_id for passage in passages if passage.message_id),
    )


def read_message(reply: Message, number: int, start: int, room: int) -> Result:
    """A page of a message before `reply`. Messages are numbered from 1."""
    if not 1 <= number <= reply.depth:
        return results.failure(f"number must be from 1 to {reply.depth}.")
    ids = reply.conversation.branch().filter(depth=number - 1).values_list("pk", flat=True)
    for message in spoken(list(ids)).values():
        if message.text:
            found = _page(message.text, number, start, room)
            return replace(found, messages=frozenset([message.id]))
    return results.failure("this message has no text, or the user has erased it.")


def read_file(conversation: Conversation, name: str, start: int, page: int, room: int) -> Result:
    files = _readable_files(conversation)
    if file := files.filter(name=name).first() or files.filter(name__iexact=name).first():
        return replace(_from_file(file, start, page, room), files=frozenset([file.pk]))
    if handle := results.HANDLE.fullmatch(name):
        calls = conversation.tool_calls.filter(position=int(handle[1]), message__on_branch=True)
        if call := calls.first():
            return _from_result(call, start, room)
    listed = dict(files.values_list("pk", "name")[:NAMES_LISTED])
    there_is = f"Its files: {', '.join(listed.values())}" if listed else "It has no files."
    missing = results.failure(f"this chat has no file of that name. {there_is}")
    return replace(missing, files=frozenset(listed))


def _readable_files(conversation: Conversation) -> QuerySet[File]:
    """The last attached first, so that of two with one name the newer is read."""
    return File.objects.filter(
        attachments__conversation=conversation,
        attachments__message__on_branch=True,
        excluded=False,
        status=File.Status.READY,
    ).order_by("-attachments__position")


def _from_file(file: File, start: int, page: int, room: int) -> Result:
    if not file.text:
        return results.failure("this file has no text. Ask the user to attach it again.")
    if page and not start:
        starts = {label: offset for offset, label in file.places}
        if (start := starts.get(f"page {page}", 0 if page == 1 else -1)) < 0:
            return results.failure(f"this file has no page {page}. Leave page out, or give start.")

    def opening(part: str) -> str:
        end = start + len(part.rpartition("\n[Clipped at ")[0] or part)
        return ("" if start else file.preface) + rows.heading(file, start, end)

    # The opening counts the page's rows, so the page is cut twice: the second time to leave room.
    found = _page(file.text, file.name, start, room)
    if found.status != Status.DONE or not (first := opening(found.text)):
        return found
    found = _page(file.text, file.name, start, max(room - tokens.count(first) - 30, room // 2))
    return Result(opening(found.text) + found.text)


def _from_result(call: ToolCall, start: int, room: int) -> Result:
    if call.status == Status.ERASED or call.files.filter(excluded=True).exists():
        return results.failure("the user has withdrawn what this result quotes.")
    return replace(
        _page(call.result, results.handle(call.position), start, room),
        files=frozenset(call.files.values_list("pk", flat=True)),
        messages=frozenset([call.message_id, *call.messages.values_list("pk", flat=True)]),
    )


def _page(text: str, name: str | int, start: int, room: int) -> Result:
    if not 0 <= start < len(text):
        return results.failure(f"start must be from 0 to {len(text) - 1}.")
    return Result(results.page(text, name, start, room))
