"""Stores what is new in one chat: all the counting first, then one short transaction."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from chat import connections
from chat.actions import branches, conversations
from chat.actions.files import ERASED_RESULT
from chat.compaction.shortening import refresh_summary
from chat.context import wording
from chat.context.values import position
from chat.llm import values as llm
from chat.models import Attachment, Conversation, Fingerprint, Ledger, Message, ToolCall, bulk
from chat.models.conversations import Effort
from chat.models.locking import changing
from chat.replies import titles
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.tools import results
from chat.tools.records import new_call
from chat.transfer import compactions
from chat.transfer.documents import DocumentImport
from chat.transfer.history import History, identity
from chat.transfer.values import Call, Chat, Node
from knowledge import actions, tokens
from knowledge.fields import storable
from knowledge.models import File, KnowledgeBase
from knowledge.models.files import ENCODINGS

NO_RESULT = results.unknown("the imported chat has no result for this call.").text


class Overtaken(Exception):
    """The chat changed between the counting and the writing."""


class ChatImport:
    """What `chat` adds to the conversation of `ledger`, which may be new and unsaved.

    With `anew`, all of it comes in again, whatever earlier imports brought.
    """

    def __init__(self, chat: Chat, ledger: Ledger, anew: bool = False) -> None:
        self.chat, self.ledger = chat, ledger
        self.is_first = ledger.conversation is None
        self.conversation = ledger.conversation or _conversation(chat, ledger.owner_id)
        self.history = history = History.of(ledger)
        if anew:
            history.seen.clear()
        history.keep_erased(chat)
        self.nodes, self.erased_messages = history.sort_messages(chat)
        unseen, self.erased_files = history.sort_files(chat)
        carried = {key for node in self.nodes for key in node.files}
        wanted = [file for file in unseen if file.key in carried or file.excluded]
        self.files = [file for file in wanted if 0 < len(file.data) <= settings.MAX_UPLOAD_BYTES]
        self.refused_files = len(wanted) - len(self.files)
        # A summary or a pin made elsewhere may repeat words that have since been erased here.
        self.memory = compactions.unseen(chat, history)
        self.withheld = self.memory if self.erased_messages or self.erased_files else 0
        self.messages, self.calls = bulk.Batch(Message), bulk.Batch(ToolCall)
        self.carriers: list[tuple[Node, int, int]] = []
        self.quoting: list[tuple[Call, int]] = []
        self.active_at = self.conversation.active_at

    @property
    def is_empty(self) -> bool:
        return not (self.nodes or self.files or self.memory - self.withheld)

    def store(self) -> None:
        self._count()
        # Messages that extend a chat are searched for documents as if they had been written here.
        whole = len(self.nodes) == len(self.chat.nodes)
        documents = DocumentImport(self.conversation, self.chat, self.history) if whole else None
        version = self.conversation.version
        with transaction.atomic():
            if self.is_first:
                self.conversation.knowledge = KnowledgeBase.objects.create(owner=self.ledger.owner)
                self.conversation.save(force_insert=True)
            with changing(self.conversation):
                if self.conversation.version != version + 1:
                    raise Overtaken
                self._write()
                if documents:
                    documents.store()

    def _count(self) -> None:
        history, now = self.history, timezone.now()
        ids = bulk.reserve_ids(Message, len(self.nodes))
        self.call_ids = bulk.reserve_ids(ToolCall, sum(len(node.calls) for node in self.nodes))
        branch = {node.key for node in self.chat.branch()} if self.is_first else set()
        # A new message whose parent was cleared away follows the nearest ancestor that is left.
        anchors: dict[str | None, int | None] = {None: None}
        at = next(filter(None, map(_dated, self.chat.nodes)), now)
        for node in self.chat.nodes:
            parent, id = anchors[node.parent], history.id("message", node.key)
            at = _dated(node) or at
            if id is None:
                id = next(ids)
                history.record("message", node.key, id)
                history.depths[id] = 0 if parent is None else history.depths[parent] + 1
                self._add(node, id, parent, min(at, now), node.key in branch)
            anchors[node.key] = id if id in history.depths else parent
        self.leaf_id = anchors.get(self.chat.current)

    def _add(self, node: Node, id: int, parent: int | None, at: datetime, on_branch: bool) -> None:
        message = Message(
            pk=id,
            conversation_id=self.conversation.pk,
            parent_id=parent,
            depth=self.history.depths[id],
            on_branch=on_branch,
            role=node.role,
            status=node.status,
            created_at=at,
            model_name=storable(node.model)[:200],
            error=node.error,
            carries_summary=node.carries_summary,
            reasoning=node.reasoning,
            text=node.text,
            tokens=tokens.count(storable(node.text)),
        )
        self.messages.add(message)
        self.active_at = max(self.active_at or at, at)
        if node.files:
            self.carriers.append((node, id, message.depth))
        for index, call in enumerate(node.calls):
            self._add_call(message, index, call)

    def _add_call(self, message: Message, index: int, call: Call) -> None:
        erased_files = self.erased_files.intersection(call.quoted_files)
        if erased_files or self.erased_messages.intersection(call.quoted_messages):
            call = replace(
                call, status="erased", arguments="{}", result=ERASED_RESULT, clipped=None
            )
        whole = call.result or (NO_RESULT if call.status == "unknown" else wording.RESULT_EMPTY)
        row = new_call(
            message,
            index,
            call.round,
            llm.Call(call.id, _tool_name(call.name), call.arguments),
            said=call.said,
            result=call.clipped or whole,
            status=call.status,
        )
        row.pk, row.whole = next(self.call_ids), whole if call.clipped else ""
        self.calls.add(row)
        if call.quoted_files or call.quoted_messages:
            self.quoting.append((call, row.pk))

    def _write(self) -> None:
        self.messages.insert()
        self.calls.insert()
        self._write_files()
        for call, id in self.quoting:
            row = ToolCall(pk=id)
            row.files.add(*filter(None, map(self.history.file, call.quoted_files)))
            row.messages.add(*filter(None, map(self.history.message, call.quoted_messages)))
        if not self.withheld:
            compactions.store(self.conversation, self.chat, self.history)
        if not self.is_first:
            self._follow()
        if self.chat.compactions:
            refresh_summary(self.conversation)
        Conversation.objects.filter(pk=self.conversation.pk).update(active_at=self.active_at)
        self.conversation.active_at = self.active_at
        ledger = self.ledger
        ledger.conversation, ledger.seen = self.conversation, ledger.seen | self.history.seen
        ledger.leaf_id = self.leaf_id
        ledger.save()
        known, _created = Fingerprint.objects.get_or_create(
            owner=ledger.owner, value=identity(self.chat), defaults={"ledger": ledger}
        )
        if known.ledger_id != ledger.pk:  # another import stored this chat meanwhile
            raise Overtaken
        events.list_changed(ledger.owner_id)

    def _write_files(self) -> None:
        history = self.history
        for file in self.files:
            stored = actions.store(self.conversation.knowledge, file.name, bytes(file.data))
            if stored.pk not in history.files:
                row = File.objects.filter(pk=stored.pk)
                encoding = file.encoding if file.encoding in ENCODINGS else ""
                row.update(excluded=file.excluded, searched=file.searched, encoding=encoding)
            history.record("file", file.key, stored.pk)
            history.files.add(stored.pk)
        Attachment.objects.bulk_create(
            Attachment(
                conversation=self.conversation,
                message_id=id,
                file_id=file_id,
                position=position(depth, index),
            )
            for node, id, depth in self.carriers
            for index, file_id in enumerate(map(history.file, node.files))
            if file_id
        )

    def _follow(self) -> None:
        """Show the source's branch, unless the user has gone on here or chosen another."""
        shown = self.conversation.branch().values_list("pk", flat=True).last()
        if self.leaf_id and shown in (None, self.ledger.leaf_id):
            with suppress(Refusal):  # a reply is being written
                branches.switch_to(self.conversation.messages.get(pk=self.leaf_id))
        if self.conversation.title_generated and not self.conversation.title:  # It was cleared.
            titles.set_title(self.conversation, _title(self.chat), generated=True)
        events.chat_changed(self.conversation.pk)


def _dated(node: Node) -> datetime | None:
    """Return a message's date, if it is real: some programs write the year 1 for unknown."""
    return node.created_at if node.created_at and node.created_at.year >= 1970 else None


def _tool_name(name: str) -> str:
    """Replace the characters that providers refuse in a tool's name, such as ChatGPT's dots."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]) or "tool"


def _title(chat: Chat) -> str:
    opening = next((node.text[:60] for node in chat.branch() if node.text), "")
    return " ".join((chat.title or opening).split())[: conversations.MAX_TITLE_CHARS]


def _conversation(chat: Chat, owner_id: int) -> Conversation:
    return Conversation(
        owner_id=owner_id,
        model=connections.default_model(),
        title=_title(chat),
        title_generated=chat.title_generated,
        instructions=chat.instructions,
        archived=chat.archived,
        sample=chat.sample,
        threshold=min(conversations.THRESHOLDS, key=lambda allowed: abs(allowed - chat.threshold)),
        shortens_itself=chat.shortens_itself,
        thinking_effort=chat.thinking_effort if chat.thinking_effort in Effort.values else "",
        temperature=chat.temperature,
    )
