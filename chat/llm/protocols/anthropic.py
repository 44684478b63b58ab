"""Anthropic's Messages API."""

import json
from collections.abc import Iterator
from hashlib import sha256

from chat.llm.providers import root
from chat.llm.rewrites import arguments, encoded, without_tools
from chat.llm.transport import Json
from chat.llm.values import Call, ChatMessage, Endpoint, Finished, Reasoning, Request, Text, Usage

CUT_OFF = {"max_tokens", "model_context_window_exceeded", "refusal"}
PROMPT_PARTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def url(endpoint: Endpoint) -> str:
    return f"{root(endpoint.url)}/v1/messages"


def models_url(endpoint: Endpoint) -> str:
    return f"{root(endpoint.url)}/v1/models?limit=1000"


def body(endpoint: Endpoint, request: Request, refused: frozenset[str]) -> Json:
    turns: list[Json] = []
    sent: Json = {
        "model": endpoint.model,
        "max_tokens": request.max_tokens,
        "stream": True,
        "messages": turns,
    }
    if request.tools:
        sent["tools"] = [
            {"name": t.name, "description": t.description, "input_schema": dict(t.parameters)}
            for t in request.tools
        ]
    question = 0
    for message in request.messages if request.tools else without_tools(request.messages):
        blocks = _blocks(message)
        if not blocks:
            continue
        if message.role == "system":
            sent["system"] = blocks
            continue
        if message.echo and message.echo.get("follows") == _fingerprint(sent):
            blocks = [*message.echo["thinking"], *blocks]
        role = "assistant" if message.role == "assistant" else "user"
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
        if message.role == "user":
            question = len(turns) - 1
    if "cache_control" not in refused:
        _mark_for_cache(sent, question)
    return sent


def _blocks(message: ChatMessage) -> list[Json]:
    text: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    if message.answers:
        return [{"type": "tool_result", "tool_use_id": message.answers.id, "content": text}]
    images: list[Json] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": image.media_type, "data": encoded(image)},
        }
        for image in message.images
    ]
    calls: list[Json] = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments(call)}
        for call in message.calls
    ]
    return images + text + calls


def _mark_for_cache(sent: Json, question: int) -> None:
    """Set breakpoints where a later request will start the same way.

    The question carries recalled passages only once, so the next turn matches up to the message
    before it. Within a tool loop, the next round matches up to the end. A request with one
    message and no tools, such as for a summary, is not worth the price of a cache write.
    """
    turns = sent["messages"]
    ends = [sent.get("system")] if len(turns) > 1 or "tools" in sent else []
    if question:
        ends.append(turns[question - 1]["content"])
    if question < len(turns) - 1:
        ends.append(turns[-1]["content"])
    for blocks in filter(None, ends):
        blocks[-1]["cache_control"] = {"type": "ephemeral"}


def _fingerprint(sent: Json) -> str:
    """Hash what a thinking block's signature covers: all before it, breakpoints aside."""
    contents = [sent.get("system", []), *(turn["content"] for turn in sent["messages"])]
    bare = [[block | {"cache_control": None} for block in blocks] for blocks in contents]
    return sha256(json.dumps([sent.get("tools"), bare], sort_keys=True).encode()).hexdigest()


class Reader:
    def __init__(self, sent: Json) -> None:
        self.sent = sent
        self.reason: str | None = None
        self.counts: dict[str, int] = {}
        self.blocks: dict[int, Json] = {}

    def feed(self, chunk: Json) -> Iterator[Text | Reasoning]:
        match chunk:
            case {"delta": {"type": "text_delta", "text": text}}:
                yield Text(text)
            case {"delta": {"type": "thinking_delta", "thinking": text}}:
                self._extend(chunk["index"], "thinking", text)
                yield Reasoning(text)
            case {"delta": {"type": "signature_delta", "signature": signature}}:
                self._extend(chunk["index"], "signature", signature)
            case {"delta": {"type": "input_json_delta", "partial_json": text}}:
                self._extend(chunk["index"], "arguments", text)
            case {"type": "content_block_start", "content_block": block}:
                self.blocks[chunk["index"]] = block
            case {"type": "message_start", "message": message}:
                self._count(message)
            case {"type": "message_delta", "delta": delta}:
                self.reason = delta.get("stop_reason") or self.reason
                self._count(chunk)

    def finish(self) -> Finished | None:
        if not self.reason:
            return None
        blocks = self.blocks.values()
        calls = tuple(
            Call(block["id"], block["name"], block.get("arguments") or json.dumps(block["input"]))
            for block in blocks
            if block["type"] == "tool_use"
        )
        thinking = [block for block in blocks if block["type"].endswith("thinking")]
        echo = None
        if calls and thinking:
            follows = _fingerprint(self.sent)
            echo = {"model": self.sent["model"], "thinking": thinking, "follows": follows}
        prompt = sum(self.counts.get(part, 0) for part in PROMPT_PARTS)
        usage = Usage(prompt, self.counts.get("output_tokens", 0)) if prompt else None
        return Finished(self.reason in CUT_OFF, calls, usage, echo)

    def _extend(self, index: int, key: str, text: str) -> None:
        self.blocks[index][key] = self.blocks[index].get(key, "") + text

    def _count(self, holder: Json) -> None:
        usage = holder.get("usage") or {}
        self.counts |= {name: count for name, count in usage.items() if isinstance(count, int)}
