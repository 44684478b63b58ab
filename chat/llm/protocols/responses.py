"""OpenAI's Responses API, with nothing stored at the provider."""

from collections.abc import Iterator

from chat.llm.errors import Rejected
from chat.llm.protocols.openai import models_url
from chat.llm.rewrites import data_url
from chat.llm.transport import Json
from chat.llm.values import Call, ChatMessage, Endpoint, Finished, Reasoning, Request, Text, Usage

__all__ = ["Reader", "body", "models_url", "url"]


def url(endpoint: Endpoint) -> str:
    return f"{endpoint.url}/responses"


def body(endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json:
    sent: Json = {
        "model": endpoint.model,
        # The system message stays here. Some models put `instructions` after the cached prefix.
        "input": [item for message in request.messages for item in _items(message)],
        "max_output_tokens": request.max_tokens,
        "store": False,
        "stream": True,
    }
    if endpoint.thinks and "encrypted_reasoning" not in refused:
        sent["include"] = ["reasoning.encrypted_content"]
    if endpoint.thinks and not request.background and "reasoning_summary" not in refused:
        sent["reasoning"] = {"summary": "auto"}
    if endpoint.temperature is not None:
        sent["temperature"] = endpoint.temperature
    if request.tools:
        sent["tools"] = [
            {
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": dict(tool.parameters),
                "strict": False,  # Otherwise every optional argument becomes a required one.
            }
            for tool in request.tools
        ]
    return sent


def _items(message: ChatMessage) -> list[Json]:
    if message.answers:
        return [
            {"type": "function_call_output", "call_id": message.answers.id, "output": message.text}
        ]
    if message.calls:
        return list(_round(message))
    if not message.images:
        return [{"role": message.role, "content": message.text}]
    content: list[Json] = [
        {"type": "input_image", "image_url": data_url(image), "detail": "auto"}
        for image in message.images
    ]
    text = [{"type": "input_text", "text": message.text}] if message.text else []
    return [{"role": message.role, "content": content + text}]


def _round(message: ChatMessage) -> Iterator[Json]:
    """A round's text and calls. Reasoning goes back with the ids of the items that followed it."""
    text = message.text
    calls = [
        {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
        for c in message.calls
    ]
    for item in (message.echo or {}).get("items", ()):
        if item["type"] == "reasoning":
            yield item
        elif item["type"] == "function_call" and calls:
            yield item | calls.pop(0)
        elif item["type"] == "message" and text:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            yield item | {"role": "assistant", "status": "completed", "content": content}
            text = ""
    if text:
        yield {"role": "assistant", "content": text}
    yield from calls


class Reader:
    def __init__(self, sent: Json) -> None:
        self.model = sent["model"]
        self.items: list[Json] = []
        self.response: Json | None = None

    def feed(self, chunk: Json) -> Iterator[Text | Reasoning]:
        match chunk.get("type", "").removeprefix("response."):
            case "output_text.delta" | "refusal.delta":
                yield Text(chunk["delta"])
            case "reasoning_summary_text.delta" | "reasoning_text.delta":
                yield Reasoning(chunk["delta"])
            case "reasoning_summary_part.done":
                yield Reasoning("\n\n")
            case "output_item.done":
                self.items.append(chunk["item"])
            case "completed" | "incomplete":
                self.response = chunk["response"]
            case "failed":
                raise Rejected(200, chunk["response"].get("error") or "")

    def finish(self) -> Finished | None:
        if self.response is None:
            return None
        reason = (self.response.get("incomplete_details") or {}).get("reason")
        calls = tuple(
            Call(item["call_id"], item["name"], item.get("arguments") or "{}")
            for item in self.items
            if item["type"] == "function_call"
        )
        echo = None
        if calls and any(item.get("encrypted_content") for item in self.items):
            echo = {"model": self.model, "items": [_outline(item) for item in self.items]}
        usage = None
        if counts := self.response.get("usage"):
            cached = (counts.get("input_tokens_details") or {}).get("cached_tokens")
            usage = Usage(counts["input_tokens"], counts["output_tokens"], cached)
        return Finished(bool(reason), calls, usage, echo, filtered=reason == "content_filter")


def _outline(item: Json) -> Json:
    """An output item without its words, which are stored where erasure finds them."""
    kept = {key: item[key] for key in ("type", "id", "phase", "encrypted_content") if item.get(key)}
    return kept | {"summary": []} if item["type"] == "reasoning" else kept
