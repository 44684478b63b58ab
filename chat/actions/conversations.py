from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import connections, documents, recall
from chat.actions import reading
from chat.compaction import summary_jobs
from chat.compaction.composing import summary_of
from chat.context.summaries import Topic
from chat.models import (
    CarriedSummary,
    Conversation,
    LanguageModel,
    Message,
    Preferences,
    Summary,
)
from chat.models.bulk import reserve_ids
from chat.models.locking import changing
from chat.models.spoken import spoken
from chat.replies import titles, upkeep
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission, transcripts
from knowledge import tokens
from knowledge.models import KnowledgeBase

THRESHOLDS = range(50, 96)
MAX_TITLE_CHARS = 200
UNUSED_FOR = timedelta(days=7)


@transaction.atomic
def start(user: User) -> Conversation:
    """Create a chat, and delete the user's old unused ones: each visit to / makes one."""
    preferences = Preferences.objects.filter(user=user).first()
    instructions = preferences.instructions if preferences else ""
    unused = Conversation.objects.filter(owner=user, archived=False, active_at=None, version=0)
    stale = unused.filter(created_at__lt=timezone.now() - UNUSED_FOR)
    KnowledgeBase.objects.filter(conversation__in=stale).delete()
    return Conversation.objects.create(
        owner=user,
        knowledge=KnowledgeBase.objects.create(owner=user),
        instructions=instructions,
        model=connections.default_model(),
    )


def rename(conversation: Conversation, title: str) -> None:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE_CHARS:
        raise Refusal(_("Give the chat a title of at most %d characters.") % MAX_TITLE_CHARS)
    with changing(conversation):
        titles.set_title(conversation, title, generated=False)


def archive(conversation: Conversation, archived: bool) -> None:
    with changing(conversation):
        _update(conversation, archived=archived)
        events.list_changed(conversation.owner_id)


def configure(
    conversation: Conversation,
    *,
    instructions: str,
    threshold: int,
    shortens_itself: bool,
    thinking_effort: str = "",
    temperature: float | None = None,
) -> None:
    if threshold not in THRESHOLDS:
        raise Refusal(
            _("Choose a threshold from %(lowest)d%% to %(highest)d%%.")
            % {"lowest": THRESHOLDS[0], "highest": THRESHOLDS[-1]}
        )
    with changing(conversation):
        grew = tokens.count(instructions) > tokens.count(conversation.instructions)
        _update(
            conversation,
            instructions=instructions,
            threshold=threshold,
            shortens_itself=shortens_itself,
            thinking_effort=thinking_effort,
            temperature=temperature,
            nudge_dismissed=False,
        )
        if grew:
            admission.check_preamble(conversation)
        upkeep.schedule(conversation)


def switch_model(conversation: Conversation, model: LanguageModel | None) -> None:
    """Change the chat's model. Nothing is shortened or sent until the next message."""
    with changing(conversation):
        _update(conversation, model=model, nudge_dismissed=False)
        reading.recognize_pictures(conversation)
        summary_jobs.postpone(conversation)


def dismiss_nudge(conversation: Conversation) -> None:
    with changing(conversation):
        _update(conversation, nudge_dismissed=True)


def continue_in_new_chat(old: Conversation) -> Conversation:
    """Start a chat with the summary, the words said since, the settings and the pins."""
    with changing(old):
        compaction = transcripts.in_force(old)
        if not compaction or not compaction.summary:
            raise Refusal(_("This chat has no summary to continue from yet. Use /compact first."))
        new = start(old.owner)
        _update(
            new,
            title=old.title,
            title_generated=old.title_generated,
            instructions=old.instructions,
            model=old.model,
            calibration=old.calibration,
            threshold=old.threshold,
            shortens_itself=old.shortens_itself,
            thinking_effort=old.thinking_effort,
            temperature=old.temperature,
            active_at=timezone.now(),
        )
        _copy_messages(old, new, compaction.summary_reach, compaction.summary)
        documents.inherit(old, new, compaction.summary_reach)
        _copy_pins(old, new)
        for switch in old.tool_switches.values("server_id", "chosen"):
            new.tool_switches.create(**switch)  # "Always allow" was for the old chat.
        recall.index_chat.delay_on_commit(str(new.pk))
        events.list_changed(new.owner_id)
        return new


def _copy_messages(old: Conversation, new: Conversation, end: int, summary: Summary) -> None:
    """Copy the `summary` of the messages before depth `end`, and the words of the rest."""
    covered = old.branch().get(depth=end - 1)
    since = list(old.branch().filter(depth__gte=end).exclude(status=Message.Status.RUNNING))
    said = spoken([message.pk for message in since])
    summary = _without_inventory(summary)
    texts = [(covered, summary.text)]
    texts += [(each, text) for each in since if (text := said[each.pk].text)]
    ids = list(reserve_ids(Message, len(texts)))
    Message.objects.bulk_create(
        Message(
            pk=ids[depth],
            parent_id=ids[depth - 1] if depth else None,
            conversation=new,
            depth=depth,
            role=origin.role if depth else Message.Role.USER,
            text=text,
            tokens=origin.tokens if text == origin.text else tokens.count(text),
            created_at=origin.created_at,
            origin=origin,
            carries_summary=not depth,
        )
        for depth, (origin, text) in enumerate(texts)
    )
    CarriedSummary.objects.create(message_id=ids[0], lines=summary.lines, tokens=summary.tokens)


def _copy_pins(old: Conversation, new: Conversation) -> None:
    """Copy the pins. One from a copied message passes to the copy, and is erased with either."""
    copied = new.messages.filter(carries_summary=False)
    rows = copied.values_list("origin", "origin__depth", "pk", "depth")
    moved: dict[tuple[int | None, ...], tuple[int | None, ...]]
    moved = {(origin, since): (pk, depth) for origin, since, pk, depth in rows}
    for pin in old.pins.holding():
        source, since = moved.get((pin.source_id, pin.since), (pin.source_id, pin.since))
        new.pins.create(text=pin.text, source_id=source, since=since)


def _without_inventory(summary: Summary) -> Summary:
    """Its message numbers would mean other messages in the new chat, which has no files either."""
    lines = [line for line in summary.statements if line.section is not Topic.INVENTORY]
    if len(lines) == len(summary.lines):
        return summary
    return summary_of(summary.conversation, lines, summary.end, written=summary.written, dropped={})


def _update(conversation: Conversation, **changes: object) -> None:
    for name, value in changes.items():
        setattr(conversation, name, value)
    conversation.save(update_fields=changes)
    events.context_changed(conversation.pk)
