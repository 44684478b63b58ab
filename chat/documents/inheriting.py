"""Gives a chat the documents of the one that it continues."""

from collections.abc import Mapping

from chat.documents.history import histories
from chat.documents.storing import name_anew
from chat.models import Conversation, Document, DocumentScan, Message, Version


def inherit(old: Conversation, new: Conversation, end: int) -> None:
    """Copy the documents of `old`, whose messages from depth `end` on have been copied to `new`.

    Earlier versions go on referring to the messages of `old`, so erasing those reaches here.
    """
    copied = new.messages.filter(carries_summary=False).only("conversation", "origin", "depth")
    copies = {message.origin_id: message for message in copied}
    listed = histories(list(old.documents.values_list("pk", flat=True)))
    made = Document.objects.bulk_create(
        Document(conversation=new, name=each.name, naming=each.naming, kept=each.kept)
        for each in (history.document for history in listed.values())
    )
    documents = dict(zip(listed, made, strict=True))
    rejected = {pk for history in listed.values() for pk in history.rejected}
    rows = Version.objects.on_branch().filter(conversation=old)
    rows = rows.filter(document__in=documents).order_by("depth")
    ids: dict[int | None, int | None] = {None: None}
    for amendments in (False, True):  # An amendment needs the new id of its version.
        batch = {
            version.pk: version
            for version in rows.filter(amends__isnull=not amendments)
            if version.amends_id in ids and (version.depth < end or version.message_id in copies)
        }
        for pk, version in batch.items():
            version.pk, version.conversation = None, new
            version.document, version.amends_id = (
                documents[version.document_id],
                ids[version.amends_id],
            )
            version.rejected_by_id = version.rejected_by_id if pk in rejected else None
            _move(version, copies, end)
        Version.objects.bulk_create(batch.values())
        ids |= {pk: version.pk for pk, version in batch.items()}
    aside = old.document_versions.filter(depth__gte=0, message__on_branch=False)
    for pk in set(aside.values_list("document", flat=True)) & set(documents):
        name_anew(documents[pk])  # Its name may have come from another branch.
    scan = DocumentScan.objects.filter(conversation=old).first()
    read = [copy.pk for pk, copy in copies.items() if scan and (pk or 0) <= scan.last_message]
    DocumentScan.objects.create(conversation=new, last_message=max(read, default=0))


def _move(version: Version, copies: Mapping[int | None, Message], end: int) -> None:
    if copy := copies.get(version.message_id):
        version.message_id, version.depth = copy.pk, copy.depth
    else:
        version.depth -= end
    if copy := copies.get(version.rejected_by_id):
        version.rejected_by_id = copy.pk
