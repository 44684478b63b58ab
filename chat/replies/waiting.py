"""Tells the page what a reply waits for, and how far the model has read its request."""

import asyncio
import time

from chat.llm.values import Backoff, Event, Progress
from chat.models import Message
from chat.replies import records
from chat.runtime.threads import in_database

Wait = Message.Wait
# A slow model may take minutes to begin. After this long, the page says that it has not.
SILENT_SECONDS = 15.0
CHECKS = 15  # within that time
LONG_REQUEST = 1_000  # tokens


class Waiting:
    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.shown: tuple[str, int, int | None] = "", 0, None
        self.telling = asyncio.Lock()
        self.asked_at = self.heard_at = 0.0
        self.seconds: float | None = 0  # until the model began; None while it has not
        self.tokens = 0
        self.percent: int | None = None

    def ask(self, tokens: int) -> None:
        """Note that a request of `tokens` is going out."""
        self.asked_at = self.heard_at = time.monotonic()
        self.seconds, self.tokens, self.percent = None, tokens, None

    async def hear(self, event: Event) -> None:
        self.heard_at = time.monotonic()
        if isinstance(event, Progress):
            self.tokens, self.percent = event.total, 100 * event.done // max(event.total, 1)
        elif isinstance(event, Backoff):
            self.asked_at = self.heard_at + event.seconds
            await self.tell(Wait.SERVER)
        elif self.seconds is None:
            self.seconds = self.heard_at - self.asked_at
            await self.tell("")

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(tick := SILENT_SECONDS / CHECKS)
            now = time.monotonic()
            if self.seconds is not None or now - self.asked_at < tick:
                continue
            tokens = self.tokens if self.percent is not None or self.tokens >= LONG_REQUEST else 0
            if self.percent is None and now - self.heard_at > SILENT_SECONDS:
                await self.tell(Wait.ANSWER, tokens)
            elif tokens:
                await self.tell(Wait.READING, tokens, self.percent)

    async def tell(self, reason: str, tokens: int = 0, percent: int | None = None) -> None:
        if (reason, tokens, percent) != self.shown:
            self.shown = reason, tokens, percent
            async with self.telling:
                await in_database(records.wait, self.reply, reason, tokens, percent)
