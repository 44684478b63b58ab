"""Exports chats as JSON or Markdown, holding the text of one chat and one file at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import StringIO
from typing import Any, cast

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from chat.context.values import SLOTS, Role
from chat.documents.extraction import fenced
from chat.models import Conversation, Message
from chat.models.locking import changing
from chat.transfer import compactions, documents
from chat.transfer.formats import native
from chat.transfer.values import Call, Chat, ExportedFile, LazyBytes, Node
from knowledge.models import Blob

ATTEMPTS = 5
PART = 2**18  # characters

# What is under way here has nobody to finish it in a copy.
_SETTLED: dict[str, Any] = {"running": "stopped", "held": "stopped"}
_SETTLED_CALL: dict[str, Any] = {"asking": "declined", "running": "unknown"}


def export(subject: Conversation | User, extension: str) -> Iterator[str]:
    """Yield one chat, or all of a user's, as "json" or "md", in parts of about `PART`."""
    held = StringIO()
    for text in _texts(subject, extension):
        for start in range(0, len(text), PART):
            held.write(text[start : start + PART])
            if held.tell() >= PART:
                yield held.getvalue()
                held = StringIO()
    yield held.getvalue()


def _texts(subject: Conversation | User, extension: str) -> Iterator[str]:
    if isinstance(subject, Conversation):
        conversations = [subject]
    else:
        started = Conversation.objects.filter(owner=subject).exclude(active_at=None)
        conversations = list(started.order_by("active_at"))
    chats = _snapshots(conversations)
    if extension == "md":
        yield from (f"{block}\n\n" for chat in chats for block in _blocks(chat))
    elif isinstance(subject, Conversation):
        for chat in chats:
            yield from native.write(chat)
            yield "\n"
    else:
        yield "["
        for number, chat in enumerate(chats):
            yield ",\n" if number else "\n"
            yield from native.write(chat)
        yield "\n]\n"


def snapshot(conversation: Conversation) -> Chat:
    """Read a chat consistently. It is read again if it changed meanwhile, rather than locked."""
    for _attempt in range(ATTEMPTS):
        conversation.refresh_from_db()
        chat = _load(conversation)
        if Conversation.objects.filter(pk=conversation.pk, version=conversation.version).exists():
            return chat
    with changing(conversation):
        return _load(conversation)


def _snapshots(conversations: Iterable[Conversation]) -> Iterator[Chat]:
    for conversation in conversations:
        with suppress(Conversation.DoesNotExist):
            yield snapshot(conversation)


def _load(conversation: Conversation) -> Chat:
    chat = Chat(
        str(conversation.pk),
        conversation.title,
        conversation.instructions,
        archived=conversation.archived,
        sample=conversation.sample,
        title_generated=conversation.title_generated,
        threshold=conversation.threshold,
        shortens_itself=conversation.shortens_itself,
        thinking_effort=conversation.thinking_effort,
        temperature=conversation.temperature,
        current=compactions.key_of(conversation.branch().values_list("pk", flat=True).last()),
    )
    calls = _calls(conversation)
    files: dict[int, list[str | None]] = defaultdict(list)
    for attachment in conversation.attachments.exclude(message=None):
        slots = files[attachment.message_id or 0]
        slots += [None] * ((attachment.position or 0) % SLOTS - len(slots))
        slots.append(str(attachment.file_id))
    for message in conversation.messages.defer("receipt").order_by("pk").iterator():
        chat.nodes.append(_node(message, files.get(message.pk, []), calls.get(message.pk, [])))
    carried = {key for keys in files.values() for key in keys}
    for file in conversation.knowledge.files.outlines().order_by("pk"):
        if not (file.excluded or str(file.pk) in carried):
            continue  # it is only staged, like the draft that it goes with
        data = LazyBytes(file.size, partial(_bytes_of, file.pk))
        chat.files.append(
            ExportedFile(str(file.pk), file.name, data, file.excluded, file.searched, file.encoding)
        )
    compactions.load(conversation, chat)
    documents.load(conversation, chat)
    return chat


def _bytes_of(file_id: int) -> bytes:
    """Read a file's bytes. One that has been deleted since the snapshot has none."""
    return bytes(Blob.objects.filter(file=file_id).values_list("data", flat=True).first() or b"")


def _node(message: Message, files: list[str | None], calls: list[Call]) -> Node:
    return Node(
        key=str(message.pk),
        parent=compactions.key_of(message.parent_id),
        role=cast(Role, message.role),
        text=message.text,
        created_at=message.created_at,
        status=_SETTLED.get(message.status, message.status),
        reasoning=message.reasoning,
        model=message.model_name,
        error=message.error,
        carries_summary=message.carries_summary,
        files=files,
        calls=calls,
    )


def _calls(conversation: Conversation) -> dict[int, list[Call]]:
    calls: dict[int, list[Call]] = defaultdict(list)
    by_id: dict[int, Call] = {}
    for row in conversation.tool_calls.defer("echo").iterator():
        by_id[row.pk] = call = Call(row.call_id, row.name, row.arguments, row.round, row.said)
        call.status = _SETTLED_CALL.get(row.status, row.status)
        call.result, call.clipped = row.result, row.sent if row.whole else None
        calls[row.message_id].append(call)
    rows = conversation.tool_calls.filter(pk__lte=max(by_id, default=0))
    for pk, file_id in rows.filter(files__isnull=False).values_list("pk", "files"):
        by_id[pk].quoted_files.append(str(file_id))
    for pk, message_id in rows.filter(messages__isnull=False).values_list("pk", "messages"):
        by_id[pk].quoted_messages.append(str(message_id))
    return calls


def _blocks(chat: Chat) -> Iterator[str]:
    yield f"# {chat.title or _('New chat')}"
    if chat.instructions:
        yield from (f"## {_('Instructions')}", chat.instructions)
    if chat.pins:
        yield from (f"## {_('Pins')}", *(pin.text for pin in chat.pins))
    names = {file.key: file.name for file in chat.files}
    for node in chat.branch():
        if node.status == "forgotten":
            continue
        speaker = _("You") if node.role == "user" else _("Assistant")
        yield f"## {speaker}, {node.created_at:%Y-%m-%d %H:%M} UTC"
        for key in filter(None, node.files):
            yield _("Attached: %(name)s") % {"name": names[key]}
        for call in node.calls:
            if call.said:
                yield call.said
            yield fenced(f"{call.name}({call.arguments})\n\n{call.result}")
        if node.text:
            yield node.text
