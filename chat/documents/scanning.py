"""Reads a chat's new messages for documents, and stores what it finds.

The slow part is done with no lock held. Its result is stored only if nobody else has read the
message meanwhile and it is still there, so a task may run twice and erased words never return.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Substr

from chat.documents import chaining, earlier, extraction, references, storing
from chat.documents.chaining import Link
from chat.documents.extraction import REQUEST_CHARACTERS, Candidate, Standing
from chat.documents.history import histories
from chat.documents.values import Arrival
from chat.models import Conversation, DocumentScan, Message, Version
from chat.models.spoken import spoken
from chat.runtime import events

Status = Message.Status

BATCH = 100
REJECTED_WITHIN = 4  # messages


class Find(NamedTuple):
    """A span to store. If it has an `original`, that goes first, and to where `link` says."""

    new: Arrival
    link: Link | None = None
    original: tuple[Message, Arrival] | None = None


class Overtaken(Exception):
    """Another task has read these messages, or the chat has changed under this one."""


def is_behind(conversation: Conversation) -> bool:
    """Whether indexed messages are still to be read, as in a chat from an earlier release."""
    scans = DocumentScan.objects.filter(conversation=conversation)
    caught_up = scans.filter(last_message__gte=F("conversation__knowledge__last_source"))
    return conversation.active_at is not None and not caught_up.exists()


def scan(conversation: Conversation) -> bool:
    """Read a batch of messages, up to a reply that is being written. True if more may wait."""
    done = start = _last_read(conversation)
    new = conversation.messages.filter(pk__gt=start).order_by("pk")
    new = new.only(
        "conversation", "parent", "depth", "on_branch", "role", "status", "carries_summary"
    )
    if not (batch := list(new[:BATCH])):
        return False
    replies = Message.objects.filter(pk__in=[message.pk for message in batch])
    requests = dict(replies.values_list("pk", Substr("parent__text", 1, REQUEST_CHARACTERS)))
    said = spoken([message.pk for message in batch])
    last = start
    try:
        for message in batch:
            text = said[message.pk].text if message.pk in said else ""
            # A blank reply at the end is retried in place.
            blank = message is batch[-1] and len(batch) < BATCH and not text
            if message.status == Status.RUNNING or (blank and message.status != Status.FORGOTTEN):
                break
            if _read(conversation, message, text, requests.get(message.pk) or "", done):
                done = message.pk
            last = message.pk
        if last > done:
            with transaction.atomic():
                _advance(conversation, done, last)
    except Overtaken:
        return True
    return len(batch) == BATCH and last == batch[-1].pk


def _last_read(conversation: Conversation) -> int:
    scans = DocumentScan.objects.filter(conversation=conversation)
    return scans.values_list("last_message", flat=True).first() or 0


def _advance(conversation: Conversation, start: int, end: int) -> None:
    """Lock the chat, which must be as it was when it was loaded, and move the mark."""
    unchanged = Conversation.objects.filter(pk=conversation.pk, version=conversation.version)
    if not unchanged.update(version=F("version")) or _last_read(conversation) != start:
        raise Overtaken
    DocumentScan(conversation=conversation, last_message=end).save()


def _read(conversation: Conversation, message: Message, text: str, request: str, done: int) -> bool:
    """Store what one message adds. False if it adds nothing, and the mark was left as it was."""
    pasted = message.role == Message.Role.USER
    request = "" if pasted else request
    found = [] if message.carries_summary else extraction.candidates(text, request, pasted=pasted)
    if message.status != Status.DONE:  # Of a reply that broke off, only closed blocks are whole.
        found = [each for each in found if each.end < len(text.rstrip()) and each.kind == "code"]
    finds = list(_finds(message, found, request)) if found else []
    rejected = _rejected(message, text) if pasted and not finds else []
    if not (finds or rejected) or message.document_versions.filter(conversation=conversation):
        return False
    with transaction.atomic():
        _advance(conversation, done, message.pk)
        for new, link, original in finds:
            if original:
                link = Link(storing.add(conversation, *original, link).document_id)
            storing.add(conversation, message, new, link)
        if rejected:
            storing.reject(rejected, message)
        events.context_changed(conversation.pk)
    return True


def _finds(message: Message, found: Sequence[Candidate], request: str) -> Iterator[Find]:
    """The spans to store. No two overlap, or are versions of one document."""
    arrivals = [storing.arrival(each, request) for each in found]
    known = earlier.known_before(message, [each.name.text for each in arrivals])
    taken: list[Candidate] = []
    for new in arrivals:
        if any(new.found.start < each.end and each.start < new.found.end for each in taken):
            continue
        link = chaining.link(new, known, earlier.texts)
        if link and link.amends and message.role == Message.Role.USER:
            continue  # The user quotes a part to ask about it.
        if find := Find(new, link) if link else _unlinked(message, new):
            taken.append(new.found)
            if link and not link.amends:
                known = [each for each in known if each.id != link.document]
            yield find


def _unlinked(message: Message, new: Arrival) -> Find | None:
    """A new document, unless `new` is an ordinary answer.

    An answer that has been written again is a document whatever it looks like, and may itself
    have been the rewrite of one.
    """
    overlap = chaining.overlap_with_unlisted(new)
    if not (original := earlier.original(message, new, overlap) if overlap else None):
        return Find(new) if new.found.standing is Standing.DOCUMENT else None
    source, old = original
    old = replace(old, found=replace(old.found, standing=Standing.DOCUMENT))
    link = chaining.link(old, earlier.known_before(source, [old.name.text]), earlier.texts)
    return Find(new, None if link and link.amends else link, (source, old))


def _rejected(message: Message, text: str) -> list[Version]:
    """The versions and amendments that the user's words set aside."""
    if not message.on_branch or not (wanted := references.gone_back_to(text)):
        return []
    depths = message.depth - REJECTED_WITHIN, message.depth - 1
    last = earlier.versions_before(message).filter(depth__range=depths).first()
    if not last or not (history := histories([last.document_id]).get(last.document_id)):
        return []
    if wanted == references.EARLIER:
        return [last] if last.amends_id or history.number(last) > 1 else []
    return [each for each in history.versions[wanted:] if each.depth < message.depth]
