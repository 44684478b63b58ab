"""A chat's documents, between rows and values. They refer to spans, which every copy shares."""

from collections import defaultdict

from chat.documents.values import Fingerprint
from chat.models import Conversation, Document, DocumentScan, Version
from chat.transfer.compactions import key_of
from chat.transfer.history import History
from chat.transfer.values import Chat, ExportedDocument, ExportedVersion
from knowledge import tokens


def load(conversation: Conversation, chat: Chat) -> None:
    """Add the documents to `chat`, without the versions that are in an earlier chat."""
    keys = {node.key for node in chat.nodes}
    # First, so that a message which is read meanwhile is read again in the copy.
    scan = DocumentScan.objects.filter(conversation=conversation).first()
    read = [node.key for node in chat.nodes if scan and int(node.key) <= scan.last_message]
    chat.documents_found_through = read[-1] if read else None
    rows = conversation.document_versions.select_related("document").defer("terms", "shingles")
    versions: dict[Document, dict[str | None, ExportedVersion]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (bool(row.amends_id), row.pk)):
        own, amends = versions[row.document], key_of(row.amends_id)
        if str(row.message_id) in keys and (amends is None or amends in own):
            rejected_by = key_of(row.rejected_by_id)
            own[str(row.pk)] = ExportedVersion(
                str(row.pk),
                str(row.message_id),
                row.start,
                row.end,
                row.kind,
                row.language,
                amends,
                row.marked,
                rejected_by if rejected_by in keys else None,
            )
    chat.documents = [
        ExportedDocument(document.name, document.naming, list(own.values()), document.kept)
        for document, own in versions.items()
        if own
    ]


class DocumentImport:
    """The documents of a chat whose messages all arrive at once, counted and ready to store."""

    def __init__(self, conversation: Conversation, chat: Chat, history: History) -> None:
        self.documents: list[Document] = []
        self.versions: list[Version] = []
        last = history.id("message", chat.documents_found_through)
        self.scan = DocumentScan(conversation=conversation, last_message=last) if last else None
        nodes = {node.key: node for node in chat.nodes}
        for each in chat.documents:
            document = Document(
                conversation=conversation, name=each.name, naming=each.naming, kept=each.kept
            )
            rows: dict[str | None, Version] = {}
            for version in each.versions:
                message_id = history.id("message", version.message) or 0
                text = nodes[version.message].words[version.start : version.end]
                rows[version.key] = Version(
                    conversation=conversation,
                    document=document,
                    message_id=message_id,
                    depth=history.depths[message_id],
                    start=version.start,
                    end=version.end,
                    tokens=tokens.count(text),
                    kind=version.kind,
                    language=version.language,
                    amends=rows.get(version.amends),
                    marked=version.marked,
                    rejected_by_id=history.id("message", version.rejected_by),
                    **Fingerprint.of(text).pack(),
                )
            self.documents.append(document)
            self.versions += rows.values()

    def store(self) -> None:
        amendments = [version for version in self.versions if version.amends]
        Document.objects.bulk_create(self.documents)
        Version.objects.bulk_create(version for version in self.versions if not version.amends)
        Version.objects.bulk_create(amendments)
        if self.scan:
            self.scan.save()
