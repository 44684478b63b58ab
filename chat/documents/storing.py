"""Writes documents and versions. Call these with the chat locked."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce

from django.db.models import Q, QuerySet

from chat.documents import extraction, naming
from chat.documents.chaining import Link
from chat.documents.extraction import Candidate, Standing
from chat.documents.history import histories
from chat.documents.naming import Name, Source
from chat.documents.values import Arrival, Fingerprint
from chat.models import Conversation, Document, DocumentScan, Enclosure, Message, Version
from chat.models.spoken import spoken
from chat.runtime import events
from knowledge import tokens

NAMED_FROM = 5  # the latest versions, besides the first


def arrival(found: Candidate, request: str) -> Arrival:
    name = naming.name(found, request)
    return Arrival(found, request, name, Fingerprint.of(found.text), tokens.count(found.text))


def add(conversation: Conversation, message: Message, new: Arrival, link: Link | None) -> Version:
    """Store `new` as a document of its own, or where `link` says."""
    amends = None
    if link is None:
        document = conversation.documents.create(name=new.name.text, naming=new.name.source)
    else:
        document = conversation.documents.get(pk=link.document)
        if link.amends:
            amends = _amended(document, message)
        else:
            _part_strays(document, message, link.strays)
            document.versions.filter(marked=True).update(marked=False)
            _set_name(
                document, naming.better(Name(document.name, Source(document.naming)), new.name)
            )
    return document.versions.create(
        conversation=conversation,
        message=message,
        depth=message.depth,
        start=new.found.start,
        end=new.found.end,
        tokens=new.tokens,
        kind=new.found.kind,
        language=new.found.language,
        amends=amends,
        **new.print.pack(),
    )


def reject(versions: Sequence[Version], by: Message) -> None:
    """Set aside these versions of one document, on the branches that have the message `by`."""
    Version.objects.filter(pk__in=[version.pk for version in versions]).update(
        rejected_by=by, marked=False
    )
    name_anew(Document.objects.get(pk=versions[0].document_id))


def part(document: Document, versions: Sequence[Version]) -> Document:
    """Move these versions, with their amendments, to a new document."""
    own = document.conversation.documents.create(name="", naming=Source.OPENING)
    document.versions.filter(amends__in=versions).update(document=own)
    document.versions.filter(pk__in=[each.pk for each in versions]).update(
        document=own, amends=None, marked=False, rejected_by=None
    )
    name_anew(own)
    name_anew(document)
    return own


def name_anew(document: Document) -> None:
    """Name it from the versions that it has now, unless the user has named it."""
    if document.naming != Source.USER:
        versions = list(document.versions.filter(amends=None).order_by("marked", "depth"))
        standing = [each for each in versions if not each.rejected_by_id] or versions
        _set_name(document, derived_name([*standing[:1], *standing[1:][-NAMED_FROM:]]))


def derived_name(versions: Sequence[Version]) -> Name:
    """The name that these versions, oldest first, and the requests for them suggest."""
    replies = Message.objects.filter(pk__in=[each.message_id for each in versions])
    requests = dict(replies.filter(role=Message.Role.ASSISTANT).values_list("pk", "parent__text"))
    said = spoken([each.message_id for each in versions])
    names = []
    for version in versions:
        text, request = said[version.message_id].text, requests.get(version.message_id) or ""
        words, request = text[version.start : version.end], request[: extraction.REQUEST_CHARACTERS]
        spans = extraction.candidates(text, request, pasted=version.message_id not in requests)
        plain = Candidate(version.start, version.end, words, version.kind, Standing.DOCUMENT)
        names.append(
            naming.name(next((each for each in spans if each.text == words), plain), request)
        )
    return reduce(naming.better, names)


def forget(message_ids: Collection[int]) -> None:
    """Erase the versions in these messages, and every name that was drawn from their words.

    That reaches the chats that were continued from theirs. Call it once the words are gone.
    """
    near = Q(message__in=message_ids) | Q(message__parent__in=message_ids)
    documents = list(
        Document.objects.filter(pk__in=Version.objects.filter(near).values("document"))
    )
    Enclosure.objects.filter(message__in=message_ids).delete()
    Version.objects.filter(rejected_by__in=message_ids).update(rejected_by=None)
    _erase(Version.objects.filter(message__in=message_ids), documents)


def forget_all(conversation: Conversation) -> None:
    """Erase the chat's documents, and its versions in the chats that were continued from it."""
    conversation.enclosures.all().delete()
    conversation.documents.all().delete()
    DocumentScan.objects.filter(conversation=conversation).delete()
    inherited = Version.objects.filter(message__conversation=conversation)
    _erase(inherited, list(Document.objects.filter(pk__in=inherited.values("document"))))
    Version.objects.filter(rejected_by__conversation=conversation).update(rejected_by=None)


def _erase(versions: QuerySet[Version], documents: Iterable[Document]) -> None:
    versions.delete()
    for document in documents:
        events.chat_changed(document.conversation_id)
        if document.versions.exists():
            name_anew(document)
        else:
            document.delete()


def _part_strays(document: Document, message: Message, count: int) -> None:
    """Part its `count` newest versions, unless the user has since chosen among the versions."""
    history = histories([document.pk]).get(document.pk) if count and message.on_branch else None
    if history and not history.rejected and not history.current.marked:
        strays = history.versions[1:][-count:]
        if strays and strays[-1].depth < message.depth:
            part(document, strays)
            events.chat_changed(document.conversation_id)


def _amended(document: Document, message: Message) -> Version:
    """The current version, or for a message on another branch the newest before it."""
    history = histories([document.pk]).get(document.pk)
    if history and history.current.depth <= message.depth:
        return history.current
    return document.versions.filter(amends=None, depth__lte=message.depth).latest("depth")


def _set_name(document: Document, name: Name) -> None:
    document.name, document.naming = name.text, name.source
    document.save(update_fields=["name", "naming"])
