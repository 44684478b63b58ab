"""Tells open tabs what changed, once it is committed. Each tab renders it from the database."""

from collections.abc import Iterable
from typing import Any, Literal
from uuid import UUID

from channels.layers import get_channel_layer
from django.db import transaction

from chat.runtime import loop

EVERYONE = "everyone"


def chat_group(conversation_id: UUID) -> str:
    return f"chat.{conversation_id}"


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def messages_changed(conversation_id: UUID, ids: Iterable[int]) -> None:
    """These messages are new, or they or their tool calls changed."""
    _publish(chat_group(conversation_id), {"type": "messages.changed", "ids": list(ids)})


def context_changed(conversation_id: UUID) -> None:
    """The meter, the nudge, the markers, the pins or the files may have changed."""
    _publish(chat_group(conversation_id), {"type": "context.changed"})


def chat_changed(conversation_id: UUID) -> None:
    """Anything may have changed: the chat is on another branch, or was erased in part or whole."""
    _publish(chat_group(conversation_id), {"type": "chat.changed"})


def erased(conversation_id: UUID, what: Literal["some", "all"]) -> None:
    """Messages were forgotten or cleared, so the tabs erase the drafts that go with them."""
    _publish(chat_group(conversation_id), {"type": "erased", "what": what})


def draft_returned(conversation_id: UUID, send_id: UUID | None, text: str, reason: str) -> None:
    """A message was taken back, since one of its files cannot go with it."""
    event = {"type": "draft.returned", "send_id": str(send_id), "text": text, "reason": reason}
    _publish(chat_group(conversation_id), event)


def list_changed(user_id: int) -> None:
    _publish(user_group(user_id), {"type": "list.changed"})


def access_ended(user_id: int) -> None:
    _publish(user_group(user_id), {"type": "access.ended"})


def models_changed() -> None:
    _publish(EVERYONE, {"type": "models.changed"})


async def reply_grew(conversation_id: UUID, reply_id: int, field: str, at: int, text: str) -> None:
    """A reply's `text` or `reasoning` goes on with `text` from character `at`.

    What comes before `at` is in the database, so a tab that missed events can always catch up.
    """
    event = {"type": "reply.grew", "id": reply_id, "field": field, "at": at, "text": text}
    await _send(chat_group(conversation_id), event)


def _publish(group: str, event: dict[str, Any]) -> None:
    transaction.on_commit(lambda: loop.spawn(_send(group, event)))


async def _send(group: str, event: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    await layer.group_send(group, event)
