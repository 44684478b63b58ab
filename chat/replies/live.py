"""A reply's words on their way: to the tabs at once, and to the database every second."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import Error as DatabaseError

from chat.models import Message
from chat.models.locking import changing
from chat.runtime import events, pacing
from chat.runtime.threads import Priority, in_database
from knowledge import leases, tokens

SAVE_SECONDS = 1
# A busy process saves less often, though well within a lease's term.
FRAMES_A_SAVE = 5


class Stopped(Exception):
    """The reply was stopped or erased, perhaps through another process."""


@dataclass
class Words:
    text: str
    saved: int
    pushed: int

    @classmethod
    def stored(cls, text: str) -> "Words":
        return cls(text, len(text), len(text))


class Live:
    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.fields = {"text": Words.stored(reply.text), "reasoning": Words.stored(reply.reasoning)}
        self.grew = asyncio.Event()
        self.reads_at = 0.0
        self.saving = asyncio.Lock()

    @property
    def text(self) -> str:
        return self.fields["text"].text

    def add(self, field: str, text: str) -> None:
        self.fields[field].text += text
        self.grew.set()

    async def take_text(self) -> str:
        """What was said before a round of tool calls. The reply's text then starts again."""
        await self.save()
        said, self.fields["text"] = self.text, Words.stored("")
        return said

    async def move_to_reasoning(self, text: str) -> None:
        """Take `text` off the end of the reply, now that it has turned out to be reasoning."""
        async with self.saving:
            kept = self.text.removesuffix(text)
            self.fields["text"] = Words.stored(kept)
            self.add("reasoning", text)
            await in_database(self._replace_text, kept)

    def unsaved(self) -> dict[str, Any]:
        changes: dict[str, Any] = {
            name: words.text for name, words in self.fields.items() if len(words.text) > words.saved
        }
        if "text" in changes:
            changes["tokens"] = tokens.count(self.text)
        return changes

    async def keep_pushing(self) -> None:
        with pacing.streaming():
            while await self.grew.wait():
                self.grew.clear()
                started = time.monotonic()
                await self.push()
                seconds = pacing.frame_seconds(delay=time.monotonic() - started)
                self.reads_at = time.monotonic() + seconds - pacing.SHORTEST_SECONDS
                await asyncio.sleep(seconds)

    async def rest(self) -> None:
        """Wait until just before the next push, so that the words until then take one read."""
        if (seconds := self.reads_at - time.monotonic()) > 0:
            await asyncio.sleep(seconds)

    async def push(self) -> None:
        for name, words in self.fields.items():
            if len(words.text) > words.pushed:
                words.pushed, reply = len(words.text), self.reply
                rest = words.text[words.saved :]
                await events.reply_grew(reply.conversation_id, reply.pk, name, words.saved, rest)

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(self._save_seconds())
            with suppress(DatabaseError):  # The next save, or the reply's end, makes up for it.
                await self.save()

    async def save(self) -> None:
        """Store the words so far and renew the lease, or raise `Stopped`."""
        async with self.saving:
            changes, fields = self.unsaved(), dict(self.fields)
            if not await in_database(self._store, changes, priority=Priority.LEASE):
                raise Stopped
        for name in fields.keys() & changes.keys():
            # Push once more, for a tab that loaded between the last push and this save.
            fields[name].saved, fields[name].pushed = len(changes[name]), 0
            self.grew.set()

    def _save_seconds(self) -> float:
        """The first words are saved soon: they tell a summary that it holds no reply up."""
        if not any(words.saved for words in self.fields.values()):
            return SAVE_SECONDS
        paced = min(FRAMES_A_SAVE * pacing.frame_seconds(), leases.TERM.total_seconds() / 3)
        return max(SAVE_SECONDS, paced)

    def _replace_text(self, text: str) -> None:
        with changing(self.reply.conversation):
            if self._store({"text": text, "tokens": tokens.count(text)}):
                events.messages_changed(self.reply.conversation_id, [self.reply.pk])

    def _store(self, changes: dict[str, Any]) -> int:
        running = self.reply.held().filter(status=Message.Status.RUNNING)
        return running.update(lease_until=leases.expiry(), **changes)
