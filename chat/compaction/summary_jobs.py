"""The job that writes a chat's summary in the background: asking for it, running it, ending it."""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import OperationalError
from django.db.models import F, Max
from django.utils import translation
from django.utils.translation import gettext as _

from chat.compaction import pieces, warming, writer
from chat.compaction.shortening import refresh_summary, shorten
from chat.compaction.summariser import LeaseLost, Summariser
from chat.context import planner
from chat.context.summaries.notes import Flaw, Unsound
from chat.llm import ModelError
from chat.models import Compaction, Conversation, SummaryJob
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.background import task
from chat.state import transcripts
from chat.state.transcripts import ContextState
from knowledge.leases import unheld

Status = SummaryJob.Status
GONE = LeaseLost, Conversation.DoesNotExist, SummaryJob.DoesNotExist

logger = logging.getLogger(__name__)


def job_of(conversation: Conversation) -> SummaryJob:
    """The chat's job: an unsaved one, if it has never had any."""
    job = SummaryJob.objects.filter(conversation=conversation).first() or SummaryJob()
    job.conversation = conversation
    return job


def prepare(conversation: Conversation, state: ContextState) -> None:
    """Start on the summary that a digest stands in for, or on the one that will soon be due."""
    compaction, cutoffs = state.compaction, state.transcript.cutoffs
    owed = compaction and _is_digest(compaction)
    early = state.size < state.budget.prepare_at or not conversation.shortens_itself
    if not state.profile.writes_summaries or (early and not owed):
        return
    job = job_of(conversation)
    if job.status == Status.ASKING:
        return
    ahead = None if early else _cut_ahead(conversation, state)
    if ahead and (ahead > job.end or job.status == Status.IDLE):
        request_job(conversation, end=ahead)
    elif compaction and owed and not compaction.failure and job.start < cutoffs.summary:
        request_job(conversation)


def _cut_ahead(conversation: Conversation, state: ContextState) -> int | None:
    written = pieces.on_branch(conversation).aggregate(end=Max("end", default=0))["end"]
    return planner.cut_ahead(state.transcript, state.budget, written)


def _is_digest(compaction: Compaction) -> bool:
    return bool(compaction.summary and not compaction.summary.written)


def request_job(conversation: Conversation, **changes: object) -> None:
    with changing(conversation):
        job = SummaryJob.objects.get_or_create(conversation=conversation)[0]
        if job.status != Status.WRITING:
            changes = {"tokens": 0, "tokens_read": 0, **changes}
        SummaryJob.objects.filter(pk=job.pk).update(
            status=Status.WRITING, error="", language=translation.get_language(), **changes
        )
        events.context_changed(conversation.pk)
        write_pieces.delay_on_commit(str(conversation.pk))


def retry(conversation: Conversation) -> None:
    """Write whatever a digest stands in for, also if that was once cancelled."""
    request_job(conversation, start=0)


def consent(conversation: Conversation) -> None:
    request_job(conversation, consented=True)


def cancel(conversation: Conversation) -> None:
    """Stop the job. The digest stays for what is covered now; later stretches are summarised."""
    with changing(conversation):
        refresh_summary(conversation)
        compaction = transcripts.in_force(conversation)
        start = compaction.summary_reach if compaction and _is_digest(compaction) else F("start")
        interrupt(conversation, status=Status.IDLE, start=start, end=0, asked=None, focus="")
        events.context_changed(conversation.pk)


def give_up_from(conversation: Conversation, depth: int) -> None:
    """Stop a job that reaches `depth`, from where the branch is about to change."""
    if depth < max(writer.ends(job_of(conversation)), default=0):
        interrupt(conversation, end=0, asked=None, focus="")


def postpone(conversation: Conversation) -> None:
    """Put the job off until after the next reply, unless the user is waiting for it."""
    if job_of(conversation).asked is None:
        interrupt(conversation, status=Status.IDLE, end=0, consented=False)


def interrupt(conversation: Conversation, **changes: object) -> None:
    """Discard what is being written. A job that is still wanted starts again."""
    jobs = SummaryJob.objects.filter(conversation=conversation)
    jobs.filter(status=Status.ASKING).update(status=Status.WRITING)  # It asks again if it must.
    jobs.update(lease=None, lease_until=None, **changes)
    if jobs.filter(status=Status.WRITING).exists():
        write_pieces.delay_on_commit(str(conversation.pk))


def resume() -> None:
    abandoned = SummaryJob.objects.filter(unheld(), status=Status.WRITING)
    for pk in abandoned.values_list("pk", flat=True):
        write_pieces.delay_on_commit(str(pk))


@task
def write_pieces(conversation_id: str) -> None:
    job = SummaryJob.objects.select_related("conversation").filter(pk=UUID(conversation_id)).first()
    if job and job.claim(status=Status.WRITING):
        with translation.override(job.language or None), suppress(*GONE):
            _run(job)


def _run(job: SummaryJob) -> None:
    try:
        while not _write_wanted(job):
            pass
    except GONE:
        raise
    except OperationalError:
        raise  # The database is away or full. The sweep takes the job up again.
    except Unsound as unsound:
        _end(job, Status.FAILED, _explain(unsound.flaw))
    except ModelError as error:
        _end(job, Status.FAILED, str(error))
    except Exception:
        logger.exception("The summary of chat %s failed", job.pk)
        _end(job, Status.FAILED, _("Something went wrong. The server's log has the details."))


def _write_wanted(job: SummaryJob) -> bool:
    """Write the pieces that the job is for. False if more was asked for meanwhile."""
    wanted = ["start", "end", "asked", "focus", "consented"]
    job.refresh_from_db(fields=[*wanted, "tokens_read"])
    summariser = Summariser(job)
    left = writer.left_to_read(job)
    if not job.renew(tokens=job.tokens_read + left):
        raise LeaseLost
    if (
        summariser.profile.hosted
        and left > 2 * summariser.chat_profile.window
        and not job.consented
    ):
        _end(job, Status.ASKING)
        return True
    events.context_changed(job.pk)
    ends, pen = writer.ends(job), writer.Writer(job, summariser)
    while summariser.profile.writes_summaries and pen.write_next(ends):
        pass
    with changing(job.conversation):
        unchanged = job.held().filter(**{name: getattr(job, name) for name in wanted}).exists()
        if not unchanged or writer.ends(job) != ends or _asks_for_more(job):
            return False
        _end(job, Status.IDLE)
    return True


def _asks_for_more(job: SummaryJob) -> bool:
    """/compact must cut further if the chat has grown meanwhile, or the window proved smaller."""
    if not job.asked:
        return False
    state = transcripts.context_state(job.conversation)
    plan = planner.plan_up_to(state.transcript, state.budget, job.asked)
    if not plan or plan.cutoffs.summary <= job.asked:
        return False
    return job.renew(
        asked=max(plan.cutoffs.summary, planner.manual_cut(state.transcript, state.budget))
    )


def _end(job: SummaryJob, status: SummaryJob.Status, error: str = "") -> None:
    conversation = job.conversation
    with changing(conversation):
        job.refresh_from_db(fields=["asked"])
        over: dict[str, object] = {}
        if status != Status.ASKING:
            over = {"asked": None, "consented": False}
        if status == Status.IDLE:  # After a failure, the focus waits for the next try.
            over["focus"] = ""
        if not job.release(status=status, error=error, **over):
            raise LeaseLost
        if job.asked and over:
            shorten(conversation, Compaction.Trigger.USER, up_to=job.asked)
        refresh_summary(conversation)
        if error and (in_force := transcripts.in_force(conversation)):
            digests = conversation.compactions.filter(summary=in_force.summary_id)
            digests.filter(summary__written=False).update(failure=error)
        events.context_changed(conversation.pk)
        warming.schedule(conversation)


def _explain(flaw: Flaw) -> str:
    return {
        Flaw.EMPTY: _("The model wrote nothing that the chat bears out."),
        Flaw.CUT_OFF: _("The model's summary was cut off before its end."),
        Flaw.LOOPING: _("The model kept repeating itself."),
        Flaw.ERROR: _("The model answered with an error or a refusal."),
        Flaw.NO_SMALLER: _("The model's summary was no shorter than the messages."),
    }[flaw]
