"""Ollama's own API. On its OpenAI-compatible one, it drops old messages and says nothing."""

import json
from collections.abc import Iterator

from chat.llm.protocols.openai import tool
from chat.llm.providers import root
from chat.llm.rewrites import arguments, encoded
from chat.llm.transport import Json
from chat.llm.values import Call, ChatMessage, Endpoint, Finished, Reasoning, Request, Text, Usage


def url(endpoint: Endpoint) -> str:
    return f"{root(endpoint.url)}/api/chat"


def models_url(endpoint: Endpoint) -> str:
    return f"{root(endpoint.url)}/api/tags"


def body(endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json:
    # `shift` stays as it is, since changing it reloads the model for Ollama's other clients.
    # With `num_predict` inside the window, there is never anything to shift.
    sent: Json = {
        "model": endpoint.model,
        "messages": [_message(message) for message in request.messages],
        "stream": True,
        "truncate": False,
        "options": {"num_ctx": endpoint.window, "num_predict": request.max_tokens},
    }
    if endpoint.temperature is not None:
        sent["options"]["temperature"] = endpoint.temperature
    if request.tools:
        sent["tools"] = [tool(schema) for schema in request.tools]
    return sent


def _message(message: ChatMessage) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.images:
        sent["images"] = [encoded(image) for image in message.images]
    if message.calls:
        sent["tool_calls"] = [
            {"function": {"name": call.name, "arguments": arguments(call)}}
            for call in message.calls
        ]
    if message.answers:
        sent["tool_name"] = message.answers.name
    return sent


class Reader:
    def __init__(self, sent: Json) -> None:
        self.calls: list[Call] = []
        self.last: Json = {}

    def feed(self, chunk: Json) -> Iterator[Text | Reasoning]:
        self.last = chunk
        message = chunk.get("message") or {}
        if thought := message.get("thinking"):
            yield Reasoning(thought)
        if text := message.get("content"):
            yield Text(text)
        for call in message.get("tool_calls") or ():
            function = call["function"]
            written = json.dumps(function.get("arguments") or {}, ensure_ascii=False)
            self.calls.append(Call(call.get("id", ""), function["name"], written))

    def finish(self) -> Finished | None:
        if not self.last.get("done"):
            return None
        return Finished(
            cut_off=self.last.get("done_reason") == "length",
            calls=tuple(self.calls),
            usage=_usage(self.last),
        )


def _usage(last: Json) -> Usage | None:
    """Read the counts. Older versions do not say how much of the prompt was cached."""
    if not (prompt := last.get("prompt_eval_count")):
        return None
    seconds = last.get("prompt_eval_duration", 0) / 1e9 or None
    return Usage(prompt, last.get("eval_count", 0), last.get("prompt_eval_cached_count"), seconds)
