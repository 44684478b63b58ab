"""Attaching a file to a chat, and what the user can do with it afterwards."""

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from chat import recall, tools
from chat.actions import reading
from chat.actions.reading import announce
from chat.compaction import erasing, withholding
from chat.models import Attachment, Conversation
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import admission
from knowledge import actions
from knowledge.erasure import scrub
from knowledge.models import File
from knowledge.search import index_file
from knowledge.search.indexing import withdraw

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


def attach(conversation: Conversation, name: str, data: bytes, language: str = "") -> Attachment:
    """Stage a file for the next message, and have it read. `language` hints at its encoding."""
    check_size(name, len(data))
    with changing(conversation):
        file = actions.store(conversation.knowledge, name, data, language)
        announce(conversation, file.pk)
        if file.status == File.Status.READING:
            reading.read_file.delay_on_commit(file.pk)
        attachment = _stage(conversation, file)
        reading.recognize_pictures(conversation)
        return attachment


def detach(attachment: Attachment) -> None:
    """Take a staged file off the next message. One that the panel would not list is erased."""
    conversation = attachment.conversation
    unlisted = File.objects.filter(pk=attachment.file_id, attachments=None, excluded=False)
    with changing(conversation):
        staged = conversation.attachments.filter(pk=attachment.pk, message=None)
        if staged.delete()[0] and unlisted.exists():
            delete(attachment.file)
        File.objects.filter(pk=attachment.file_id, goes_whole=True).update(goes_whole=False)
        events.context_changed(conversation.pk)


def exclude(file: File) -> None:
    """Stop sending the file, and whatever a summary has of it."""
    conversation = file.base.conversation
    with changing(conversation):
        file.attachments.filter(message=None).delete()
        _update(conversation, file, excluded=True, goes_whole=False)
        erasing.withdraw(file)


def attach_again(file: File) -> Attachment:
    """Stage the whole file for the next message. Until that is sent, all stays as it is."""
    conversation = file.base.conversation
    with changing(conversation):
        _update(conversation, file, goes_whole=file.searched)
        if reason := admission.refusal(admission.question_room(conversation), file):
            raise Refusal(reason)
        return _stage(conversation, file)


def search_instead(file: File) -> None:
    """Send only the passages that match a question, from now on."""
    conversation = file.base.conversation
    if not file.searchable:
        raise Refusal(_("“%(name)s” has no text to search.") % {"name": file.name})
    # Usually done since it was read. If not, the very next question must still find its passages.
    index_file(file)
    with changing(conversation):
        recall.index_chat.delay_on_commit(str(conversation.pk))
        if file.attachments.filter(message__on_branch=True).exists():
            _update(conversation, file, excluded=False, searched=True, goes_whole=False)
        else:
            _update(conversation, file, searched=True, goes_whole=False)
            _stage(conversation, file)


def delete(file: File) -> None:
    """Erase the file, its passages, its name and the tool results that quote it."""
    conversation = file.base.conversation
    with changing(conversation):
        if file.attachments.exclude(message=None).exists() or file.quoted_by.exists():
            _erase_from_titles(conversation, file.name)
        File.objects.filter(pk=file.pk).update(excluded=True)  # for the digest that stands in
        erasing.withdraw(file, deleted=True)
        tools.erase(file.quoted_by.all(), ERASED_RESULT)
        withdraw(conversation.knowledge_id, keys=[])  # First, as indexing locks in that order.
        File.objects.filter(pk=file.pk).only("pk").delete()
        scrub()
        events.chat_changed(conversation.pk)


def _stage(conversation: Conversation, file: File) -> Attachment:
    return conversation.attachments.get_or_create(file=file, message=None)[0]


def _update(conversation: Conversation, file: File, **changes: bool) -> None:
    if not File.objects.filter(pk=file.pk).update(**changes):
        raise Refusal(_("This file has been deleted."))
    file.refresh_from_db(fields=list(changes))
    announce(conversation, file.pk)


def _erase_from_titles(conversation: Conversation, name: str) -> None:
    """Take a file's name out of the generated titles of the chat and of those that continue it."""
    mention = withholding.mention([name])
    for continued in erasing.continuations(conversation):
        _erase_from_titles(continued, name)
    if conversation.title_generated and mention.search(conversation.title):
        conversation.title = mention.sub("…", conversation.title)
        conversation.save(update_fields=["title"])
        events.list_changed(conversation.owner_id)
