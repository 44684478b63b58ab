"""Reads a chat's new messages for documents, and stores what it finds.

The slow part is done with no lock held. Its result is stored only if nobody else has read the
message meanwhile and it is still there, so a task may run twice and erased words never return.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Substr

from chat.documents import chaining, cues, extraction, naming, references, storing
from chat.documents.chaining import Link
from chat.documents.extraction import REQUEST_CHARACTERS, Candidate, Standing
from chat.documents.history import histories
from chat.documents.values import Arrival, Fingerprint, Known
from chat.models import Conversation, DocumentScan, Message, Version
from chat.models.spoken import spoken
from chat.runtime import events

Status = Message.Status

BATCH = 100
KNOWN_VERSIONS = 100  # A new span is compared with the latest of these, and with its namesakes.
UNLISTED_MESSAGES = 40  # The first version of a revision is looked for in the latest of these.
REJECTED_WITHIN = 4  # messages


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
    links = list(_links(message, found, request)) if found else []
    rejected = _rejected(message, text) if pasted and not links else []
    if not (links or rejected) or message.document_versions.filter(conversation=conversation):
        return False
    originals = [None if link else _original(message, new) for new, link in links]
    with transaction.atomic():
        _advance(conversation, done, message.pk)
        for (new, link), original in zip(links, originals, strict=True):
            if original:
                link = Link(storing.add(conversation, *original, None).document_id)
            storing.add(conversation, message, new, link)
        if rejected:
            storing.reject(rejected, message)
        events.context_changed(conversation.pk)
    return True


def _links(
    message: Message, found: Sequence[Candidate], request: str
) -> Iterator[tuple[Arrival, Link | None]]:
    """The spans to store, each with its place. No two overlap, or are versions of one document."""
    arrivals = [storing.arrival(each, request) for each in found]
    known, newest = _known(message, [each.name.text for each in arrivals])
    taken: list[Candidate] = []
    for new in arrivals:
        if any(new.found.start < each.end and each.start < new.found.end for each in taken):
            continue
        link = chaining.link(new, known, partial(_texts, newest))
        if link and link.amends and message.role == Message.Role.USER:
            continue  # The user quotes a part to ask about it.
        if link or new.found.standing is Standing.DOCUMENT or _revises_last_reply(message, new):
            taken.append(new.found)
            if link and not link.amends:
                known = [each for each in known if each.id != link.document]
            yield new, link


def _before(message: Message) -> QuerySet[Version]:
    """The versions that `message` can follow. Those of its siblings lend it their document."""
    versions = Version.objects.filter(conversation=message.conversation_id)
    versions = versions.filter(depth__lte=message.depth)
    if not message.on_branch:
        return versions
    return versions.filter(Q(depth__lt=0) | Q(message__on_branch=True) | Q(depth=message.depth))


def _known(message: Message, names: list[str]) -> tuple[list[Known], dict[int, Version]]:
    """The documents to compare with, the latest first, and the newest version of each."""
    versions = (
        _before(message)
        .select_related("document")
        .annotate(
            request=Substr("message__parent__text", 1, REQUEST_CHARACTERS // 2),
            opening=Substr("message__text", 1, 100),
        )
        .order_by("-depth")
    )
    rows = list(versions[:KNOWN_VERSIONS])
    if len(rows) == KNOWN_VERSIONS:
        rows += versions.filter(document__name__in=names, depth__lt=rows[-1].depth)[:10]
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.document].append(row)
    known: list[Known] = []
    newest: dict[int, Version] = {}
    for document, own in grouped.items():
        if not (whole := [row for row in own if not row.amends_id]):
            continue
        newest[document.pk] = whole[0]
        context = " ".join(
            f"{row.request or ''} {row.opening.partition(chr(10))[0]}" for row in own[::-1][:6]
        )
        known.append(
            Known(
                document.pk,
                naming.Name(document.name, naming.Source(document.naming)),
                whole[0].kind,
                whole[0].language,
                whole[0].tokens,
                tuple(Fingerprint.unpack(row.terms, row.shingles) for row in whole[:3]),
                f"{document.name}. {context}",
                message.depth - own[0].depth,
            )
        )
    return known, newest


def _texts(newest: dict[int, Version], known: Sequence[Known]) -> list[str]:
    versions = [newest[each.id] for each in known]
    said = spoken([version.message_id for version in versions])
    if any(version.message_id not in said for version in versions):
        raise Overtaken
    return [said[each.message_id].text[each.start : each.end] for each in versions]


def _revises_last_reply(message: Message, new: Arrival) -> bool:
    """An answer that the user has had written again is a document, whatever it looks like."""
    asked = cues.REVISE.is_in(new.request) or cues.EDIT.is_in(new.request)
    plain = new.found.standing is Standing.REVISION and not extraction.is_outline(new.found.text)
    return asked and plain and bool(_original(message, new, 4))


def _original(
    message: Message, new: Arrival, among: int = UNLISTED_MESSAGES
) -> tuple[Message, Arrival] | None:
    """An earlier span that `new` revises, and that was not taken for a document at the time."""
    if not message.on_branch:
        return None
    earlier = Message.objects.branch().filter(conversation=message.conversation_id)
    earlier = earlier.filter(depth__range=(message.depth - among, message.depth - 1))
    alike = earlier.filter(tokens__range=(new.tokens // 2, 4 * new.tokens), document_versions=None)
    opening = set(new.found.text[:2000].split())
    for each in (
        alike.only("conversation", "depth", "role", "text").filter(tool_calls=None).reverse()
    ):
        if len(opening.intersection(each.text.split())) < len(opening) / 2:
            continue
        for found in extraction.candidates(each.text, "", pasted=each.role == Message.Role.USER):
            old = storing.arrival(found, "")
            if new.print.overlap(old.print) >= chaining.SHARED:
                return each, old
    return None


def _rejected(message: Message, text: str) -> list[Version]:
    """The versions and amendments that the user's words set aside."""
    if not message.on_branch or not (wanted := references.gone_back_to(text)):
        return []
    latest = _before(message).filter(depth__gte=message.depth - REJECTED_WITHIN)
    last = (
        latest.filter(depth__lt=message.depth).defer("terms", "shingles").order_by("-depth").first()
    )
    if not last or not (history := histories([last.document_id]).get(last.document_id)):
        return []
    if wanted == references.EARLIER:
        return [last] if last.amends_id or history.number(last) > 1 else []
    return [each for each in history.versions[wanted:] if each.depth < message.depth]
