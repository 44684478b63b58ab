"""ChatGPT's export: a `mapping` of nodes, where a reply is a chain of assistant and tool nodes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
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
    attached,
    fold,
)
from chat.transfer.formats.plain import text_of
from chat.transfer.report import Report, Skip
from chat.transfer.sources import ImportFile
from chat.transfer.values import Chat

FILES_PER_CHAT = 128 * 2**20

# ChatGPT's page draws these as citations and cards. Elsewhere they show as empty boxes.
_MARK = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】|[\ue200-\ue206]")
_NOT_SHOWN = {"model_editable_context", "app_pairing_content"}


def read(record: dict[str, Any], source: ImportFile, report: Report) -> Chat:
    mapping = record["mapping"]
    id = record.get("conversation_id") or record.get("id") or min(mapping, default="")
    chat = Chat(f"chatgpt:{id}", as_text(record.get("title")))
    chat.archived = record.get("is_archived") is True
    reader = _Reader(chat, source, report)
    steps = [reader.step(key, node) for key, node in mapping.items()]
    # Versions of a message go in the order that they were written, whatever the file's order.
    started = moment(record.get("create_time"))
    steps.sort(key=lambda step: step.at.timestamp() if step.at else 0)
    fold(chat, steps, record.get("current_node"), report)
    if chat.nodes:
        chat.nodes[0].created_at = chat.nodes[0].created_at or started
    return chat


class _Reader:
    def __init__(self, chat: Chat, source: ImportFile, report: Report) -> None:
        self.chat = chat
        self.source = source
        self.report = report
        self.room = FILES_PER_CHAT

    def step(self, key: str, node: dict[str, Any]) -> Step:
        step = Step(key, node.get("parent"), "assistant", joins=True)
        if not (message := node.get("message")):
            return step
        role = message["author"]["role"].lower()
        content, details = message.get("content") or {}, message.get("metadata") or {}
        step.at = moment(message.get("create_time"))
        step.model = as_text(details.get("model_slug"))
        if details.get("is_user_system_message") or "user_instructions" in content:
            self.chat.instructions = _instructions(content, details)
        elif role == "tool":
            step.parts = [*self._result(message), *self._research_report(details)]
        elif role == "assistant" and message.get("recipient") not in (None, "all"):
            text = text_of(list(self._content(content)))
            step.parts = [Asked(key, as_text(message["recipient"]), _arguments(content, text))]
        elif role == "system" or _is_hidden(content, details):
            self.report.skip(Skip.HIDDEN, any(content.get("parts") or ()))
        elif role == "user":
            step.role, step.joins = "user", False
            step.parts = self._question(content, details)
        else:
            step.parts = self._reply(content, details)
        return step

    def _question(self, content: dict[str, Any], details: dict[str, Any]) -> list[Part]:
        names = {file.get("id"): file.get("name") for file in details.get("attachments") or ()}
        parts = list(self._content(content, names))
        parts += [self._file(id, name) for id, name in names.items()]  # those not yet placed
        return parts or [""]

    def _result(self, message: dict[str, Any]) -> list[Part]:
        content, details = message.get("content") or {}, message.get("metadata") or {}
        text = _MARK.sub("", text_of(list(self._content(content))))
        if "finished_text" in details and "initial_text" in details:  # how o1 stored its thoughts
            return [Thought(text)]
        found = [
            "\n".join(as_text(entry.get(name)) for name in ("title", "url", "snippet"))
            for group in details.get("search_result_groups") or ()
            for entry in group.get("entries") or ()
        ]
        tool = as_text(message["author"].get("name")) or "tool"
        failed = content.get("content_type") == "system_error"
        return [Answered("", text or "\n\n".join(found), failed, tool)]

    def _research_report(self, details: dict[str, Any]) -> list[Part]:
        """Read a Deep Research report, which a widget's state holds as JSON within the JSON."""
        state = (details.get("chatgpt_sdk") or {}).get("widget_state")
        with suppress(ValueError):
            state = json.loads(state) if isinstance(state, str) else state
        match state:
            case {"report_message": dict(report)}:
                return self._reply(report.get("content") or {}, report.get("metadata") or {})
        self.report.skip(Skip.UNKNOWN_CONTENT, bool(state))
        return []

    def _reply(self, content: dict[str, Any], details: dict[str, Any]) -> list[Part]:
        return [_cited(p, details) if isinstance(p, str) else p for p in self._content(content)]

    def _content(
        self, content: dict[str, Any], names: dict[str, str] | None = None
    ) -> Iterator[Part]:
        match content:
            case {"parts": list(parts)}:
                for part in parts:
                    yield from self._part(part, names)
            case {"thoughts": list(thoughts)}:
                yield from (Thought(as_text(thought.get("content"))) for thought in thoughts)
            case {"content_type": "reasoning_recap" | "computer_output"}:
                pass  # "Thought for 5 seconds", and screenshots that the export leaves out
            case {"content_type": "tether_quote" | "sonic_webpage"}:
                yield "\n".join(as_text(content.get(name)) for name in ("title", "url", "text"))
            case {"text": str(text)} | {"result": str(text)} | {"content": str(text)}:
                yield text
            case _:
                self.report.skip(
                    Skip.UNKNOWN_CONTENT,
                    any(content.get(n) for n in content.keys() - {"content_type"}),
                )

    def _part(self, part: object, names: dict[str, str] | None) -> Iterator[Part]:
        match part:
            case str(text) | {"text": str(text)}:
                yield text
            case {"content_type": "image_asset_pointer", "asset_pointer": str(pointer)}:
                id = pointer.rpartition("/")[2]
                # Only the user's messages carry files.
                yield (
                    absent(None, self.report)
                    if names is None
                    else self._file(id, names.pop(id, None))
                )
            case {"content_type": str(kind)} if "audio" in kind:
                pass  # its transcription is the part beside it
            case _:
                self.report.skip(Skip.UNKNOWN_CONTENT, part is not None)

    def _file(self, id: str, name: str | None) -> Part:
        if found := self.source.asset(id, self.room):
            self.room -= len(found[1])
            return attached(name or found[0], found[1])
        return absent(name, self.report)


def _is_hidden(content: dict[str, Any], details: dict[str, Any]) -> bool:
    hidden = details.get("is_visually_hidden_from_conversation")
    return bool(hidden) or content.get("content_type") in _NOT_SHOWN


def _instructions(content: dict[str, Any], details: dict[str, Any]) -> str:
    own = details.get("user_context_message_data") or {}
    texts = [own.get("about_user_message"), own.get("about_model_message")]
    if not any(texts):
        texts = [content.get("user_profile"), content.get("user_instructions")]
    return "\n\n".join(as_text(text) for text in texts if text)


def _arguments(content: dict[str, Any], text: str) -> object:
    try:
        if isinstance(json.loads(text), dict):
            return text
    except ValueError:
        pass
    return {"code" if content.get("content_type") == "code" else "input": text}


def _cited(text: str, details: dict[str, Any]) -> str:
    """`text` with each mark replaced by the Markdown that the export gives for it."""
    links = {r.get("matched_text"): r.get("alt") for r in details.get("content_references") or ()}
    for citation in details.get("citations") or ():
        page = citation.get("metadata") or {}
        if page.get("url"):
            mark = text[citation.get("start_ix") : citation.get("end_ix")]
            links[mark] = (
                links.get(mark) or f" ([{page.get('title') or page['url']}]({page['url']}))"
            )
    return _MARK.sub(lambda mark: as_text(links.get(mark[0])) or _entity(mark[0]), text)


def _entity(mark: str) -> str:
    """Return the word that a mark such as entity["city", "Lyon"] stands for."""
    named = re.match(r'\ue200\w*entity\ue202\["[^"]*",\s*"([^"]*)"', mark)
    return named[1] if named else ""
