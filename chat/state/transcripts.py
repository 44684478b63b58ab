"""Where a chat stands. The page, the planner and the request all read this, so they agree."""

from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet

from chat import connections, tools
from chat.connections import ModelProfile
from chat.context import meter, sizes, wording
from chat.context.budget import Budget, reply_allowance
from chat.context.calibration import Calibration
from chat.context.values import Cutoffs, Preamble, RenderedSummary, Transcript
from chat.models import Attachment, Compaction, Conversation, Message, Pin
from chat.models.compiled import compiled
from chat.state.entries import DEEPEST, Loader
from knowledge.models import File


@dataclass(frozen=True, slots=True)
class Limit:
    """What a server has just shown that it will not go past."""

    window: int
    ceiling: int | None = None


@dataclass(frozen=True)
class ContextState:
    profile: ModelProfile
    budget: Budget
    transcript: Transcript
    compaction: Compaction | None
    pin_ids: tuple[int, ...]
    staged: tuple[File, ...]

    @cached_property
    def size(self) -> int:
        return sizes.measure(self.transcript).total

    @property
    def due(self) -> bool:
        return self.size >= self.budget.shorten_at

    @cached_property
    def question_room(self) -> int:
        return question_room(self.budget, self.transcript.preamble)

    @cached_property
    def meter(self) -> meter.Meter:
        entries, cutoffs = self.transcript.entries, self.transcript.cutoffs
        sent = {f.id for entry in entries for f in entry.files if wording.is_sent(f, cutoffs)}
        coming = [
            sizes.whole_file_size(f.name, f.tokens)
            for f in self.sendable_staged_files
            if f.pk not in sent
        ]
        return meter.read(self.transcript, self.budget, staged=sum(coming))

    @property
    def sendable_staged_files(self) -> list[File]:
        """The staged files that the next message will carry whole."""
        return [
            file
            for file in self.staged
            if file.status == File.Status.READY
            and not file.searched
            and (not file.is_image or self.profile.sees_images)
            and sizes.whole_file_size(file.name, file.tokens) <= self.question_room
        ]


def context_state(
    conversation: Conversation,
    *,
    words: bool = False,
    reply: Message | None = None,
    limit: Limit | None = None,
) -> ContextState:
    """Up to `reply`, or the end of the branch. Only a request needs the `words`."""
    return under(conversation, in_force(conversation), words=words, reply=reply, limit=limit)


def under(
    conversation: Conversation,
    compaction: Compaction | None,
    *,
    words: bool = False,
    reply: Message | None = None,
    limit: Limit | None = None,
) -> ContextState:
    """Where the chat would stand if `compaction` were the one in force."""
    profile = connections.resolve(conversation)
    cutoffs_ = compaction.cutoffs if compaction else Cutoffs()
    summary = compaction.summary if compaction else None
    staged, searches_files = _loose_files(conversation)
    budget_ = replace(
        budget(conversation, profile, limit), recalls=cutoffs_.summary > 0 or searches_files
    )
    loader = Loader(conversation, cutoffs_, budget_.room, profile.sees_images, words)
    entries, is_open = loader.branch(reply.depth if reply else DEEPEST)
    pins = active_pins(conversation)
    transcript = Transcript(
        entries,
        preamble(conversation, profile, pins),
        cutoffs_,
        RenderedSummary(summary.text, summary.tokens) if summary else None,
        open=is_open,
        unread=loader.unread(before=entries[0].depth) if entries else 0,
        searches_files=searches_files,
    )
    return ContextState(profile, budget_, transcript, compaction, tuple(pins), staged)


def in_force(conversation: Conversation) -> Compaction | None:
    for compaction in _in_force(conversation.pk, summary=True):
        compaction.conversation = conversation
        return compaction
    return None


def cutoffs(conversation: Conversation) -> Cutoffs:
    return next((each.cutoffs for each in _in_force(conversation.pk, summary=False)), Cutoffs())


def last_message(conversation: Conversation) -> Message | None:
    """The end of the branch, without its words."""
    return next(iter(_last(conversation.pk)), None)


def budget(conversation: Conversation, profile: ModelProfile, limit: Limit | None = None) -> Budget:
    window = min(profile.window, limit.window) if limit else profile.window
    return Budget(
        window,
        reply_allowance(window, profile.reply_allowance),
        calibration(conversation, profile),
        conversation.threshold / 100,
        ceiling=limit.ceiling if limit else None,
    )


def calibration(conversation: Conversation, profile: ModelProfile) -> Calibration:
    """A chat's own comes first, since the ratio depends on its language as well as the model."""
    return Calibration(**conversation.calibration.get(profile.name, profile.calibration))


def active_pins(conversation: Conversation) -> dict[int, str]:
    return dict(_pins(conversation.pk))


def preamble(conversation: Conversation, profile: ModelProfile, pins: dict[int, str]) -> Preamble:
    schemas = tools.schemas(conversation, profile)
    return Preamble(conversation.instructions, tuple(pins.values()), schemas)


def question_room(budget: Budget, preamble: Preamble) -> int:
    """What a message and its files may take, beside nothing but the preamble and a summary."""
    return max(0, budget.room - sizes.preamble_size(preamble) - budget.summary - 2 * sizes.FRAME)


def _loose_files(conversation: Conversation) -> tuple[tuple[File, ...], bool]:
    """The staged files, and whether any file is searched."""
    attachments = _staged_or_searched(conversation.pk)
    staged = tuple(each.file for each in attachments if each.message_id is None)
    return staged, any(each.file.searched for each in attachments)


@compiled
def _staged_or_searched(chat: UUID) -> QuerySet[Attachment]:
    searched = Q(file__searched=True, file__excluded=False, message__on_branch=True)
    return Attachment.objects.with_outlines().filter(Q(message=None) | searched, conversation=chat)


@compiled
def _in_force(chat: UUID, *, summary: bool) -> QuerySet[Compaction]:
    holding = Compaction.objects.filter(conversation=chat).holding().reverse()
    return (holding.select_related("summary").defer("summary__lines") if summary else holding)[:1]


@compiled
def _last(chat: UUID) -> QuerySet[Message]:
    branch = Message.objects.filter(conversation=chat).branch()
    return branch.only("conversation", "depth", "status").reverse()[:1]


@compiled
def _pins(chat: UUID) -> QuerySet[Pin, tuple[int, str]]:
    return Pin.objects.filter(conversation=chat, active=True).values_list("pk", "text")
