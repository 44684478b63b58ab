"""What earlier imports brought into a chat, and how much of that is still there."""

import re
from dataclasses import dataclass, field
from uuid import UUID

from django.contrib.auth.models import User

from chat.models import Conversation, Fingerprint, Ledger, Message
from chat.transfer.values import Chat, ExportedFile, Node, fingerprint

LOOKUPS = 900  # within every database's limit on parameters


def entry(kind: str, key: str | None) -> str:
    """Return the hash under which a ledger lists a message, a file or a piece of memory."""
    return fingerprint(kind, key or "")[:16]


def identity(chat: Chat) -> str:
    return fingerprint(chat.key) if chat.key else chat.nodes[-1].key


def find_ledger(owner: User, chat: Chat, other_chats: set[int]) -> Ledger | None:
    """The ledger of `chat`, or, if it has no id, of a shorter version of it.

    Two chats in one file are two chats however alike they begin, hence `other_chats`.
    """
    wanted = [identity(chat)]
    if not chat.key:
        wanted = [key for node in reversed(chat.nodes) for key in chat.keys_of(node)]
    for start in range(0, len(wanted), LOOKUPS):
        values = wanted[start : start + LOOKUPS]
        rows = Fingerprint.objects.filter(owner=owner, value__in=values)
        ledgers = dict(rows.values_list("value", "ledger"))
        for value in filter(ledgers.__contains__, values):
            if value == wanted[0] or ledgers[value] not in other_chats:
                return Ledger.objects.select_related("conversation").get(pk=ledgers[value])
    return None


def original(owner: User, chat: Chat) -> Conversation | None:
    """The very chat that `chat` was exported from, if it is here."""
    try:
        return Conversation.objects.filter(owner=owner, pk=UUID(chat.key or "")).first()
    except ValueError:
        return None


@dataclass
class History:
    seen: dict[str, int] = field(default_factory=dict)
    depths: dict[int, int] = field(default_factory=dict)  # of the messages that are still there
    forgotten: set[int] = field(default_factory=set)
    files: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, ledger: Ledger) -> "History":
        history = cls(dict(ledger.seen))
        if conversation := ledger.conversation:
            for pk, depth, status in conversation.messages.values_list("pk", "depth", "status"):
                history.depths[pk] = depth
                if status == Message.Status.FORGOTTEN:
                    history.forgotten.add(pk)
            history.files = set(conversation.knowledge.files.values_list("pk", flat=True))
        return history

    @classmethod
    def of_original(cls, ledger: Ledger, chat: Chat) -> "History":
        """As `of`, for the chat that `chat` was exported from, where keys are the rows' ids."""
        history = cls.of(ledger)
        keys = [("message", n.key) for n in chat.nodes] + [("file", f.key) for f in chat.files]
        for kind, key in keys:
            if history.id(kind, key) is None:
                history.record(kind, key, int(key) if re.fullmatch("[0-9]{1,18}", key) else 0)
        return history

    def was_cleared(self, chat: Chat) -> bool:
        """Whether messages of `chat` were here and are gone. A forgotten one leaves its node."""
        ids = (self.id("message", node.key) for node in chat.nodes)
        return any(id is not None and id not in self.depths for id in ids)

    def keep_erased(self, chat: Chat) -> None:
        """Mark a reply as erased if it was erased here before it grew and got a new key."""
        for key, earlier in chat.earlier_keys.items():
            for old in earlier:
                id = self.id("message", old)
                if id and not self.message(old) and not self.id("message", key):
                    self.record("message", key, id)

    def sort_messages(self, chat: Chat) -> tuple[list[Node], set[str]]:
        """Return the messages that are new, and the keys of those that were erased here."""
        new, erased = [], set()
        for node in chat.nodes:
            if self.id("message", node.key) is None:
                new.append(node)
            elif node.status != "forgotten" and not self.message(node.key):
                erased.add(node.key)
        return new, erased

    def sort_files(self, chat: Chat) -> tuple[list[ExportedFile], set[str]]:
        new = [file for file in chat.files if self.id("file", file.key) is None]
        absent = {file.key for file in chat.files if not self.file(file.key)}
        return new, absent - {file.key for file in new}

    def id(self, kind: str, key: str | None) -> int | None:
        return self.seen.get(entry(kind, key))

    def record(self, kind: str, key: str, id: int) -> None:
        self.seen[entry(kind, key)] = id

    def message(self, key: str | None) -> int | None:
        """The message's id, unless it never came or has been erased."""
        id = self.id("message", key)
        return id if id in self.depths and id not in self.forgotten else None

    def file(self, key: str | None) -> int | None:
        id = self.id("file", key)
        return id if id in self.files else None
