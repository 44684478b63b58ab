"""The plain form: a title and a list of OpenAI-style messages."""

import mimetypes
from base64 import b64decode
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from chat.runtime.errors import Refusal
from chat.transfer.formats.dates import moment
from chat.transfer.formats.merge_steps import (
    Answered,
    Asked,
    Part,
    Step,
    Thought,
    absent,
    as_text,
    attached,
    fold,
)
from chat.transfer.report import Report, Skip
from chat.transfer.values import Chat, Node, fingerprint

ROLES = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool",
    "function": "tool",
}


def read(record: dict[str, Any], report: Report) -> Chat:
    if not isinstance(record["messages"], list):
        raise Refusal(_("“messages” must be a list."))
    chat = Chat(None, as_text(record.get("title")))
    instructions: list[str] = []
    steps: list[Step] = []
    # Each key hashes all that came before, so a chat that has grown still has its old keys.
    key = fingerprint(chat.title)
    for number, message in enumerate(record["messages"], 1):
        try:
            role, parts, at = _message(message, report)
        except Refusal as refusal:
            text = _("Message %(number)d: %(cause)s") % {"number": number, "cause": refusal}
            raise Refusal(text) from None
        key = fingerprint(key, role, repr(parts), str(at))
        if role == "system":
            instructions.append(text_of(parts))
            continue
        previous = steps[-1] if steps else None
        step = Step(key, previous.key if previous else None, "assistant", parts or [""], at)
        if role == "user" and not (parts and all(isinstance(p, Answered) for p in parts)):
            step.role = "user"
        else:
            step.joins = role != "assistant" or (previous is not None and _uses_tools(previous))
        steps.append(step)
    chat.instructions = "\n\n".join(dict.fromkeys(instructions))
    return fold(chat, steps, None, report)


def messages(chat: Chat) -> list[dict[str, Any]]:
    """The current branch of `chat`, as `read` takes it."""
    system = [{"role": "system", "content": chat.instructions}] if chat.instructions else []
    return system + [message for node in chat.branch() for message in _unfolded(node)]


def _unfolded(node: Node) -> Iterator[dict[str, Any]]:
    dated = (
        {"created_at": node.created_at.isoformat().replace("+00:00", "Z")}
        if node.created_at
        else {}
    )
    for _round, group in groupby(node.calls, lambda call: call.round):
        calls = list(group)
        asked = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in calls
        ]
        yield {"role": "assistant", "content": calls[0].said or None, "tool_calls": asked, **dated}
        for call in calls:
            yield {"role": "tool", "content": call.result, "tool_call_id": call.id, **dated}
    if node.text or (node.files and node.status != "forgotten"):
        yield {"role": node.role, "content": node.text, **dated}


def content(value: object, report: Report) -> list[Part]:
    """A message's content: text, nothing, or parts as OpenAI's and Anthropic's APIs have them."""
    items = value if isinstance(value, list) else [value]
    return [part for item in items if item is not None for part in _parts(item, report)]


def text_of(parts: list[Part]) -> str:
    return "\n\n".join(part for part in parts if isinstance(part, str))


def result_text(value: object) -> str:
    """A tool's result: text, parts, or any other JSON, which is kept as it is written."""
    if not isinstance(value, list) or not all(isinstance(p, dict) and "type" in p for p in value):
        return as_text(value)
    shown = [[p[name] for name in ("title", "url", "text") if p.get(name)] for p in value]
    return "\n\n".join(
        "\n".join(map(as_text, lines)) or ("[image]" if "image" in str(p["type"]) else as_text(p))
        for p, lines in zip(value, shown, strict=True)
    )


def inline_file(url: str, name: str | None, report: Report) -> Part:
    """The file in a data: URL. No other address is ever fetched."""
    header, found, encoded = url.partition(";base64,")
    if found and header.startswith("data:"):
        media_type = header.removeprefix("data:")
        extension = mimetypes.guess_extension(media_type) or ""
        try:
            return attached(name or media_type.partition("/")[0] + extension, b64decode(encoded))
        except ValueError:
            pass
    return absent(name, report)


def _message(message: Any, report: Report) -> tuple[str, list[Part], datetime | None]:
    if not isinstance(message, dict):
        raise Refusal(_("It must be an object with a “role” and a “content”."))
    message = {name.strip().lower(): value for name, value in message.items()}
    role = ROLES.get(as_text(message.get("role")).strip().lower())
    if role is None:
        raise Refusal(
            _("Its role is “%(role).40s”. Use user, assistant, system or tool.")
            % {"role": as_text(message.get("role"))}
        )
    calls = message.get("tool_calls") or message.get("function_call") or []
    if "content" not in message and not calls:
        raise Refusal(_("It has no “content”. Put its text there."))
    at = moment(message.get("created_at") or message.get("timestamp"))
    body = message.get("content")
    if role == "tool":
        return role, [Answered(as_text(message.get("tool_call_id")), result_text(body))], at
    parts = content(body, report)
    if role == "assistant":
        if thought := message.get("reasoning_content") or message.get("reasoning"):
            parts.insert(0, Thought(as_text(thought)))
        parts += map(_asked, calls if isinstance(calls, list) else [calls])
    return role, parts, at


def _asked(call: Any) -> Asked:
    match call:
        case {"function": {"name": str(name)} as function} | ({"name": str(name)} as function):
            return Asked(as_text(call.get("id")), name, function.get("arguments"))
    raise Refusal(_("Each of its “tool_calls” needs a “function” with a “name”."))


def _uses_tools(step: Step) -> bool:
    return any(isinstance(part, Asked | Answered) for part in step.parts)


def _parts(item: Any, report: Report) -> Iterator[Part]:
    match item:
        case str() | int() | float():
            yield as_text(item)
        case {"type": "thinking" | "reasoning"}:
            yield Thought(as_text(item.get("thinking") or item.get("text")))
        case {"type": "tool_use" | "server_tool_use", "name": str(name)}:
            yield Asked(as_text(item.get("id")), name, item.get("input"))
        case {"type": "tool_result"}:
            text = result_text(item.get("content"))
            yield Answered(as_text(item.get("tool_use_id")), text, bool(item.get("is_error")))
        case {"text": str(text)} | {"refusal": str(text)}:
            yield text
        case {"image_url": {"url": str(url)} | str(url)}:
            yield inline_file(url, None, report)
        case {"file": {"file_data": str(url), "filename": str(name)}}:
            yield inline_file(url, name, report)
        case {"source": {"type": "base64", "media_type": str(kind), "data": str(data)}}:
            yield inline_file(f"data:{kind};base64,{data}", None, report)
        case _:
            report.skip(Skip.UNKNOWN_CONTENT)
