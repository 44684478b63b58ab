"""Changes to a request's messages, for servers that cannot take them as they are."""

import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import groupby
from typing import Any

from chat.llm.values import Call, ChatMessage, Image

Messages = tuple[ChatMessage, ...]

CALL_ID = re.compile(r"[\w-]{1,40}", re.ASCII)
SHORT_CALL_ID = re.compile(r"[A-Za-z0-9]{9}")  # Mistral's


def without_tools(messages: Messages) -> Messages:
    """Rewrite tool calls and their results as ordinary turns."""
    return _merged(map(_narrated, messages))


def without_images(messages: Messages) -> Messages:
    note = "[An image is left out here: this model cannot see images.]"
    return tuple(
        replace(message, text=f"{note}\n\n{message.text}", images=()) if message.images else message
        for message in messages
    )


def without_system(messages: Messages) -> Messages:
    return _merged(replace(m, role="user") if m.role == "system" else m for m in messages)


def with_current_echoes(messages: Messages, model: str | None) -> Iterator[ChatMessage]:
    """Drop the signed reasoning of earlier turns, and that of any model but `model`."""
    question = max((at for at, m in enumerate(messages) if m.role == "user"), default=0)
    for at, message in enumerate(messages):
        stale = message.echo and (at < question or message.echo.get("model") != model)
        yield replace(message, echo=None) if stale else message


def with_valid_ids(messages: Iterable[ChatMessage], short: bool = False) -> Messages:
    """Replace the call ids that are repeated or invalid, in the same way in every request."""
    valid = SHORT_CALL_ID if short else CALL_ID
    seen: Counter[str] = Counter()
    unanswered: dict[str, list[Call]] = {}

    def renamed(call: Call) -> Call:
        seen[call.id] += 1
        new = call
        if seen[call.id] > 1 or not valid.fullmatch(call.id):
            new = replace(call, id=sha256(f"{seen[call.id]} {call.id!a}".encode()).hexdigest()[:9])
        unanswered.setdefault(call.id, []).append(new)
        return new

    def rewritten(message: ChatMessage) -> ChatMessage:
        if message.calls:
            return replace(message, calls=tuple(map(renamed, message.calls)))
        if message.answers:
            return replace(message, answers=unanswered[message.answers.id].pop(0))
        return message

    return tuple(map(rewritten, messages))


def arguments(call: Call) -> dict[str, Any]:
    """Parse a call's arguments into an object, which is empty if they are malformed."""
    try:
        parsed = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def encoded(image: Image) -> str:
    return b64encode(image.data).decode()


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{encoded(image)}"


def _narrated(message: ChatMessage) -> ChatMessage:
    if message.answers:
        return ChatMessage("user", f"[Result of the tool {message.answers.name}]\n{message.text}")
    if message.calls:
        calls = [f"[Used the tool {call.name}: {call.arguments}]" for call in message.calls]
        return ChatMessage("assistant", "\n".join([message.text, *calls]).strip())
    return message


def _merged(messages: Iterable[ChatMessage]) -> Messages:
    merged: list[ChatMessage] = []
    for role, group in groupby(messages, lambda message: message.role):
        run = list(group)
        if role == "tool":
            merged += run
        else:
            text = "\n\n".join(message.text for message in run)
            images = tuple(image for message in run for image in message.images)
            merged.append(replace(run[-1], text=text, images=images))
    return tuple(merged)
