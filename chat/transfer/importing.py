"""Imports an export, one whole chat at a time."""

from collections.abc import Iterator
from typing import IO

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from chat.actions import reading
from chat.models import Conversation, Ledger
from chat.runtime.errors import Refusal
from chat.transfer import formats
from chat.transfer.history import History, find_ledger, original
from chat.transfer.report import Report, Skip
from chat.transfer.sources import open_source
from chat.transfer.storing import ChatImport, Overtaken
from chat.transfer.values import Chat
from knowledge.models import File

ATTEMPTS = 5
# Embedding years of chats takes hours. Past this size, each chat is embedded when it is next used.
EMBEDS_UP_TO = 8 * 2**20


class Import:
    def __init__(
        self, user: User, stream: IO[bytes], restores: bool = False, limited: bool = True
    ) -> None:
        self.user = user
        self.source = open_source(stream, limited)
        self.embeds = self.source.size <= EMBEDS_UP_TO
        self.restores = restores
        self.report = Report()
        self.ledgers: set[int] = set()

    def chats(self) -> Iterator[Conversation | None]:
        """Yield each chat once it is stored, or None for one that was skipped.

        Raises Refusal where the file itself is broken.
        """
        number = 0
        for number, record in enumerate(formats.chat_records(self.source.records()), 1):
            try:
                chat = formats.read(record, self.source, self.report)
                conversation = self.store(chat)
            except Refusal as refusal:
                text = _("Chat %(number)d: %(cause)s") % {"number": number, "cause": refusal}
                self.report.fault(" ".join(text.split()))
                conversation = None
            yield conversation
        if not number:
            raise Refusal(_("The file holds no chats. Choose the export's zip or its JSON."))

    def store(self, chat: Chat) -> Conversation | None:
        if not chat.nodes:
            self.report.skip(Skip.EMPTY_CHAT)
            return None
        for _attempt in range(ATTEMPTS):
            try:
                return self._merge(chat)
            except (Overtaken, Conversation.DoesNotExist):
                continue
        raise Refusal(_("It kept changing here meanwhile. Import it again when it is idle."))

    def _merge(self, chat: Chat) -> Conversation | None:
        if conversation := original(self.user, chat):
            return self._merge_into_original(chat, conversation)
        ledger = find_ledger(self.user, chat, self.ledgers) or Ledger(owner=self.user)
        if ledger.pk and not ledger.conversation:
            if not self.restores:
                self.report.skip(Skip.DELETED_CHAT)
                return None
            ledger.delete()
            ledger = Ledger(owner=self.user)
        anew = self.restores and History.of(ledger).was_cleared(chat)
        return self._apply(ChatImport(chat, ledger, anew))

    def _merge_into_original(self, chat: Chat, conversation: Conversation) -> Conversation:
        """Import a chat's own export, which adds nothing unless it restores a cleared chat."""
        own = Ledger(owner=self.user, conversation=conversation)
        ledger = Ledger.objects.filter(conversation=conversation).first() or own
        history = History.of_original(ledger, chat)
        if self.restores and history.was_cleared(chat):
            return self._apply(ChatImport(chat, ledger, anew=True))
        erased = len(history.sort_messages(chat)[1]) + len(history.sort_files(chat)[1])
        self.report.skip(Skip.ERASED, erased)
        self.report.unchanged += not erased
        return conversation

    def _apply(self, chat_import: ChatImport) -> Conversation:
        report = self.report
        erased = len(chat_import.erased_messages) + len(chat_import.erased_files)
        if chat_import.is_empty:
            report.unchanged += not erased
        else:
            chat_import.store()
            if chat_import.is_first:
                report.added += 1
            else:
                report.extended += 1
            report.messages += len(chat_import.nodes)
        self.ledgers.add(chat_import.ledger.pk)
        report.skip(Skip.ERASED, erased)
        report.skip(Skip.REFUSED_FILE, chat_import.refused_files)
        report.skip(Skip.MEMORY, chat_import.withheld)
        if chat_import.chat.files:
            read_files(chat_import.conversation)
        return chat_import.conversation


def read_files(conversation: Conversation) -> None:
    unread = conversation.knowledge.files.filter(status=File.Status.READING)
    for file_id in unread.values_list("pk", flat=True):
        reading.read_file(file_id)
