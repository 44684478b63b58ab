"""Claude's export: a list of messages made of blocks. Newer exports name each message's parent."""

from typing import Any

from chat.transfer.formats.dates import moment
from chat.transfer.formats.merge_steps import Part, Step, absent, as_text, extracted, fold
from chat.transfer.formats.plain import ROLES, content, text_of
from chat.transfer.report import Report
from chat.transfer.values import Chat, fingerprint

_BOOKKEEPING = {"token_budget", "flag"}


def read(record: dict[str, Any], report: Report) -> Chat:
    steps: list[Step] = []
    previous = None
    for message in record["chat_messages"]:
        key = as_text(message.get("uuid")) or fingerprint(previous or "", as_text(message))
        asks = ROLES[message["sender"].strip().lower()] == "user"
        parts = _said(message, report) + (_files(message, report) if asks else [])
        steps.append(
            Step(
                key,
                message.get("parent_message_uuid") or previous,
                "user" if asks else "assistant",
                parts or [""],
                moment(message.get("created_at")),
                as_text(None if asks else record.get("model")),
            )
        )
        previous = key
    id = record.get("uuid") or (steps[0].key if steps else "")
    chat = Chat(f"claude:{id}", as_text(record.get("name")))
    return fold(chat, steps, record.get("current_leaf_message_uuid"), report)


def _said(message: dict[str, Any], report: Report) -> list[Part]:
    blocks = message.get("content") or []
    parts: list[Part] = []
    for block in blocks if isinstance(blocks, list) else [{"text": blocks}]:
        if block.get("type") not in _BOOKKEEPING:
            parts += [_cited(part, block) for part in content(block, report)]
    # `text` repeats the blocks, with a notice in place of each tool. Old exports have only `text`.
    if all(isinstance(part, str) for part in parts) and not text_of(parts).strip():
        return [as_text(message.get("text"))]
    return parts


def _cited(part: Part, block: dict[str, Any]) -> Part:
    details = [citation.get("details") or citation for citation in block.get("citations") or ()]
    urls = dict.fromkeys(page["url"] for page in details if page.get("url"))
    if isinstance(part, str) and urls:
        return part + "\n\n" + "\n".join(f"- <{url}>" for url in urls)
    return part


def _files(message: dict[str, Any], report: Report) -> list[Part]:
    """Read a message's files: documents as the text that Claude read, images by name only."""
    parts: list[Part] = []
    named = {
        file.get("file_name") for file in message.get("files") or message.get("files_v2") or ()
    }
    for file in message.get("attachments") or ():
        name = as_text(file.get("file_name"))
        if text := as_text(file.get("extracted_content")):
            parts.append(extracted(name, text))
            named.discard(name)
        else:
            named.add(name)
    return parts + [absent(name, report) for name in sorted(map(as_text, named))]
