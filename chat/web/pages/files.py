"""What the page says about a chat's files, from the values that its requests are made of."""

from dataclasses import dataclass, field

from chat.context.values import Cutoffs
from chat.models import Attachment, Conversation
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
    """Each lists the newest first."""

    attached: list[Listed] = field(default_factory=list)
    removed: list[Listed] = field(default_factory=list)
    excluded: list[Listed] = field(default_factory=list)


def staged(conversation: Conversation) -> list[Staged]:
    """Refusals are worked out each time, since another model may take what this one cannot."""
    waiting = admission.staged(conversation)
    if not waiting:
        return []
    room = admission.question_room(conversation)
    return [Staged(each, admission.refusal(room, each.file)) for each in waiting]


def groups(conversation: Conversation, cutoffs: Cutoffs) -> Groups:
    """A file's newest attachment on the branch decides its group, as it does in the request."""
    found = Groups()
    going = [each.attachment.file_id for each in staged(conversation) if not each.refusal]
    found.attached.extend(Listed(file_id, staged=True) for file_id in reversed(going))
    seen = set(going)
    sent = conversation.attachments.filter(message__on_branch=True).order_by("-position")
    columns = "file", "message__depth", "position", "file__searched", "file__excluded"
    for file_id, depth, position, searched, excluded in sent.values_list(*columns):
        if file_id in seen:
            continue
        seen.add(file_id)
        if excluded:
            group = found.excluded
        elif not searched and position < cutoffs.first_file:
            group = found.removed
        else:
            group = found.attached
        group.append(Listed(file_id, depth))
    elsewhere = File.objects.filter(base=conversation.knowledge_id, excluded=True).order_by("-pk")
    found.excluded.extend(
        Listed(file_id) for file_id in elsewhere.values_list("pk", flat=True) if file_id not in seen
    )
    return found
