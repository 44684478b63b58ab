"""What the user can do about shortening: ask for it, take it back, and correct its summary."""

import time
from bisect import bisect_left
from dataclasses import asdict

from django.db.models import Max
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from chat import connections
from chat.actions import messages, pins
from chat.compaction import sources, summary_jobs, warming
from chat.compaction.composing import summary_of
from chat.compaction.shortening import refresh_summary, replace_summary, shorten
from chat.context import planner
from chat.context.summaries import Statement, Topic, strikes
from chat.models import Compaction, Conversation, Message, SummaryJob
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import transcripts
from chat.state.transcripts import ContextState

MAX_FOCUS_CHARS = 500


class NothingToShorten(Refusal):
    pass


def compact(conversation: Conversation, focus: str = "", up_to: Message | None = None) -> None:
    """Summarise now. The compaction is applied once its summary is written, or has failed."""
    if len(focus) > MAX_FOCUS_CHARS:
        raise Refusal(_("Say what to focus on in at most %d characters.") % MAX_FOCUS_CHARS)
    with changing(conversation):
        state = transcripts.context_state(conversation)
        if up_to and up_to.on_branch and up_to.depth < state.transcript.cutoffs.summary:
            raise NothingToShorten(_("Already summarised: the summary covers this message."))
        cut = _cut(state, up_to)
        plan = planner.plan_up_to(state.transcript, state.budget, cut)
        if plan and plan.summary_room and state.profile.writes_summaries:
            if focus:  # What was prepared ahead knew nothing of it.
                conversation.pieces.filter(end__gt=state.transcript.cutoffs.summary).delete()
                summary_jobs.interrupt(conversation)
            end = plan.cutoffs.summary
            summary_jobs.request_job(conversation, asked=end, end=end, focus=focus)
        elif plan:
            shorten(conversation, Compaction.Trigger.USER, up_to=cut)
            warming.schedule(conversation)
        last = conversation.branch().last()
        if last and last.status == Message.Status.HELD:
            messages.retry(last, may_shorten=True)
        elif not plan:
            raise NothingToShorten(
                _("There is nothing to shorten: the newest turn stays, and too little is older.")
            )


def compact_and_wait(
    conversation: Conversation, focus: str = "", *, sure: bool = False
) -> Compaction:
    """Compact, and return once that is done. `sure` consents to a large job on a hosted model."""
    compact(conversation, focus)
    while (job := summary_jobs.job_of(conversation)).asked:
        if job.status == SummaryJob.Status.ASKING and sure:
            summary_jobs.consent(conversation)
        elif job.status == SummaryJob.Status.ASKING:
            summary_jobs.cancel(conversation)
            raise Refusal(
                _("This would send about %s tokens to a hosted model. Add --yes to go ahead.")
                % number_format(job.tokens, force_grouping=True)
            )
        else:
            summary_jobs.write_pieces(str(conversation.pk))
            time.sleep(0.1)
    if not (compaction := transcripts.in_force(conversation)):
        raise Refusal(_("The summary was cancelled, so nothing was shortened."))
    return compaction


def _cut(state: ContextState, up_to: Message | None) -> int:
    if up_to:
        return planner.cut_after(state.transcript, up_to.depth) if up_to.on_branch else 0
    return 0 if _just_compacted(state) else planner.manual_cut(state.transcript, state.budget)


def _just_compacted(state: ContextState) -> bool:
    latest, entries = state.compaction, state.transcript.entries
    if not latest or not entries or latest.trigger != Compaction.Trigger.USER:
        return False
    return latest.shown_after == entries[-1].depth and state.size < state.budget.prepare_at


def can_undo(compaction: Compaction) -> bool:
    """Whether the chat would stay below its threshold without this, its latest compaction."""
    conversation = compaction.conversation
    if compaction.tokens_before > connections.resolve(conversation).window:
        return False  # This spares measuring a long chat from its start.
    return not transcripts.under(conversation, _before_latest(conversation), exact=False).due


def undo(compaction: Compaction) -> None:
    conversation = compaction.conversation
    with changing(conversation):
        if conversation.markers().last() != compaction:
            raise Refusal(_("Only the latest shortening can be undone."))
        without = transcripts.under(conversation, _before_latest(conversation))
        if without.due:
            raise Refusal(
                _(
                    "Without it the chat would be %(fill)s%% full, and be shortened again at once, "
                    "since its threshold is %(threshold)s%%. Choose a model with a larger window."
                )
                % {
                    "fill": 100 * without.size // without.budget.total,
                    "threshold": conversation.threshold,
                }
            )
        _take_back(conversation, [compaction])


def can_lift(conversation: Conversation, state: ContextState) -> bool:
    """Whether the window has grown enough to do without the latest compaction."""
    if (
        not state.compaction
        or state.compaction.kept
        or state.compaction.window >= state.budget.window
    ):
        return False
    return _comfortable(conversation, _before_latest(conversation))


def lift(conversation: Conversation) -> None:
    """Undo every compaction that the window no longer needs."""
    with changing(conversation):
        markers = list(conversation.markers())
        states = [None, *markers[:-1]]
        needed = bisect_left(states, True, key=lambda state: _comfortable(conversation, state))
        if not markers[needed:]:
            raise Refusal(_("This window still needs the chat to be shortened."))
        _take_back(conversation, markers[needed:])


def decline_lift(conversation: Conversation) -> None:
    with changing(conversation):
        conversation.markers().update(kept=True)
        events.context_changed(conversation.pk)


def _before_latest(conversation: Conversation) -> Compaction | None:
    return conversation.markers().reverse()[1:].first()


def _comfortable(conversation: Conversation, compaction: Compaction | None) -> bool:
    then = transcripts.under(conversation, compaction)
    return then.size < then.budget.nudge_at


def _take_back(conversation: Conversation, compactions: list[Compaction]) -> None:
    conversation.compactions.filter(pk__in=[each.pk for each in compactions]).update(undone=True)
    summary_jobs.interrupt(conversation, end=0)
    refresh_summary(conversation)
    warming.schedule(conversation)
    events.chat_changed(conversation.pk)


def strike(conversation: Conversation, summary_id: int, index: int, rewritten: str = "") -> None:
    """Take a statement out of the summary for good. What is `rewritten` in its place is a pin."""
    with changing(conversation):
        compaction = transcripts.in_force(conversation)
        summary = compaction.summary if compaction else None
        if not compaction or not summary or summary.pk != summary_id or index >= len(summary.lines):
            raise Refusal(_("The summary has just changed. Look at it again."))
        line = summary.statements[index]
        if line.section is Topic.INVENTORY:
            raise Refusal(_("The summary has just changed. Look at it again."))
        struck = [_record_strike(conversation, line)]
        # A merge that is prepared, or under way, may have put it into a line with other facts.
        conversation.pieces.filter(merged=True, end__gt=summary.end).delete()
        summary_jobs.interrupt(conversation)
        kept = strikes.spare(summary.statements, struck)
        replace_summary(
            compaction,
            summary_of(
                conversation, kept, summary.end, written=summary.written, dropped=summary.drops
            ),
        )
        if rewritten:
            source = conversation.branch().get(depth=line.last)
            pins.pin(conversation, rewritten, source=source, since=line.first)


def _record_strike(conversation: Conversation, line: Statement) -> strikes.Struck:
    branch = conversation.branch()
    ends = branch.filter(depth__in=[line.first, line.last])
    said = sources.utterances(conversation, ends, sources.SEARCHED_CHARACTERS)
    struck = strikes.of(line, said, until=branch.aggregate(last=Max("depth"))["last"] + 1)
    conversation.strikes.create(source=branch.get(depth=line.first), **asdict(struck))
    return struck
