"""What a running reply writes to the database. Each write needs its lease."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from chat import recall, tools
from chat.context import meter
from chat.llm.values import Usage
from chat.models import Conversation, LanguageModel, Message
from chat.models.locking import changing
from chat.replies import reading_speed, receipts, titles, upkeep
from chat.replies.requests import Prepared
from chat.runtime import events
from chat.state import transcripts

Status = Message.Status


def wait(reply: Message, waits_for: str, tokens: int, percent: int | None) -> None:
    """Show what the reply waits for. Of a request of `tokens`, the server has read `percent`."""
    with changing(reply.conversation):
        running = reply.held().filter(status=Status.RUNNING)
        if running.update(waits_for=waits_for, tokens_to_read=tokens, percent_read=percent):
            events.messages_changed(reply.conversation_id, [reply.pk])


def account(
    reply: Message, sent: Prepared, usage: Usage | None, waited: float | None = None
) -> None:
    """Note what a request was made of, what it cost, and the seconds until its first word."""
    conversation, state = reply.conversation, sent.state
    with changing(conversation):
        if not reply.held().exists():
            return
        reading_speed.learn(sent, usage, waited)
        reply.held().update(
            receipt=receipts.make(conversation, state),
            model_name=state.profile.name,
            fill=meter.percent(state.size, state.budget),
            prompt_tokens=F("prompt_tokens") + (usage.prompt if usage else 0),
            cached_tokens=F("cached_tokens") + ((usage and usage.cached) or 0),
            completion_tokens=F("completion_tokens") + (usage.completion if usage else 0),
        )
        if usage and usage.prompt:
            calibrate(conversation, sent, usage.prompt)


def calibrate(conversation: Conversation, sent: Prepared, reported: int) -> None:
    profile = sent.state.profile
    learned = transcripts.calibration(conversation, profile).observe(sent.size, reported)
    conversation.calibration = {**conversation.calibration, profile.name: asdict(learned)}
    conversation.save(update_fields=["calibration"])
    # Other chats start from its ratio, but draw their own line.
    shared = replace(learned, smallest_counted=0, smallest_reported=0)
    LanguageModel.objects.filter(pk=profile.model_id).update(calibration=asdict(shared))


def finish(reply: Message, status: Message.Status, error: str, words: dict[str, Any]) -> None:
    conversation = reply.conversation
    with changing(conversation):
        if status == Status.HELD and reply.children.exists():
            status = Status.STOPPED  # A request ends at a held reply, so only the last may be one.
        reply.held().filter(status=Status.RUNNING).update(status=status, error=error)
        if not reply.release(waits_for="", **words):
            return
        events.messages_changed(conversation.pk, [reply.pk])
        events.context_changed(conversation.pk)
        if status not in (Status.FAILED, Status.HELD):
            upkeep.schedule(conversation)
        if status == Status.DONE and reply.depth == 1 and conversation.title_generated:
            titles.name_chat.delay_on_commit(str(conversation.pk))


def return_to_draft(reply: Message, reason: str) -> None:
    """Take back a question that turned out not to be sendable, unless more has followed it."""
    conversation = reply.conversation
    with changing(conversation):
        question = Message.objects.get(children=reply)
        staged = conversation.attachments.filter(message=None).values("file")
        question.attachments.exclude(file__in=staged).update(message=None, position=None)
        question.attachments.all().delete()
        events.chat_changed(conversation.pk)
        followed = reply.children.exists() or question.copies.exists()
        if followed or question.versions().count() > 1 or not reply.held().exists():
            return
        recall.forget(conversation, [question.pk])
        conversation.messages.filter(pk__in=[question.pk, reply.pk]).delete()
        conversation.returned_draft = question.text
        conversation.save(update_fields=["returned_draft"])
        if question.depth == 0 and conversation.title_generated:
            titles.set_title(conversation, "", generated=True)
        events.draft_returned(conversation.pk, question.send_id, question.text, reason)


def fail_abandoned(alive: Collection[int] = ()) -> None:
    """Replies whose process died keep their text, and offer Retry.

    The lease stays, so that a runner that was only cut off can still store its last words.
    """
    abandoned = Message.objects.filter(status=Status.RUNNING, lease_until__lt=timezone.now())
    for reply in abandoned.exclude(pk__in=alive).select_related("conversation"):
        with suppress(Conversation.DoesNotExist), changing(reply.conversation):
            still = abandoned.filter(pk=reply.pk)
            if still.update(status=Status.FAILED, error=interrupted(), waits_for=""):
                tools.abandon(reply.pk)
                events.messages_changed(reply.conversation_id, [reply.pk])


def interrupted() -> str:
    return _("The reply was interrupted, as the server stopped or lost its database. Retry it.")
