"""Open WebUI's export: a tree under `history`, with thoughts and tools as HTML inside the text."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from chat.transfer.formats.dates import moment
from chat.transfer.formats.merge_steps import (
    Answered,
    Asked,
    Part,
    Step,
    Thought,
    absent,
    as_text,
    extracted,
    fold,
)
from chat.transfer.formats.plain import content, inline_file, result_text, text_of
from chat.transfer.report import Report, Skip
from chat.transfer.values import Chat, fingerprint

_OPENING = re.compile(
    r'<details type="(reasoning|tool_calls|code_interpreter)"((?:\s+\w+="[^"]*")*)\s*>'
)
_ATTRIBUTE = re.compile(r'\s(\w+)="([^"]*)"')


def read(record: dict[str, Any], report: Report) -> Chat:
    """Read a chat, or the database row that has it under `chat`."""
    body = record.get("chat", record)
    history = body.get("history") or {}
    messages = history.get("messages") or _keyed(body.get("messages") or [])
    id = record.get("id") or body.get("id") or min(messages, default="")
    chat = Chat(
        f"openwebui:{id}",
        as_text(record.get("title") or body.get("title")),
        as_text((body.get("params") or {}).get("system") or body.get("system")),
        archived=record.get("archived") is True,
    )
    steps: list[Step] = []
    for key, message in messages.items():
        parent = message.get("parentId", steps[-1].key if steps else None)
        step = Step(key, parent, "assistant", at=moment(message.get("timestamp")))
        match as_text(message.get("role")).lower():
            case "user":
                step.role = "user"
                step.parts = content(message.get("content") or "", report)
                step.parts += [_file(file, report) for file in message.get("files") or ()]
            case "assistant":
                step.model = as_text(message.get("model"))
                step.parts = _reply(message, report)
            case "system":
                chat.instructions = chat.instructions or as_text(message.get("content"))
            case _:
                report.skip(Skip.UNKNOWN_CONTENT)
        steps.append(step)
    return fold(chat, steps, history.get("currentId"), report)


def _keyed(messages: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Return the messages by id. An export without a tree has a list, perhaps without ids."""
    return {
        as_text(message.get("id")) or fingerprint(str(number), as_text(messages[0])): message
        for number, message in enumerate(messages)
    }


def _file(file: dict[str, Any], report: Report) -> Part:
    match file:
        case {"file": {"data": {"content": str(text)}}} | {"content": str(text)} if text:
            return extracted(as_text(file.get("name")), text)
        case {"url": str(url)}:
            return inline_file(url, as_text(file.get("name")), report)
    return absent(file.get("name"), report)


def _reply(message: dict[str, Any], report: Report) -> list[Part]:
    parts = [part for item in message.get("output") or () for part in _output(item, report)]
    if not text_of(parts).strip() and message.get("content"):
        parts = list(_inline(text_of(content(message["content"], report))))
    parts += [absent(file.get("name"), report) for file in message.get("files") or ()]
    return parts or [""]


def _output(item: dict[str, Any], report: Report) -> list[Part]:
    """Read a reply that newer versions store as items of OpenAI's Responses API."""
    id = as_text(item.get("call_id"))
    match item.get("type"):
        case "message":
            return content(item.get("content"), report)
        case "reasoning":
            return [Thought(result_text(item.get("content") or item.get("summary")))]
        case "function_call":
            return [Asked(id, as_text(item.get("name")), item.get("arguments"))]
        case "function_call_output":
            return [Answered(id, result_text(item.get("output")))]
        case "open_webui:code_interpreter":
            asked = Asked(id, "code_interpreter", {"code": item.get("code")})
            return [asked, Answered(id, as_text(item.get("output")))]
    report.skip(Skip.UNKNOWN_CONTENT)
    return []


def _inline(text: str) -> Iterator[Part]:
    at = 0
    while (opening := _OPENING.search(text, at)) and (
        end := text.find("</details>", opening.end())
    ) > 0:
        yield text[at : opening.start()].strip()
        values = {name: _decoded(value) for name, value in _ATTRIBUTE.findall(opening[2])}
        inside = text[opening.end() : end].split("</summary>", 1)[-1].strip()
        if opening[1] == "reasoning":
            yield Thought(re.sub(r"(?m)^> ?", "", html.unescape(inside)))
        else:
            id = values.get("id", "")
            yield Asked(
                id, values.get("name", opening[1]), values.get("arguments", {"code": inside})
            )
            if values.get("done") == "true":
                yield Answered(id, values.get("result", values.get("output", inside)))
        at = end + len("</details>")
    yield text[at:].strip() if at else text


def _decoded(attribute: str) -> str:
    """Unescape an attribute, which is HTML and sometimes a JSON string inside that."""
    text = html.unescape(attribute)
    try:
        return as_text(json.loads(text))
    except ValueError:
        return text
