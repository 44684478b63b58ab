"""Anthropic's Messages API."""

import json
from collections.abc import Iterator
from hashlib import sha256

from chat.llm.providers import root
from chat.llm.rewrites import arguments, encoded, without_tools
from chat.llm.transport import Json
from chat.llm.values import (
    Call,
    ChatMessage,
    Endpoint,
    Finished,
    Reasoning,
    Request,
    Text,
    ToolSchema,
    Usage,
)

CUT_OFF = {"max_tokens", "model_context_window_exceeded"}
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
    if endpoint.temperature is not None:
        sent["temperature"] = endpoint.temperature
    if request.tools:
        sent["tools"] = [_tool(schema, "eager_input" not in refused) for schema in request.tools]
    questions: list[int] = []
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
            questions.append(len(turns) - 1)
    if "cache_control" not in refused and not request.background:  # A cache write costs extra.
        _mark_for_cache(sent, questions)
    return sent


def _tool(schema: ToolSchema, eager: bool) -> Json:
    """A tool's definition. Unless it is `eager`, a long argument arrives after a long silence."""
    tool = {"name": schema.name, "description": schema.description}
    eagerly = {"eager_input_streaming": True} if eager else {}
    return {**tool, "input_schema": dict(schema.parameters), **eagerly}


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


def _mark_for_cache(sent: Json, questions: list[int]) -> None:
    """Set the four cache breakpoints that a request may have.

    The last is written for the next request to read. The one before marks where the previous
    request ended, since Anthropic looks back only 20 blocks from a breakpoint. The first message
    outlasts the dropping of recalled passages, and the instructions outlast a compaction.
    """
    turns = sent["messages"]
    last = len(turns) - 1
    previous = questions[-2] if questions[-1:] == [last] and len(questions) > 1 else last - 2
    ends = [turns[at]["content"] for at in (0, previous, last) if 0 <= at <= last]
    for blocks in filter(None, [sent.get("system"), *ends]):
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
        cached = self.counts.get("cache_read_input_tokens")
        usage = Usage(prompt, self.counts.get("output_tokens", 0), cached) if prompt else None
        return Finished(
            self.reason in CUT_OFF, calls, usage, echo, filtered=self.reason == "refusal"
        )

    def _extend(self, index: int, key: str, text: str) -> None:
        self.blocks[index][key] = self.blocks[index].get(key, "") + text

    def _count(self, holder: Json) -> None:
        usage = holder.get("usage") or {}
        self.counts |= {name: count for name, count in usage.items() if isinstance(count, int)}
