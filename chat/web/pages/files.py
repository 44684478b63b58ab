"""What the page says about a chat's files, from the values that its requests are made of."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from chat.context.values import SLOTS, Cutoffs, FileUse
from chat.models import Attachment, Conversation
from chat.models.compiled import compiled
from chat.state import admission
from knowledge.models import File


@dataclass(frozen=True, slots=True)
class Staged:
    """A file in the composer. With a `refusal` it is not attached, and the page says why."""

    attachment: Attachment
    refusal: str


@dataclass(frozen=True, slots=True)
class Listed:
    file_id: int
    depth: int | None = None  # of its message on this branch
    staged: bool = False


@dataclass(frozen=True, slots=True)
class Groups:
    """The file panel's groups, each with the newest file first."""

    attached: list[Listed] = field(default_factory=list)
    removed: list[Listed] = field(default_factory=list)
    excluded: list[Listed] = field(default_factory=list)


def staged(conversation: Conversation) -> list[Staged]:
    """The files in the composer, each with the reason why the current model cannot take it."""
    waiting = admission.staged(conversation)
    if not waiting:
        return []
    room = admission.question_room(conversation)
    return [Staged(each, admission.refusal(room, each.file)) for each in waiting]


def groups(conversation: Conversation, cutoffs: Cutoffs) -> Groups:
    """Sort the chat's files into the panel's groups, each by its newest attachment."""
    found = Groups()
    if not (files := _files(conversation.knowledge_id)):
        return found
    going = [each.attachment.file_id for each in staged(conversation) if not each.refusal]
    found.attached.extend(Listed(file_id, staged=True) for file_id in reversed(going))
    seen = set(going)
    excluded_ids = [file_id for file_id, excluded in files if excluded]
    for file in reversed(conversation.attachments.placed()):
        if file.id not in seen:
            seen.add(file.id)
            group = found.removed if file.use_under(cutoffs) is FileUse.REMOVED else found.attached
            group = found.excluded if file.id in excluded_ids else group
            group.append(Listed(file.id, file.position // SLOTS))
    found.excluded.extend(Listed(file_id) for file_id in excluded_ids if file_id not in seen)
    return found


@compiled
def _files(base: int) -> QuerySet[File, tuple[int, bool]]:
    return File.objects.filter(base=base).order_by("-pk").values_list("pk", "excluded")
