"""A tab's socket. Events only note what is due, so that a burst of them is rendered once."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import path
from django.utils import timezone, translation

from chat.models import Conversation
from chat.runtime import events, pacing
from chat.runtime.threads import Priority, in_database
from chat.web.middleware import zone_of
from chat.web.pages.tab import Growth, Tab, View, update
from chat.web.sessions import SocketSession

Event = dict[str, Any]

FRAME_SECONDS = 0.04
# After a growing reply is drawn, its next frame waits this many times as long as that took. A
# costly reply then gets fewer frames, and leaves time for the others.
REST_FACTOR = 5
LONGEST_REST_SECONDS = 10
# The meter, the panel and the list wait a frame and this long, so that a send draws them once,
# after its reply has begun.
SURROUNDINGS_SECONDS = 0.1
# In a busy process they then rest for several frames.
SURROUNDINGS_REST_FRAMES = 4
RECONNECT = 1011  # a close code on which htmx connects again

logger = logging.getLogger(__name__)


@dataclass
class Due:
    """The updates that the timeline has yet to be sent."""

    behind: bool = False
    version: int | None = None
    messages: set[int] = field(default_factory=set)
    growth: list[Growth] = field(default_factory=list)


class ChatConsumer(AsyncWebsocketConsumer):
    pumps: tuple[asyncio.Task[None], ...] = ()
    open = True

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Serve the socket, and drop any frame that is rendered after either side closed it."""

        async def send_if_open(message: Any) -> None:
            if self.open:
                self.open = message["type"] != "websocket.close"
                with suppress(OSError):
                    await send(message)

        try:
            await super().__call__(scope, receive, send_if_open)
        finally:  # `disconnect` would not be called while Redis is away.
            for pump in self.pumps:
                pump.cancel()

    async def connect(self) -> None:
        user, id = self.scope["user"], self.scope["url_route"]["kwargs"]["id"]
        assert user is not None
        own = Conversation.objects.filter(pk=id, owner=user.pk)
        if not await in_database(own.exists):
            await self.close()
            return
        self.tab = Tab(id)
        self.session = SocketSession(self.scope["cookies"])
        self.language = _language(self.scope)
        self.zone = zone_of(self.scope["cookies"])
        self.due = Due()
        self.grows_at = 0.0
        self.surroundings: set[Callable[[], str]] = set()
        self.timeline_due, self.surroundings_due = asyncio.Event(), asyncio.Event()
        self.groups = [events.chat_group(id), events.user_group(user.pk), events.EVERYONE]
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.pumps = (
            asyncio.create_task(self._pump(self.timeline_due, self._draw_timeline)),
            asyncio.create_task(self._pump(self.surroundings_due, self._draw_surroundings)),
        )

    async def dispatch(self, message: Any) -> None:
        # Channels would change threads to check the database connection, for every token.
        await getattr(self, get_handler_name(message))(message)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Note what the tab has loaded. If it names its version of the chat, catch it up."""
        try:
            said = json.loads(text_data or "")
            numbers = {name: value for name, value in said.items() if isinstance(value, int)}
        except (ValueError, AttributeError, RecursionError):
            await self.close()
            return
        self.tab.view = View(*(numbers.get(each.name) for each in fields(View)))
        if "version" in said:
            self._catch_up(numbers.get("version"))

    async def messages_changed(self, event: Event) -> None:
        self.due.messages.update(event["ids"])
        self.due.growth = [each for each in self.due.growth if each.reply_id not in event["ids"]]
        self.timeline_due.set()

    async def reply_grew(self, event: Event) -> None:
        growth = Growth(event["id"], event["field"], event["at"], event["text"])
        if self.due.growth and replace(self.due.growth[-1], text=growth.text) == growth:
            self.due.growth.pop()  # The new event holds all of it.
        self.due.growth.append(growth)
        self.timeline_due.set()

    async def chat_changed(self, event: Event) -> None:
        self._catch_up(None)

    async def context_changed(self, event: Event) -> None:
        self._redraw(self.tab.context)

    models_changed = context_changed

    async def list_changed(self, event: Event) -> None:
        self._redraw(self.tab.chats)

    async def draft_returned(self, event: Event) -> None:
        data = {"id": event["send_id"], "text": event["text"], "reason": event["reason"]}
        try:
            await self._push(None, lambda: update("signal", name="draft-returned", **data))
        except PermissionDenied:
            await self.access_ended({})

    async def erased(self, event: Event) -> None:
        chat = self.tab.conversation_id
        await self.send(update("signal", name="erased", chat=chat, what=event["what"]))

    async def access_ended(self, event: Event) -> None:
        await self.send(update("signal", name="access-ended"), close=True)

    async def events_lost(self, event: Event) -> None:
        """Make the tab reconnect after a Redis outage, which checks access and catches it up."""
        await self.close(RECONNECT)

    def _catch_up(self, version: int | None) -> None:
        if not self.due.behind or version is None:
            self.due.behind, self.due.version = True, version
        self.timeline_due.set()
        self._redraw(self.tab.context, self.tab.chats)

    def _redraw(self, *parts: Callable[[], str]) -> None:
        self.surroundings.update(parts)
        self.surroundings_due.set()

    async def _pump(self, due: asyncio.Event, draw: Callable[[], Awaitable[None]]) -> None:
        try:
            while True:
                await due.wait()
                await draw()
        except PermissionDenied:
            await self.access_ended({})
        except Conversation.DoesNotExist:
            await self.send(update("signal", name="chat-deleted"), close=True)
        except Exception:
            logger.exception("A tab could not be updated")
            await self.close(RECONNECT)

    async def _draw_timeline(self) -> None:
        self.timeline_due.clear()
        due, self.due = self.due, Due()
        if due.growth and not due.behind and (rest := self.grows_at - time.monotonic()) > 0:
            self.due.growth, due.growth = due.growth, []
            asyncio.get_running_loop().call_later(rest, self.timeline_due.set)
        if due.behind:
            await self._push(Priority.ORDINARY, lambda: self.tab.catch_up(due.version))
        if due.messages:
            await self._push(Priority.FIRST_WORD, lambda: self.tab.messages(due.messages))
        if due.growth:
            priority = None if self.tab.is_quick(due.growth) else Priority.ORDINARY
            seconds = await self._push(priority, lambda: self.tab.growth(due.growth))
            self.grows_at = time.monotonic() + min(REST_FACTOR * seconds, LONGEST_REST_SECONDS)
            await asyncio.sleep(FRAME_SECONDS)

    async def _draw_surroundings(self) -> None:
        await asyncio.sleep(pacing.frame_seconds() + SURROUNDINGS_SECONDS)
        self.surroundings_due.clear()
        parts, self.surroundings = self.surroundings, set()
        for part in parts:
            await self._push(Priority.SURROUNDINGS, part)
        busy = pacing.frame_seconds() - pacing.SHORTEST_SECONDS
        await asyncio.sleep(SURROUNDINGS_REST_FRAMES * busy)

    async def _push(self, priority: Priority | None, render: Callable[[], str]) -> float:
        """Render and send, and return the seconds spent. With no priority, avoid a thread."""
        if priority is None and self.session.needs_check:
            priority = Priority.FIRST_WORD

        def localised() -> tuple[str, float]:
            if priority is not None:
                self.session.check()
            started = time.monotonic()
            with translation.override(self.language), timezone.override(self.zone):
                return render(), time.monotonic() - started

        html, seconds = (
            localised() if priority is None else await in_database(localised, priority=priority)
        )
        if html:
            await self.send(html)
        return seconds


def _language(scope: Any) -> str:
    """Return the language that LocaleMiddleware chose for the page."""
    request = HttpRequest()
    request.COOKIES = scope["cookies"]
    accepted = dict(scope["headers"]).get(b"accept-language", b"")
    request.META["HTTP_ACCEPT_LANGUAGE"] = accepted.decode("latin-1")
    return translation.get_language_from_request(request)


urlpatterns = [path("ws/chat/<uuid:id>/", ChatConsumer.as_asgi())]  # type: ignore[arg-type]
