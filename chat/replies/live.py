"""A reply's words on their way: to the tabs at once, and to the database every second."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import Error as DatabaseError

from chat.models import Message
from chat.runtime import events
from chat.runtime.threads import Priority, in_database
from knowledge import leases, tokens

PUSH_SECONDS = 0.05
# Of all the replies in this process. With many at once, each has fewer and longer pushes.
MOST_PUSHES_A_SECOND = 250
SAVE_SECONDS = 1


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
    at_once = 0

    def __init__(self, reply: Message) -> None:
        self.reply = reply
        self.fields = {"text": Words.stored(reply.text), "reasoning": Words.stored(reply.reasoning)}
        self.grew = asyncio.Event()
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

    def unsaved(self) -> dict[str, Any]:
        changes: dict[str, Any] = {
            name: words.text for name, words in self.fields.items() if len(words.text) > words.saved
        }
        if "text" in changes:
            changes["tokens"] = tokens.count(self.text)
        return changes

    async def keep_pushing(self) -> None:
        Live.at_once += 1
        try:
            while await self.grew.wait():
                self.grew.clear()
                await self.push()
                await asyncio.sleep(max(PUSH_SECONDS, Live.at_once / MOST_PUSHES_A_SECOND))
        finally:
            Live.at_once -= 1

    async def push(self) -> None:
        for name, words in self.fields.items():
            if len(words.text) > words.pushed:
                words.pushed, reply = len(words.text), self.reply
                rest = words.text[words.saved :]
                await events.reply_grew(reply.conversation_id, reply.pk, name, words.saved, rest)

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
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

    def _store(self, changes: dict[str, Any]) -> int:
        running = self.reply.held().filter(status=Message.Status.RUNNING)
        return running.update(lease_until=leases.expiry(), **changes)
