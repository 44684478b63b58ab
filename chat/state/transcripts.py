"""Where a chat stands. The page, the planner and the request all read this, so they agree."""

from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet

from chat import connections, recall, tools
from chat.connections import ModelProfile
from chat.context import meter, sections, sizes
from chat.context.budget import Budget, reply_allowance
from chat.context.calibration import Calibration
from chat.context.values import Cutoffs, FileUse, Preamble, RenderedSummary, Transcript
from chat.models import Attachment, Compaction, Conversation, Message, Pin
from chat.models.attachments import use_of
from chat.models.compiled import compiled
from chat.state import recollections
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
    staged: tuple[File, ...]

    @cached_property
    def size(self) -> int:
        return sections.size(self.transcript)

    @property
    def due(self) -> bool:
        return self.budget.must_shorten(self.size)

    @cached_property
    def question_room(self) -> int:
        return question_room(self.budget, self.transcript.preamble)

    @cached_property
    def meter(self) -> meter.Meter:
        transcript = self.transcript
        sent = {file.id for file in transcript.files if file.is_sent(transcript.cutoffs)}
        coming = (staged_size(file, self.profile) for file in self.staged if file.pk not in sent)
        staged = sum(size for size in coming if size <= self.question_room)
        return meter.read(transcript, self.budget, staged)


def context_state(
    conversation: Conversation,
    *,
    words: bool = False,
    reply: Message | None = None,
    limit: Limit | None = None,
) -> ContextState:
    """Load the chat's state up to `reply`, or to its end. Only a request needs the `words`."""
    return under(conversation, in_force(conversation), words=words, reply=reply, limit=limit)


def under(
    conversation: Conversation,
    compaction: Compaction | None,
    *,
    words: bool = False,
    reply: Message | None = None,
    limit: Limit | None = None,
    exact: bool = True,
) -> ContextState:
    """Where the chat would stand if `compaction` were the one in force.

    Unless `exact`, a size that is past the room is not counted to its end.
    """
    profile = connections.resolve(conversation)
    cutoffs_ = compaction.cutoffs if compaction else Cutoffs()
    summary = compaction.summary if compaction else None
    staged, searched = _loose_files(conversation)
    budget_ = replace(
        budget(conversation, profile, limit),
        recalls=bool(cutoffs_.summary or searched or recall.origin_of(conversation)),
    )
    loader = Loader(
        conversation, cutoffs_, budget_.room, profile.sees_images, words, conversation.zone
    )
    entries, is_open = loader.branch(reply.depth if reply else DEEPEST)
    transcript = Transcript(
        entries,
        preamble(conversation, profile),
        cutoffs_,
        RenderedSummary(summary.text, summary.tokens, summary.pk) if summary else None,
        open=is_open,
        unread=loader.unread(before=entries[0].depth) if entries and exact else 0,
        zone=conversation.zone.key,
    )
    if receipt := recollections.last_receipt(transcript):
        carried = recollections.carried(transcript, receipt, budget_, searched, words)
        transcript = replace(transcript, recollections=carried)
    return ContextState(profile, budget_, transcript, compaction, staged)


def in_force(conversation: Conversation) -> Compaction | None:
    if compaction := _in_force.first(conversation.pk, summary=True):
        compaction.conversation = conversation
    return compaction


def cutoffs(conversation: Conversation) -> Cutoffs:
    compaction = _in_force.first(conversation.pk, summary=False)
    return compaction.cutoffs if compaction else Cutoffs()


def last_message(conversation: Conversation) -> Message | None:
    """The end of the branch, without its words."""
    return _last.first(conversation.pk)


def budget(conversation: Conversation, profile: ModelProfile, limit: Limit | None = None) -> Budget:
    window = min(profile.window, limit.window) if limit else profile.window
    return Budget(
        window,
        reply_allowance(window, profile.reply_allowance),
        calibration(conversation, profile),
        conversation.threshold,
        conversation.shortens_itself,
        profile.reading_speed,
        ceiling=limit.ceiling if limit else None,
    )


def calibration(conversation: Conversation, profile: ModelProfile) -> Calibration:
    """The chat's own calibration, or else the model's: the ratio depends on the language too."""
    return Calibration(**conversation.calibration.get(profile.name, profile.calibration))


def active_pins(conversation: Conversation) -> dict[int, str]:
    return dict(_pins(conversation.pk))


def preamble(conversation: Conversation, profile: ModelProfile) -> Preamble:
    pins, schemas = active_pins(conversation), tools.schemas(conversation, profile)
    return Preamble(conversation.instructions, tuple(pins.values()), schemas, tuple(pins))


def question_room(budget: Budget, preamble: Preamble) -> int:
    """What a message and its files may take, beside nothing but the preamble and a summary."""
    return max(0, budget.room - sizes.preamble_size(preamble) - budget.summary - 2 * sizes.FRAME)


def staged_size(file: File, profile: ModelProfile) -> int:
    """The tokens that a staged file will take, if it goes whole."""
    whole = use_of(file, sees_images=profile.sees_images, staged=True) is FileUse.WHOLE
    cost = file.cost(sees_images=profile.sees_images)
    return sizes.whole_file_size(file.name, cost) if whole else 0


def _loose_files(conversation: Conversation) -> tuple[tuple[File, ...], set[int]]:
    """The staged files, and the ids of those that are searched."""
    attachments = _staged_or_searched(conversation.pk)
    staged = tuple(each.file for each in attachments if each.message_id is None)
    return staged, {
        each.file_id for each in attachments if each.file.searched and not each.file.excluded
    }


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
    return Pin.objects.filter(conversation=chat).holding().values_list("pk", "text")
