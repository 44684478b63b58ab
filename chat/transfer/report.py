"""What an import did, and what it left out."""

from dataclasses import dataclass, field

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

FAULTS_KEPT = 20


class Skip(TextChoices):
    EMPTY_CHAT = "empty_chat", _("Chats with no text")
    EMPTY_MESSAGE = "empty_message", _("Empty messages")
    HIDDEN = "hidden", _("Messages that the other app kept hidden")
    STRAY_RESULT = "stray_result", _("Tool results without a call")
    UNKNOWN_CONTENT = "unknown_content", _("Content of an unknown kind")
    MISSING_FILE = "missing_file", _("Files and images that the export only names")
    REFUSED_FILE = "refused_file", _("Files that are empty or too large")
    DELETED_CHAT = "deleted_chat", _("Chats that you deleted here")
    ERASED = "erased", _("Messages and files that you erased here")
    MEMORY = "memory", _("Pins and summaries that could repeat something you erased here")
    EDITED = "edited", _("Branches, files and summaries of exports whose messages were edited")
    UNREADABLE = "unreadable", _("Further chats that could not be read")


@dataclass
class Report:
    added: int = 0
    extended: int = 0
    unchanged: int = 0
    messages: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def skip(self, reason: Skip, count: int = 1) -> None:
        if count:
            self.skipped[reason.value] = self.skipped.get(reason.value, 0) + count

    def fault(self, text: str) -> None:
        if len(self.faults) < FAULTS_KEPT:
            self.faults.append(text)
        else:
            self.skip(Skip.UNREADABLE)

    def totals(self) -> list[tuple[str, int]]:
        rows = [
            (_("New chats"), self.added),
            (_("Chats that gained something"), self.extended),
            (_("Chats already up to date"), self.unchanged),
            (_("Messages added"), self.messages),
        ]
        return [(str(label), count) for label, count in rows if count]

    def skips(self) -> list[tuple[str, int]]:
        return [(str(Skip(reason).label), count) for reason, count in self.skipped.items()]
