"""Sending a message, and asking for its reply in all the ways there are."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from chat import tools
from chat.actions import branches
from chat.context.values import position
from chat.models import Attachment, Conversation, Enclosure, Message
from chat.models.compiled import compiled
from chat.models.locking import changing
from chat.replies import runner, titles
from chat.replies.requests import Terms
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission, transcripts
from knowledge import leases, tokens
from knowledge.models import File

Role, Status = Message.Role, Message.Status


def send(
    conversation: Conversation,
    text: str,
    *,
    send_id: UUID | None = None,
    parent_id: int | None = None,
    seen_refusals: Collection[int] = (),
) -> Message:
    """Store the question, and start its reply. `parent_id` is the last message its tab showed."""
    text, count = _counted(text)
    with changing(conversation):
        if sent := _already_sent(conversation, send_id):
            return sent
        last = _end_of_branch(conversation, parent_id)
        room = admission.question_room(conversation)
        staged = [
            each
            for each in admission.staged(conversation)
            if each.pk not in seen_refusals or not admission.refusal(room, each.file)
        ]
        question, reply = _ask(conversation, last, text, count, send_id, room, staged)
        Enclosure.objects.filter(conversation=conversation, question=None).update(question=question)
        changed = [question.pk, reply.pk]
        if last and last.status == Status.HELD:
            Message.objects.filter(pk=last.pk).update(status=Status.STOPPED)
            changed.append(last.pk)
        events.messages_changed(conversation.pk, changed)
        if staged:
            Attachment.objects.bulk_update(_placed(staged, question), ["message", "position"])
            _settle_files(conversation, staged)
        return question


def edit(message: Message, text: str, *, send_id: UUID | None = None) -> Message:
    """Ask again in other words, on a new branch."""
    conversation = message.conversation
    text, count = _counted(text)
    with changing(conversation):
        if sent := _already_sent(conversation, send_id):
            return sent
        branches.switch_to(message)  # Another tab may have left its branch while it was edited.
        _branch_at(message, Role.USER)
        carried = message.attachments.with_outlines().filter(file__excluded=False)
        files = [Attachment(file=each.file) for each in carried]
        room = admission.question_room(conversation)
        question, _reply = _ask(conversation, message.parent, text, count, send_id, room, files)
        Attachment.objects.bulk_create(_placed(files, question))
        for each in message.enclosures.values("conversation_id", "message_id", "version_id"):
            question.enclosures.create(**each)
        branches.settle(conversation)
        return question


def regenerate(reply: Message) -> Message:
    with changing(reply.conversation):
        return _new_version(reply, Terms())


def look_further_back(reply: Message) -> Message:
    """Answer again, with all the free room spent on recall."""
    with changing(reply.conversation):
        return _new_version(reply, Terms(looks_further=True))


def retry(reply: Message, *, may_shorten: bool = False) -> Message:
    """Try a reply again from where its tools had got to, so that none runs twice.

    If later questions went unanswered too, the last reply is tried instead, and answers them all.
    """
    conversation = reply.conversation
    with changing(conversation):
        reply.refresh_from_db()
        later = conversation.branch().filter(depth__gt=reply.depth, role=Role.ASSISTANT)
        if reply.on_branch and not later.filter(status__in=[Status.DONE, Status.CUT_OFF]).exists():
            reply = later.last() or reply
        unread = _question_of(reply).attachments.exclude(file__status=File.Status.READY)
        terms = Terms(admitted=not unread.exists(), may_shorten=may_shorten)
        if reply.status not in (Status.FAILED, Status.STOPPED, Status.HELD):
            raise Refusal(_("This reply is already being tried again."))
        blank = not reply.text and not reply.tool_calls.exists()
        last = transcripts.last_message(conversation) == reply
        if blank and last and not conversation.compactions.filter(through=reply).exists():
            _check_replies_at_once(conversation)
            Message.objects.filter(pk=reply.pk).update(error="", reasoning="", **_running())
            _start(Message.objects.get(pk=reply.pk), terms)
            events.messages_changed(conversation.pk, [reply.pk])
            return reply
        again = _new_version(reply, terms)
        _copy_calls(reply, again)
        return again


def continue_reply(reply: Message) -> Message:
    """Go on with a cut-off reply. That is a new version, as stored messages never change."""
    with changing(reply.conversation):
        reply.refresh_from_db()
        longer = _new_version(
            reply, Terms(), text=reply.text, tokens=reply.tokens, reasoning=reply.reasoning
        )
        _copy_calls(reply, longer)
        return longer


def stop(conversation: Conversation) -> None:
    stop_replies(conversation, conversation.messages.filter(status=Status.RUNNING))


def stop_replies(conversation: Conversation, replies: QuerySet[Message]) -> None:
    """Mark replies as stopped. Their leases stay, so that runners can save their last words."""
    with changing(conversation):
        ids = list(replies.values_list("pk", flat=True))
        replies.update(status=Status.STOPPED, waits_for="")
        for pk in ids:
            tools.abandon(pk)
            transaction.on_commit(partial(runner.cancel, pk))
        events.messages_changed(conversation.pk, ids)


def _counted(text: str) -> tuple[str, int]:
    if len(text) > settings.MAX_MESSAGE_CHARS:
        raise Refusal(
            _("A message can hold %s characters. Attach longer text as a file.")
            % number_format(settings.MAX_MESSAGE_CHARS, force_grouping=True)
        )
    text = text if text.strip() else ""
    return text, tokens.count(text)


def _already_sent(conversation: Conversation, send_id: UUID | None) -> Message | None:
    return _sent_as.first(conversation.pk, send_id) if send_id else None


@compiled
def _sent_as(chat: UUID, send_id: UUID) -> QuerySet[Message]:
    return Message.objects.filter(conversation=chat, send_id=send_id)


def _end_of_branch(conversation: Conversation, parent_id: int | None) -> Message | None:
    """Return the message to add to, first switching back if the tab shows another branch."""
    last = transcripts.last_message(conversation)
    if parent_id and last and last.pk != parent_id:
        for parent in conversation.messages.filter(pk=parent_id, on_branch=False):
            branches.switch_to(parent)
            return transcripts.last_message(conversation)
    return last


def _settle_files(conversation: Conversation, sent: Sequence[Attachment]) -> None:
    """End the exclusion of files that were attached again, and the search of those sent whole."""
    if changed := [each.file_id for each in sent if each.file.excluded or each.file.goes_whole]:
        files = File.objects.filter(pk__in=changed)
        files.filter(goes_whole=True).update(searched=False)
        files.update(excluded=False, goes_whole=False)
        events.chat_changed(conversation.pk)  # Their older messages say what they were.


def _placed(attachments: Sequence[Attachment], question: Message) -> Sequence[Attachment]:
    for index, attachment in enumerate(attachments):
        attachment.conversation, attachment.message = question.conversation, question
        attachment.position = position(question.depth, index)
    return attachments


def _ask(
    conversation: Conversation,
    parent: Message | None,
    text: str,
    count: int,
    send_id: UUID | None,
    room: admission.Room,
    attachments: Sequence[Attachment],
) -> tuple[Message, Message]:
    files = [each.file for each in attachments]
    if not text and not files:
        raise Refusal(_("Write a message or attach a file first."))
    admission.check(room, count, files)
    question = conversation.messages.create(
        parent=parent,
        depth=parent.depth + 1 if parent else 0,
        role=Role.USER,
        text=text,
        tokens=count,
        send_id=send_id,
    )
    admitted = room.profile.ready and all(file.status != File.Status.READING for file in files)
    reply = _reply_to(question, Terms(admitted))
    conversation.active_at, conversation.archived = timezone.now(), False
    conversation.returned_draft = ""
    conversation.time_zone = timezone.get_current_timezone_name()
    if conversation.title_generated and not conversation.title:
        conversation.title = titles.from_words(text)
    conversation.save(
        update_fields=["active_at", "archived", "returned_draft", "title", "time_zone"]
    )
    events.list_changed(conversation.owner_id)
    events.context_changed(conversation.pk)
    return question, reply


def _branch_at(message: Message, role: Message.Role) -> None:
    """Take `message` and all after it off the branch, to make room for another version."""
    message.refresh_from_db(fields=["on_branch", "status"])
    if not message.on_branch or message.role != role or message.status == Status.FORGOTTEN:
        raise Refusal(_("This message has changed in the meantime. Look at the chat again."))
    stop(message.conversation)
    branches.leave_from(message.conversation, message.depth)


def _question_of(reply: Message) -> Message:
    question = Message.objects.filter(children=reply).first()
    if not question or question.role != Role.USER or question.status == Status.FORGOTTEN:
        raise Refusal(_("There is no question before this reply to answer again."))
    return question


def _new_version(reply: Message, terms: Terms, **fields: Any) -> Message:
    question = _question_of(reply)
    _branch_at(reply, Role.ASSISTANT)
    question.conversation = reply.conversation
    version = _reply_to(question, terms, **fields)
    branches.settle(reply.conversation)
    return version


def _copy_calls(old: Message, new: Message) -> None:
    for call in old.tool_calls.prefetch_related("files", "messages"):
        files, quoted = list(call.files.all()), list(call.messages.all())
        call.pk, call.message, call._state.adding = None, new, True
        call.save()
        call.files.add(*files)
        call.messages.add(*quoted)


def _reply_to(question: Message, terms: Terms, **fields: Any) -> Message:
    conversation = question.conversation
    _check_replies_at_once(conversation)
    reply = conversation.messages.create(
        parent=question, depth=question.depth + 1, role=Role.ASSISTANT, **_running(), **fields
    )
    _start(reply, terms)
    return reply


def _check_replies_at_once(conversation: Conversation) -> None:
    if len(_being_written(conversation.owner_id)) >= settings.MAX_REPLIES_AT_ONCE:
        raise Refusal(
            _("%d of your replies are being written already. Wait for one, or stop it.")
            % settings.MAX_REPLIES_AT_ONCE
        )


@compiled
def _being_written(owner: int) -> QuerySet[Message, int]:
    running = Message.objects.filter(status=Status.RUNNING, conversation__owner=owner)
    return running.values_list("pk", flat=True)


def _running() -> dict[str, Any]:
    return {
        "status": Status.RUNNING,
        "lease": uuid4(),
        "lease_until": leases.expiry(),
        "created_at": timezone.now(),
    }


def _start(reply: Message, terms: Terms) -> None:
    transaction.on_commit(partial(runner.start, reply, terms))
