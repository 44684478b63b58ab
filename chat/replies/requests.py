"""Works out a reply's next request, shortening the chat first if it has to."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import recall
from chat.compaction import shortening, summary_jobs
from chat.context.request import assemble
from chat.context.sections import SECTIONS
from chat.context.values import FileUse
from chat.llm.values import Request
from chat.models import Compaction, Conversation, Message, SummaryJob
from chat.models.compiled import compiled
from chat.runtime.errors import Refusal
from chat.state import admission, transcripts
from chat.state.transcripts import ContextState, Limit
from knowledge.models import File

Wait = Message.Wait


@dataclass(frozen=True, slots=True)
class Terms:
    admitted: bool = True  # False while its files were unread, or the window unknown
    may_shorten: bool = False  # even if the chat does not shorten itself
    looks_further: bool = False  # recall takes all the free room
    limit: Limit | None = None


@dataclass(frozen=True, slots=True)
class Prepared:
    request: Request
    state: ContextState

    @property
    def size(self) -> int:
        return sum(section.size(self.state.transcript) for section in SECTIONS)


class Held(Refusal):
    """It cannot fit, and the user wants to be asked before the chat is shortened."""


class NotAdmitted(Refusal):
    """The question is refused, now that its files have been read."""


def prepare(reply: Message, terms: Terms, earlier: Prepared | None) -> Prepared | Message.Wait:
    """The request, or what it has to wait for. `earlier` is the last one of the same reply."""
    reply.conversation = Conversation.load(reply.conversation_id)
    with timezone.override(reply.conversation.zone):
        return _prepare(reply, terms, earlier)


def _prepare(reply: Message, terms: Terms, earlier: Prepared | None) -> Prepared | Message.Wait:
    conversation = reply.conversation
    if earlier is None and (wait := _obstacle(reply, terms)):
        return wait
    state = transcripts.context_state(conversation, words=True, reply=reply, limit=terms.limit)
    if not state.profile.ready:
        return Wait.MODEL
    if not state.transcript.open:
        raise Message.DoesNotExist
    if any(file.use is FileUse.READING for file in state.transcript.files):
        return Wait.FILES
    # Past this no compaction could reach its target, and each turn would set off another.
    most = state.budget.room if terms.limit else state.budget.total // 2
    admission.check_preamble_within(state.transcript.preamble, state.budget, most)
    if state.due and not state.budget.automatic:
        if _summary_on_its_way(conversation):
            return Wait.SUMMARY
        if not terms.may_shorten:
            raise Held(
                _(
                    "Your message does not fit, and automatic shortening is off. "
                    "It will be answered once the chat is shortened."
                )
            )
    if state.budget.must_shorten(state.size, midway=earlier is not None and not terms.limit):
        trigger = Compaction.Trigger.OVERFLOW if terms.limit else Compaction.Trigger.SEND
        shortening.shorten(conversation, trigger, limit=terms.limit)
        # Even if that found nothing to do: a task may have shortened the chat in the meantime.
        state = transcripts.context_state(conversation, words=True, reply=reply, limit=terms.limit)
    if state.size > (earlier.size - 1 if state.budget.ceiling and earlier else state.budget.room):
        raise Refusal(
            _(
                "This turn is too large for %(model)s, even with everything before it shortened. "
                "Edit the message to be shorter, exclude a file, or choose a larger model."
            )
            % {"model": state.profile.name}
        )
    return _build(conversation, state, terms)


def _obstacle(reply: Message, terms: Terms) -> Message.Wait | None:
    conversation = reply.conversation
    if _running_before(conversation.pk, reply.depth):
        return Wait.TURN
    if terms.admitted:
        return None
    files = list(File.objects.outlines().filter(attachments__message=reply.parent_id))
    if any(file.status == File.Status.READING for file in files):
        return Wait.FILES
    question = Message.objects.only("tokens").get(children=reply)
    try:
        admission.check(admission.question_room(conversation), question.tokens, files)
    except Refusal as refusal:
        raise NotAdmitted(*refusal.args) from refusal
    return None


@compiled
def _running_before(chat: UUID, depth: int) -> QuerySet[Message, int]:
    running = Message.objects.filter(conversation=chat, status=Message.Status.RUNNING)
    return running.filter(depth__lt=depth).values_list("pk", flat=True)


def _summary_on_its_way(conversation: Conversation) -> bool:
    job = summary_jobs.job_of(conversation)
    return job.asked is not None and job.status == SummaryJob.Status.WRITING


def _build(conversation: Conversation, state: ContextState, terms: Terms) -> Prepared:
    """Add what the question recalls, and assemble the request."""
    # After an overflow, a request may be past the room and still be worth sending.
    budget, free = state.budget, max(state.budget.room - state.size, 0)
    found = recall.recollect(
        conversation, state.transcript, budget, free, further=terms.looks_further
    )
    transcript = replace(state.transcript, recollections=found)
    return Prepared(assemble(transcript, budget.reply), replace(state, transcript=transcript))
