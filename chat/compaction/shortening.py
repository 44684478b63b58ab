"""Applies a plan as a compaction. It calls no model, so anything may wait for it."""

from dataclasses import replace

from django.db.models import Max, Sum

from chat.compaction import pieces
from chat.compaction.composing import compose
from chat.context import planner, sections, sizes, values
from chat.context.planner import Plan, Step
from chat.context.summaries import strikes
from chat.context.values import Cutoffs, Transcript, position
from chat.models import Compaction, Conversation, Summary
from chat.models.locking import changing
from chat.runtime import events
from chat.state import transcripts
from chat.state.transcripts import ContextState, Limit


def shorten(
    conversation: Conversation,
    trigger: Compaction.Trigger,
    *,
    up_to: int | None = None,
    limit: Limit | None = None,
) -> Compaction | None:
    """Compact the chat down to its target, or `up_to` a depth. None if nothing can be gained."""
    with changing(conversation):
        state = transcripts.context_state(conversation, limit=limit)
        if trigger == Compaction.Trigger.THRESHOLD and not state.due:
            return None
        if up_to is None:
            plan = _plan(conversation, state)
        else:
            plan = planner.plan_up_to(state.transcript, state.budget, up_to)
        if plan is None:
            return None
        by_size = trigger in (Compaction.Trigger.THRESHOLD, Compaction.Trigger.SEND)
        if by_size and _just_switched(conversation, state):
            trigger = Compaction.Trigger.SWITCH
        compaction = _record(conversation, state, plan, trigger)
        Conversation.objects.filter(pk=conversation.pk).update(nudge_dismissed=False)
        events.context_changed(conversation.pk)
        return compaction


def remove_images(conversation: Conversation, limit: int) -> Compaction | None:
    """Shorten the chat for a server that takes only `limit` images. None if that cannot help."""
    with changing(conversation):
        state = transcripts.context_state(conversation, words=True)
        if plan := planner.plan_images(state.transcript, state.budget, limit):
            events.context_changed(conversation.pk)
            return _record(conversation, state, plan, Compaction.Trigger.OVERFLOW)
        return None


def _just_switched(conversation: Conversation, state: ContextState) -> bool:
    """Whether another model wrote one of the last two replies. Imported ones have no `fill`."""
    last = conversation.branch().reverse().values_list("model_name", "fill")[:4]
    return any(fill is not None and name != state.profile.name for name, fill in last)


def _plan(conversation: Conversation, state: ContextState) -> Plan | None:
    ahead = pieces.on_branch(conversation).filter(end__gt=state.transcript.cutoffs.summary)
    return planner.plan(state.transcript, state.budget, set(ahead.values_list("end", flat=True)))


def _summary_under(conversation: Conversation, state: ContextState, plan: Plan) -> Summary | None:
    """The summary under `plan`. A new one is not saved yet."""
    previous = state.compaction.summary if state.compaction else None
    if plan.summary_room is None:
        return previous
    return compose(conversation, plan.cutoffs.summary, plan.summary_room, previous)


def _applied(transcript: Transcript, cutoffs: Cutoffs, summary: Summary | None) -> Transcript:
    return replace(
        transcript,
        entries=tuple(entry for entry in transcript.entries if entry.depth >= cutoffs.summary),
        cutoffs=cutoffs,
        summary=values.RenderedSummary(summary.text, summary.tokens) if summary else None,
        unread=transcript.unread if cutoffs.summary == transcript.cutoffs.summary else 0,
    )


def refresh_summary(conversation: Conversation) -> None:
    """Compose the summary in force anew if it was erased, has a struck line, or has new pieces."""
    compaction = transcripts.in_force(conversation)
    if not compaction or not compaction.summary_reach:
        return
    end, old = compaction.summary_reach, compaction.summary
    newer = pieces.on_branch(conversation).filter(end__lte=end)
    if old and not newer.filter(created_at__gt=old.created_at).exists() and not _struck(old):
        return
    budget = transcripts.context_state(conversation).budget
    summary = compose(conversation, end, budget.summary, old)
    replace_summary(compaction, summary)
    made = conversation.markers().filter(summary_reach=end)[0]
    gain = budget.shown(old.tokens - summary.tokens) if old else 0
    made.tokens_after = max(made.tokens_after - gain, 0)
    made.freed[Step.SUMMARISE] = made.freed.get(Step.SUMMARISE, 0) + gain
    _charge(made)
    made.save()


def _struck(summary: Summary) -> bool:
    struck = summary.conversation.strikes.in_force()
    return bool(struck) and len(strikes.spare(summary.statements, struck)) < len(summary.lines)


def replace_summary(compaction: Compaction, summary: Summary) -> None:
    """Put `summary` in force. The old row stays, since receipts refer to it."""
    summary.save()
    sharing = compaction.conversation.markers().filter(summary_reach=compaction.summary_reach)
    sharing.update(summary=summary, **({"failure": ""} if summary.written else {}))
    events.context_changed(compaction.conversation_id)


def _record(
    conversation: Conversation, state: ContextState, plan: Plan, trigger: str
) -> Compaction:
    summary = _summary_under(conversation, state, plan)
    if summary and summary.pk is None:
        summary.save()
    after = sections.size(_applied(state.transcript, plan.cutoffs, summary))
    freed = dict(plan.freed)
    if Step.SUMMARISE in freed:
        freed[Step.SUMMARISE] += plan.after - after
    through = max(plan.last_covered, state.compaction.through.depth if state.compaction else 0)
    entries, shown = state.transcript.entries, state.budget.shown
    freed = {step: shown(tokens) for step, tokens in freed.items()}
    files, results = _removed(conversation, state.transcript, plan.cutoffs)
    compaction = Compaction(
        conversation=conversation,
        through_id=conversation.branch().values_list("pk", flat=True).get(depth=through),
        # Mid-turn, that is between the question and its reply.
        shown_after=entries[-1].depth - state.transcript.open if entries else through,
        trigger=trigger,
        files_reach=plan.cutoffs.files,
        results_reach=plan.cutoffs.results,
        activity_reach=plan.cutoffs.activity,
        summary_reach=plan.cutoffs.summary,
        summary=summary,
        window=state.profile.window,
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
    conversation: Conversation, transcript: Transcript, new: Cutoffs
) -> tuple[list[int], list[int]]:
    """The positions of the files and tool results that the request held and no longer does."""
    old, cut = transcript.cutoffs, position(new.summary)
    unread: list[values.AttachedFile] = []
    results: list[int] = []
    if transcript.unread:
        first = {"message__on_branch": True, "position__lt": position(transcript.entries[0].depth)}
        unread = conversation.attachments.filter(**first).placed()
        start = max(old.results, old.activity, position(old.summary))
        calls = conversation.tool_calls.filter(position__gte=start, **first)
        results += calls.values_list("position", flat=True)
    for entry in transcript.entries:
        results += [
            use.position
            for use in entry.uses
            if use.position >= old.activity
            and not sizes.is_shrunk(use, old)
            and (use.position < max(new.activity, cut) or sizes.is_shrunk(use, new))
        ]
    files = [
        f.position for f in (*unread, *transcript.files) if f.is_sent(old) and not f.is_sent(new)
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
