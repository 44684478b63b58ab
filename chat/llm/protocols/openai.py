"""Chat Completions, as OpenAI and the servers that imitate it speak it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chat.llm.characters import joined
from chat.llm.errors import Rejected
from chat.llm.rewrites import data_url
from chat.llm.transport import Json
from chat.llm.values import (
    Call,
    ChatMessage,
    Endpoint,
    Finished,
    Part,
    Progress,
    Reasoning,
    Request,
    Text,
    ToolSchema,
    Usage,
)


def url(endpoint: Endpoint) -> str:
    return f"{endpoint.url}/chat/completions"


def models_url(endpoint: Endpoint) -> str:
    return f"{endpoint.url}/models"


def body(endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json:
    renamed = "max_tokens" in refused and "max_completion_tokens" not in refused
    sent: Json = {
        "model": endpoint.model,
        "messages": [_message(message, endpoint) for message in request.messages],
        "max_completion_tokens" if renamed else "max_tokens": request.max_tokens,
        "stream": True,
        **endpoint.preset.extra_body,
    }
    if "missing_reasoning" in refused:
        _return_reasoning(request, sent["messages"])
    if endpoint.temperature is not None:
        sent["temperature"] = endpoint.temperature
    if "stream_options" not in refused:
        sent["stream_options"] = {"include_usage": True}
    if endpoint.preset.builtin:  # Its second slot keeps summaries and titles off the chat's cache.
        sent["id_slot"] = int(request.background)
    if request.tools:
        sent["tools"] = [tool(schema) for schema in request.tools]
    return sent


def _return_reasoning(request: Request, messages: list[Json]) -> None:
    """Send this turn's reasoning back. DeepSeek and Kimi take a space for that of earlier ones."""
    for message, sent in zip(request.messages, messages, strict=True):
        if message.calls or (message.role == "assistant" and request.tools):
            sent["reasoning_content"] = (message.echo or {}).get("reasoning_content", " ")


def tool(schema: ToolSchema) -> Json:
    function = {
        "name": schema.name,
        "description": schema.description,
        "parameters": dict(schema.parameters),
    }
    return {"type": "function", "function": function}


def _message(message: ChatMessage, endpoint: Endpoint) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.images:
        urls = map(data_url, message.images)
        sent["content"] = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        if message.text:
            sent["content"].append({"type": "text", "text": message.text})
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    if message.calls:
        echo = message.echo or {}
        sent["content"] = message.text or None
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in message.calls
        ]
        signatures = echo.get("extra_content") or [endpoint.preset.unsigned_call]
        for call, signature in zip(sent["tool_calls"], signatures, strict=False):
            if signature:
                call["extra_content"] = signature
        if details := echo.get("reasoning_details"):
            sent["reasoning_details"] = details
    return sent


@dataclass
class _Call:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra_content: Json | None = None


class Reader:
    def __init__(self, sent: Json) -> None:
        self.model = sent["model"]
        self.reason: str | None = None
        self.usage: Usage | None = None
        self.calls: list[_Call] = []
        self.by_index: dict[int | None, _Call] = {}
        self.details: list[Json] = []
        self.thoughts: list[str] = []

    def feed(self, chunk: Json) -> Iterator[Part]:
        self.usage = _usage(chunk) or self.usage
        if progress := chunk.get("prompt_progress"):
            done, total = (progress[key] - progress["cache"] for key in ("processed", "total"))
            yield Progress(done, total, progress["time_ms"] / 1000)
        for choice in chunk.get("choices") or ():
            self.reason = choice.get("finish_reason") or self.reason
            if choice.get("error") or self.reason in ("error", "insufficient_system_resource"):
                raise Rejected(500, choice.get("error") or "")
            delta = choice.get("delta") or choice.get("message") or {}
            if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                self.thoughts.append(thought)
                yield Reasoning(thought)
            if content := delta.get("content") or delta.get("refusal"):
                yield from _content(content)
            for part in delta.get("tool_calls") or ():
                self._add_to_call(part)
            for detail in delta.get("reasoning_details") or ():
                self._add_detail(detail)

    def finish(self) -> Finished | None:
        if not self.reason:
            return None
        echo: Json = {}
        if any(signatures := [call.extra_content for call in self.calls]):
            echo["extra_content"] = signatures
        if self.calls and self.details:
            echo["reasoning_details"] = self.details
        elif self.calls and self.thoughts:
            echo["reasoning_content"] = joined("".join(self.thoughts))
        return Finished(
            cut_off=self.reason in {"length", "model_length"},
            filtered=self.reason.startswith("content_filter"),
            calls=tuple(Call(c.id, c.name, "".join(c.arguments) or "{}") for c in self.calls),
            usage=self.usage,
            echo={"model": self.model, **echo} if echo else None,
        )

    def _add_to_call(self, part: Json) -> None:
        """Add a streamed part to its call. A new id starts a call: some servers reuse an index."""
        index, id_, function = part.get("index"), part.get("id"), part.get("function") or {}
        call = self.by_index.get(index)
        if call is None or (function.get("name") and call.name and id_ not in (None, "", call.id)):
            call = self.by_index[index] = _Call()
            self.calls.append(call)
        self.by_index[None] = call
        call.id = call.id or id_ or ""
        call.name = call.name or function.get("name") or ""
        if arguments := function.get("arguments"):
            call.arguments.append(
                arguments if isinstance(arguments, str) else json.dumps(arguments)
            )
        call.extra_content = part.get("extra_content") or call.extra_content

    def _add_detail(self, detail: Json) -> None:
        """Join the pieces of one of OpenRouter's reasoning blocks, which must go back whole."""
        last = self.details[-1] if self.details else {}
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
        if key and all(last.get(same) == detail.get(same) for same in ("type", "index")):
            text = (last.get(key) or "") + (detail.get(key) or "")
            last.update({name: value for name, value in detail.items() if value}, **{key: text})
        else:
            self.details.append(dict(detail))


def _usage(chunk: Json) -> Usage | None:
    usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or {}
    if not usage.get("prompt_tokens"):
        return None
    timings = chunk.get("timings") or {}  # llama.cpp
    cached = (
        (usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
        usage.get("prompt_cache_hit_tokens"),  # DeepSeek
        usage.get("cached_tokens"),  # Kimi
        timings.get("cache_n"),
    )
    return Usage(
        int(usage["prompt_tokens"]),
        int(usage.get("completion_tokens") or 0),
        next((int(count) for count in cached if count is not None), None),
        timings["prompt_ms"] / 1000 if timings.get("prompt_ms") else None,
    )


def _content(content: Any) -> Iterator[Text | Reasoning]:
    if isinstance(content, str):
        yield Text(content)
        return
    for part in content:  # Mistral's reasoning models send a list of parts
        if part.get("text"):
            yield Text(part["text"])
        for thought in part.get("thinking") or ():
            yield Reasoning(thought.get("text", ""))
