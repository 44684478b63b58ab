"""The one action that applies a plan. It calls no model, so anything may wait for it."""

from dataclasses import replace

from django.db.models import Max, Sum

from chat import events
from chat.actions.locking import changing
from chat.context import planner, sizes, values, wording
from chat.context.planner import Plan, Step
from chat.context.values import Reach, Transcript, position
from chat.models import Compaction, Conversation, Summary
from chat.state import transcripts
from chat.state.transcripts import Limit, Situation
from chat.summaries import pieces
from chat.summaries.composing import compose


def shorten(
    conversation: Conversation,
    trigger: Compaction.Trigger,
    *,
    up_to: int | None = None,
    limit: Limit | None = None,
) -> Compaction | None:
    """Down to the target, or `up_to` a depth. None if nothing can be gained."""
    with changing(conversation):
        now = transcripts.situation(conversation, limit=limit)
        if trigger == Compaction.Trigger.THRESHOLD and not now.due:
            return None
        if up_to is None:
            plan = plan_for(conversation, now)
        else:
            plan = planner.plan_up_to(now.transcript, now.budget, up_to)
        if plan is None:
            return None
        compaction = _record(conversation, now, plan, trigger)
        Conversation.objects.filter(pk=conversation.pk).update(nudge_dismissed=False)
        events.context_changed(conversation.pk)
        return compaction


def plan_for(conversation: Conversation, now: Situation) -> Plan | None:
    ahead = pieces.on_branch(conversation).filter(end__gt=now.transcript.reach.summary)
    return planner.plan(now.transcript, now.budget, set(ahead.values_list("end", flat=True)))


def summary_for(conversation: Conversation, now: Situation, plan: Plan) -> Summary | None:
    """The summary under `plan`. A new one is not saved yet."""
    previous = now.compaction.summary if now.compaction else None
    if plan.summary_room is None:
        return previous
    return compose(conversation, plan.reach.summary, plan.summary_room, previous)


def applied(transcript: Transcript, reach: Reach, summary: Summary | None) -> Transcript:
    return replace(
        transcript,
        entries=tuple(entry for entry in transcript.entries if entry.depth >= reach.summary),
        reach=reach,
        summary=values.Summary(summary.text, summary.tokens) if summary else None,
        unread=transcript.unread if reach.summary == transcript.reach.summary else 0,
    )


def refresh_summary(conversation: Conversation) -> None:
    """Compose the summary in force anew if it was erased, or pieces for it have arrived since."""
    compaction = transcripts.in_force(conversation)
    if not compaction or not compaction.summary_reach:
        return
    end, old = compaction.summary_reach, compaction.summary
    newer = pieces.on_branch(conversation).filter(end__lte=end)
    if old and not newer.filter(created_at__gt=old.created_at).exists():
        return
    budget = transcripts.situation(conversation).budget
    summary = compose(conversation, end, budget.summary, old)
    replace_summary(compaction, summary)
    made = conversation.markers().filter(summary_reach=end)[0]
    gain = budget.shown(old.tokens - summary.tokens) if old else 0
    made.tokens_after = max(made.tokens_after - gain, 0)
    made.freed[Step.SUMMARISE] = made.freed.get(Step.SUMMARISE, 0) + gain
    _charge(made)
    made.save()


def replace_summary(compaction: Compaction, summary: Summary) -> None:
    """The old row stays, since receipts refer to it."""
    summary.save()
    sharing = compaction.conversation.markers().filter(summary_reach=compaction.summary_reach)
    sharing.update(summary=summary, **({"failure": ""} if summary.written else {}))
    events.context_changed(compaction.conversation_id)


def _record(conversation: Conversation, now: Situation, plan: Plan, trigger: str) -> Compaction:
    summary = summary_for(conversation, now, plan)
    if summary and summary.pk is None:
        summary.save()
    after = sizes.measure(applied(now.transcript, plan.reach, summary)).total
    freed = dict(plan.freed)
    if Step.SUMMARISE in freed:
        freed[Step.SUMMARISE] += plan.after - after
    through = max(plan.through, now.compaction.through.depth if now.compaction else 0)
    entries, shown = now.transcript.entries, now.budget.shown
    freed = {step: shown(tokens) for step, tokens in freed.items()}
    files, results = _removed(conversation, now.transcript, plan.reach)
    compaction = Compaction(
        conversation=conversation,
        through_id=conversation.branch().values_list("pk", flat=True).get(depth=through),
        # Mid-turn, that is between the question and its reply.
        shown_after=entries[-1].depth - now.transcript.open if entries else through,
        trigger=trigger,
        files_reach=plan.reach.files,
        results_reach=plan.reach.results,
        activity_reach=plan.reach.activity,
        summary_reach=plan.reach.summary,
        summary=summary,
        window=now.target.window,
        tokens_before=shown(after) + sum(freed.values()),
        tokens_after=shown(after),
        freed=freed,
        removed_files=files,
        removed_results=results,
    )
    if Step.SUMMARISE in freed:
        _charge(compaction)
    compaction.save()
    return compaction


def _removed(
    conversation: Conversation, transcript: Transcript, new: Reach
) -> tuple[list[int], list[int]]:
    """The positions of the files and tool results that the request held and no longer does."""
    old, cut = transcript.reach, position(new.summary)
    files: list[int] = []
    results: list[int] = []
    if transcript.unread:
        first = {"message__on_branch": True, "position__lt": position(transcript.entries[0].depth)}
        unread = conversation.attachments.filter(
            file__excluded=False, file__searched=False, **first
        )
        unread = unread.filter(position__gte=old.first_file)
        files += [each.position or 0 for each in unread.only("conversation", "position")]
        start = max(old.results, old.activity, position(old.summary))
        calls = conversation.tool_calls.filter(position__gte=start, **first)
        results += calls.values_list("position", flat=True)
    for entry in transcript.entries:
        files += [
            file.position
            for file in entry.files
            if wording.is_sent(file, old) and file.position < new.first_file
        ]
        results += [
            use.position
            for round_ in entry.rounds
            for use in round_.uses
            if use.position >= old.activity
            and not sizes.is_shrunk(use, old)
            and (use.position < max(new.activity, cut) or sizes.is_shrunk(use, new))
        ]
    return files, results


def _charge(compaction: Compaction) -> None:
    """Put on `compaction` what the pieces for its own stretch have cost."""
    conversation, end = compaction.conversation, compaction.summary_reach
    earlier = conversation.markers().filter(summary_reach__lt=end).last()
    own = pieces.on_branch(conversation).filter(end__lte=end)
    spent = own.filter(end__gt=earlier.summary_reach if earlier else 0).aggregate(
        model_name=Max("model_name", default=""),
        prompt_tokens=Sum("prompt_tokens", default=0),
        completion_tokens=Sum("completion_tokens", default=0),
        seconds=Sum("seconds", default=0.0),
    )
    for name, value in spent.items():
        setattr(compaction, name, value)
