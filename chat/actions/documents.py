"""What the user can do with a chat's documents: correct the guesses, and say what is sent."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from chat import documents
from chat.documents import extraction, storing
from chat.documents.history import History, histories
from chat.documents.naming import Source
from chat.models import Conversation, Document, Enclosure, Message, Version
from chat.models.locking import changing
from chat.models.spoken import spoken
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.state import transcripts

MAX_NAME_CHARS = 120
MAX_STAGED = 10
MAX_KEPT = 10


def rename(document: Document, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise Refusal(_("Give the document a name of at most %d characters.") % MAX_NAME_CHARS)
    with _rearranging(document):
        Document.objects.filter(pk=document.pk).update(name=name, naming=Source.USER)


def mark_current(version: Version) -> None:
    """Make it current until a newer one arrives, and stage it, so that the model is told."""
    with _rearranging(version.document) as history:
        _require(version, history)
        siblings = history.document.versions
        siblings.filter(marked=True).update(marked=False)
        siblings.filter(pk=version.pk).update(marked=True, rejected_by=None)
        storing.name_anew(history.document)
        _stage(version.conversation, version.message_id, version)


def join(document: Document, into: Document) -> None:
    """Make its versions, in the order of their messages, versions of `into`."""
    if into == document or into.conversation_id != document.conversation_id:
        raise Refusal(_("Choose another document of this chat to join it with."))
    with _rearranging(document) as history:
        target = _history(into).document
        document.versions.update(document=target)
        target.versions.filter(marked=True).update(marked=False)
        target.kept |= history.document.kept
        target.save(update_fields=["kept"])
        history.document.delete()


def part(version: Version) -> Document:
    """Make a version, with its amendments, a document of its own. An amendment can be one too."""
    with _rearranging(version.document) as history:
        if version not in history.amendments:
            _require(version, history)
            if len(history.versions) == 1:
                raise Refusal(_("This document has only one version."))
        return storing.part(history.document, [version])


def dismiss(document: Document) -> None:
    """Stop treating it as a document. Its messages stay as they are."""
    with _rearranging(document) as history:
        history.document.delete()


def make(message: Message) -> Document:
    """Make a message a document. If those very words are one already, that is returned."""
    conversation = message.conversation
    with changing(conversation):
        found = extraction.whole(_words(message))
        own = message.document_versions.filter(conversation=conversation, amends=None)
        if same := own.filter(start=found.start, end=found.end).first():
            return same.document
        version = storing.add(conversation, message, storing.arrival(found, ""), None)
        events.context_changed(conversation.pk)
        return version.document


def keep(document: Document) -> None:
    """Have every request carry its current version, within the share for kept documents."""
    conversation = document.conversation
    with changing(conversation):
        others = conversation.documents.filter(kept=True).exclude(pk=document.pk)
        kept = [_history(document), *histories(list(others.values_list("pk", flat=True))).values()]
        if len(kept) > MAX_KEPT:
            raise Refusal(_("A chat can keep %d documents. Stop keeping another.") % MAX_KEPT)
        budget = transcripts.context_state(conversation).budget
        size, room = sum(map(documents.kept_size, kept)), documents.kept_room(budget)
        if size > room:
            raise Refusal(
                _(
                    "Kept documents would take %(size)s tokens, and their share of this window is "
                    "%(room)s. Stop keeping another, or send this one when you need it."
                )
                % {
                    name: number_format(budget.shown(tokens), force_grouping=True)
                    for name, tokens in (("size", size), ("room", room))
                }
            )
        _set_kept(document, True)


def stop_keeping(document: Document) -> None:
    with changing(document.conversation):
        _set_kept(document, False)


def stage_version(version: Version) -> None:
    """Send it, with its amendments, along with the next message."""
    with changing(version.conversation):
        _require(version, _history(version.document))
        _stage(version.conversation, version.message_id, version)


def stage_message(message: Message) -> None:
    """Send it along with the next message."""
    with changing(message.conversation):
        _words(message)
        _stage(message.conversation, message.pk, None)


def unstage(enclosure: Enclosure) -> None:
    with changing(enclosure.conversation):
        Enclosure.objects.filter(pk=enclosure.pk, question=None).delete()
        events.context_changed(enclosure.conversation_id)


@contextmanager
def _rearranging(document: Document) -> Iterator[History]:
    """A change to names or numbers, which the notes under replies show as well."""
    with changing(document.conversation):
        yield _history(document)
        events.chat_changed(document.conversation_id)


def _history(document: Document) -> History:
    if history := histories([document.pk]).get(document.pk):
        return history
    raise _changed()


def _require(version: Version, history: History) -> None:
    if version not in history.versions:
        raise _changed()


def _changed() -> Refusal:
    return Refusal(_("This document has changed in the meantime. Open it again."))


def _words(message: Message) -> str:
    settled = Message.objects.branch().exclude(status=Message.Status.RUNNING)
    if not settled.filter(pk=message.pk).exists():
        raise Refusal(_("This message has changed in the meantime. Look at the chat again."))
    if not (text := spoken([message.pk])[message.pk].text).strip():
        raise Refusal(_("This message has no words."))
    return text


def _stage(conversation: Conversation, message_id: int, version: Version | None) -> None:
    staged = conversation.enclosures.filter(question=None)
    if not staged.filter(message=message_id, version=version).exists():
        if staged.count() >= MAX_STAGED:
            raise Refusal(_("A message can take %d others along. Take one off.") % MAX_STAGED)
        conversation.enclosures.create(message_id=message_id, version=version)
    events.context_changed(conversation.pk)


def _set_kept(document: Document, kept: bool) -> None:
    Document.objects.filter(pk=document.pk).update(kept=kept)
    events.context_changed(document.conversation_id)
