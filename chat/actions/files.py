"""Attaching a file to a chat, and what the user can do with it afterwards."""

from contextlib import suppress

from celery import shared_task
from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from chat import events
from chat.actions.locking import changing
from chat.errors import Refusal
from chat.models import Attachment, Conversation, ToolCall
from knowledge import actions, leases, tokens
from knowledge.erasure import scrub
from knowledge.models import File

ERASED_RESULT = "[This result quoted a file that the user has deleted. It is no longer available.]"


def check_size(name: str, size: int) -> None:
    if size > settings.MAX_UPLOAD_BYTES:
        raise Refusal(
            _("“%(name)s” is %(size)s, and the limit is %(limit)s. Attach a part of it.")
            % {
                "name": name,
                "size": filesizeformat(size),
                "limit": filesizeformat(settings.MAX_UPLOAD_BYTES),
            }
        )


def attach(conversation: Conversation, name: str, data: bytes) -> Attachment:
    """Stages the file to go with the next message, and has it read meanwhile."""
    check_size(name, len(data))
    with changing(conversation):
        file = actions.store(conversation.knowledge, name, data)
        _update(conversation, file, excluded=False)
        if file.status == File.Status.READING:
            read_file.delay_on_commit(file.pk)
        return _stage(conversation, file)


def detach(attachment: Attachment) -> None:
    """Takes a staged file off the next message. One that no message carries is erased."""
    conversation = attachment.conversation
    with changing(conversation):
        staged = conversation.attachments.filter(pk=attachment.pk, message=None)
        if staged.delete()[0] and not conversation.attachments.filter(file=attachment.file_id):
            delete(attachment.file)
        events.context_changed(conversation.pk)


def exclude(file: File) -> None:
    conversation = file.base.conversation
    with changing(conversation):
        file.attachments.filter(message=None).delete()
        _update(conversation, file, excluded=True)


def attach_again(file: File) -> Attachment:
    """The whole file goes with the next message, and so counts as the newest."""
    conversation = file.base.conversation
    with changing(conversation):
        _update(conversation, file, excluded=False, searched=False)
        return _stage(conversation, file)


def search_instead(file: File) -> None:
    """From now on, only the passages that match a question are sent."""
    conversation = file.base.conversation
    with changing(conversation):
        if not file.searchable:
            raise Refusal(_("“%(name)s” has no text to search.") % {"name": file.name})
        _update(conversation, file, excluded=False, searched=True)
        if not file.attachments.filter(message__on_branch=True).exists():
            _stage(conversation, file)


def delete(file: File) -> None:
    """Erases the file, its passages and the tool results that quote it."""
    conversation = file.base.conversation
    with changing(conversation):
        file.quoted_by.update(
            status=ToolCall.Status.ERASED,
            sent=ERASED_RESULT,
            sent_tokens=tokens.count(ERASED_RESULT),
            whole="",
        )
        File.objects.filter(pk=file.pk).only("pk").delete()
        scrub()
        events.chat_changed(conversation.pk)


@shared_task(queue="files")
def read_file(file_id: int) -> None:
    read(file_id)


def read(file_id: int) -> None:
    conversation = Conversation.objects.filter(knowledge__files=file_id).first()
    if conversation and actions.read(file_id):
        # The chat may have been deleted while its file was read.
        with suppress(Conversation.DoesNotExist), changing(conversation):
            _announce(conversation, file_id)


def resume() -> None:
    """Queues the files whose reading was cut short."""
    unread = File.objects.filter(leases.unheld(), status=File.Status.READING)
    for file_id in unread.values_list("pk", flat=True):
        read_file.delay_on_commit(file_id)


def _stage(conversation: Conversation, file: File) -> Attachment:
    return conversation.attachments.get_or_create(file=file, message=None)[0]


def _update(conversation: Conversation, file: File, **changes: bool) -> None:
    if not File.objects.filter(pk=file.pk).update(**changes):
        raise Refusal(_("This file has been deleted."))
    file.refresh_from_db(fields=list(changes))
    _announce(conversation, file.pk)


def _announce(conversation: Conversation, file_id: int) -> None:
    carriers = conversation.branch().filter(attachments__file=file_id)
    if ids := list(carriers.values_list("pk", flat=True)):
        events.messages_changed(conversation.pk, ids)
    events.context_changed(conversation.pk)
