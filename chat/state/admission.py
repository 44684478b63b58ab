"""What is refused at once, because no shortening could make room for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from chat import connections
from chat.connections import ModelProfile
from chat.context import sizes
from chat.context.budget import Budget
from chat.context.values import FileUse, Preamble
from chat.models import Attachment, Conversation
from chat.models.attachments import use_of
from chat.models.compiled import compiled
from chat.runtime.errors import Refusal
from chat.state import transcripts
from chat.state.transcripts import staged_size
from knowledge.models import File


@dataclass(frozen=True, slots=True)
class Room:
    """What one message may take, with its files."""

    tokens: int
    budget: Budget
    profile: ModelProfile


def question_room(conversation: Conversation) -> Room:
    profile, budget, preamble = _setting(conversation)
    return Room(transcripts.question_room(budget, preamble), budget, profile)


def staged(conversation: Conversation) -> list[Attachment]:
    """What waits in the composer, whether or not it can go."""
    return _staged(conversation.pk)


@compiled
def _staged(chat: UUID) -> QuerySet[Attachment]:
    return Attachment.objects.with_outlines().filter(conversation=chat, message=None)


def refusal(room: Room, file: File) -> str:
    """Why `file` cannot go with any message; empty if it can, or if that is not known yet."""
    if file.status == File.Status.FAILED:
        return file.error
    if file.status == File.Status.READING or not room.profile.ready:
        return ""
    if use_of(file, sees_images=room.profile.sees_images, staged=True) is FileUse.UNSEEN:
        text = _("“%(name)s” is an image, and %(model)s reads only text. Choose another model.")
        if file.pages_recognized:
            text = _(
                "“%(name)s” is an image in which OCR read no text, and %(model)s reads only text. "
                "Choose another model."
            )
        return text % {"name": file.name, "model": room.profile.name}
    if (size := staged_size(file, room.profile)) > room.tokens:
        return _(
            "“%(name)s” is too large: it takes %(size)s tokens, and there is room for %(room)s."
        ) % {"name": file.name, **_figures(room.budget, size=size, room=room.tokens)}
    return ""


def check(room: Room, text_tokens: int, files: Sequence[File]) -> None:
    if reasons := [reason for file in files if (reason := refusal(room, file))]:
        raise Refusal(" ".join(reasons))
    whole = {file: size for file in files if (size := staged_size(file, room.profile))}
    size = text_tokens + sum(whole.values())
    if size <= room.tokens or not room.profile.ready:
        return
    figures = _figures(room.budget, size=size, room=room.tokens)
    if text_tokens > room.tokens:
        raise Refusal(
            _(
                "This message is too large: it takes %(size)s tokens, and there is room for "
                "%(room)s. Send a part of it, or attach it as a file and search that."
            )
            % figures
        )
    raise Refusal(
        _(
            "Your message and %(names)s are too large together: they take %(size)s tokens, and "
            "there is room for %(room)s. Remove a file, or search it instead."
        )
        % {"names": ", ".join(f"“{file.name}”" for file in whole), **figures}
    )


def check_preamble(conversation: Conversation) -> None:
    """Refuse instructions, pins and tools past their share. Call in the transaction that adds."""
    _profile, budget, preamble = _setting(conversation)
    check_preamble_within(preamble, budget, budget.preamble)


def check_preamble_within(preamble: Preamble, budget: Budget, limit: int) -> None:
    if sizes.preamble_size(preamble) > limit:
        instructions = sizes.instructions_size(Preamble(preamble.instructions))
        raise Refusal(
            _(
                "The instructions (%(instructions)s tokens), pins (%(pins)s) and tools (%(tools)s) "
                "go with every message, and may take only %(limit)s tokens together. Shorten the "
                "instructions, unpin something, switch off tools, or choose a larger model."
            )
            % _figures(
                budget,
                instructions=instructions,
                pins=sizes.instructions_size(preamble) - instructions,
                tools=sizes.schemas_size(preamble),
                limit=limit,
            )
        )


def _setting(conversation: Conversation) -> tuple[ModelProfile, Budget, Preamble]:
    profile = connections.resolve(conversation)
    preamble = transcripts.preamble(conversation, profile)
    return profile, transcripts.budget(conversation, profile), preamble


def _figures(budget: Budget, **tokens: int) -> dict[str, str]:
    return {
        name: number_format(budget.shown(count), force_grouping=True)
        for name, count in tokens.items()
    }
