"""Works out a reply's next request, shortening the chat first if it has to."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from chat import recall
from chat.actions import shortening, summaries
from chat.context import recalled
from chat.context.request import assemble
from chat.errors import Refusal
from chat.llm.values import Request
from chat.models import Compaction, Conversation, Message, SummaryJob
from chat.models.compiled import compiled
from chat.recall import Recollection
from chat.state import admission, transcripts
from chat.state.transcripts import Limit, Situation
from knowledge import tokens
from knowledge.models import File

Wait = Message.Wait


@dataclass(frozen=True, slots=True)
class Terms:
    admitted: bool = True  # False while its files were unread, or the window unknown
    may_shorten: bool = False  # even if the chat does not shorten itself
    limit: Limit | None = None


@dataclass(frozen=True, slots=True)
class Prepared:
    request: Request
    situation: Situation
    recollection: Recollection
    recalled_size: int

    @property
    def size(self) -> int:
        return self.situation.size + self.recalled_size


class Held(Exception):
    """It cannot fit, and the user wants to be asked before the chat is shortened."""


class NotAdmitted(Refusal):
    """The question is refused, now that its files have been read."""


def prepare(reply: Message, terms: Terms, earlier: Prepared | None) -> Prepared | Message.Wait:
    """The request, or what it has to wait for. `earlier` is the last one of the same reply."""
    conversation = reply.conversation = Conversation.load(reply.conversation_id)
    if earlier is None and (wait := _obstacle(reply, terms)):
        return wait
    now = transcripts.situation(conversation, words=True, reply=reply, limit=terms.limit)
    if not now.target.ready:
        return Wait.MODEL
    if not now.transcript.open:
        raise Message.DoesNotExist
    # Past this no compaction could reach its target, and each turn would set off another.
    most = now.budget.room if terms.limit else now.budget.total // 2
    admission.check_preamble_within(now.transcript.preamble, now.budget, most)
    if not conversation.shortens_itself and now.size > now.budget.room:
        if _summary_on_its_way(conversation):
            return Wait.SUMMARY
        if not terms.may_shorten:
            raise Held
    if _must_shorten(conversation, now, midway=earlier is not None and not terms.limit):
        trigger = Compaction.Trigger.REFUSAL if terms.limit else Compaction.Trigger.SEND
        shortening.shorten(conversation, trigger, limit=terms.limit)
        # Even if that found nothing to do: a task may have shortened the chat in the meantime.
        now = transcripts.situation(conversation, words=True, reply=reply, limit=terms.limit)
    if now.size > (earlier.size - 1 if now.budget.ceiling and earlier else now.budget.room):
        raise Refusal(
            _(
                "This turn is too large for %(model)s, even with everything before it shortened. "
                "Edit the message to be shorter, exclude a file, or choose a larger model."
            )
            % {"model": now.target.name}
        )
    return build(conversation, now)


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
    job = summaries.job_of(conversation)
    return job.asked is not None and job.status == SummaryJob.Status.WRITING


def _must_shorten(conversation: Conversation, now: Situation, *, midway: bool) -> bool:
    """Amid a tool loop only need justifies it, since it costs the cache and signed reasoning."""
    if not conversation.shortens_itself:
        return now.size > now.budget.room
    return now.size > now.budget.total if midway else now.due


def build(conversation: Conversation, now: Situation) -> Prepared:
    """Recall is never carried over from an earlier request: its sources may be gone by now."""
    recollection = recall.find(conversation, now.transcript, now.budget.recall_room(now.size))
    text = recalled.render(recollection.passages)
    request = assemble(now.transcript, now.budget.reply, text)
    return Prepared(request, now, recollection, tokens.count(text))
