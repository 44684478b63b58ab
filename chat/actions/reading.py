"""Having a chat's files read: in the background, by OCR, and again in another encoding."""

from bisect import bisect_right
from contextlib import suppress

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from chat import connections, recall
from chat.context.values import FileUse, Reference
from chat.models import Conversation, Message
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.background import task
from chat.runtime.errors import Refusal
from chat.state import transcripts
from knowledge import actions, leases
from knowledge.models import File
from knowledge.models.files import ENCODINGS
from knowledge.reading.values import Kind

OUTDATED_AT_ONCE = 2


@task
def read_file(file_id: int) -> None:
    """Take a file one step on, and then go to the back of the queue: a scan holds nothing up."""
    while _step(file_id):
        if not read_file.request.is_eager:  # A command has no queue, and would nest each step.
            read_file.delay_on_commit(file_id)
            return


def resume() -> None:
    """Queue the files whose reading was cut short, and a few that an older reader has read."""
    free = File.objects.filter(leases.unheld()).values_list("pk", flat=True)
    outdated = free.filter(pk__in=File.objects.outdated().order_by("-pk")[:OUTDATED_AT_ONCE])
    for file_id in [*free.filter(status=File.Status.READING), *outdated]:
        read_file.delay_on_commit(file_id)


def recognize_pictures(conversation: Conversation) -> None:
    """Have OCR read the pictures that are to go to a model that takes no images."""
    untried = conversation.knowledge.files.filter(
        kind=Kind.IMAGE, status=File.Status.READY, pages_to_recognize=0
    )
    if not untried.exists() or connections.resolve(conversation).sees_images:
        return
    cutoffs, attachments = transcripts.cutoffs(conversation), conversation.attachments
    going = {each.id for each in attachments.placed() if each.use_under(cutoffs) is FileUse.WHOLE}
    going.update(attachments.filter(message=None).values_list("file", flat=True))
    for file in untried.outlines().filter(pk__in=going):
        _read_again(conversation, file)


def cancel_recognition(file: File) -> None:
    """Keep the pages that OCR has read, and report the others as unread."""
    with changing(file.base.conversation):
        actions.stop_recognizing(file)
        read_file.delay_on_commit(file.pk)


def choose_encoding(file: File, encoding: str) -> None:
    if not file.encoding or encoding not in ENCODINGS:
        raise Refusal(_("“%(name)s” cannot be read in that encoding.") % {"name": file.name})
    with changing(conversation := file.base.conversation):
        _read_again(conversation, file, encoding=encoding)


def announce(conversation: Conversation, file_id: int) -> None:
    """Redraw all that shows a file."""
    carriers = conversation.branch().filter(attachments__file=file_id)
    if ids := list(carriers.values_list("pk", flat=True)):
        events.messages_changed(conversation.pk, ids)
    events.context_changed(conversation.pk)


def _read_again(conversation: Conversation, file: File, **changes: str) -> None:
    actions.read_again(file, **changes)
    announce(conversation, file.pk)
    read_file.delay_on_commit(file.pk)


def _step(file_id: int) -> bool:
    """Read a file, or recognize one of its pages. Return whether more is to be done."""
    if not (conversation := Conversation.objects.filter(knowledge__files=file_id).first()):
        return False
    file = File.objects.filter(pk=file_id)
    if not actions.recognize_page(file_id):
        old = file.exclude(kind="").only("text", "places", "edition").first()
        blind = not connections.resolve(conversation).sees_images
        if not actions.read(file_id, recognizes_pictures=blind):
            return False
        if old and (new := file.exclude(edition=old.edition).only("text", "places").first()):
            _move_citations(conversation.messages.filter(receipt__isnull=False), old, new)
    # The chat may have been deleted while its file was read.
    with suppress(Conversation.DoesNotExist), changing(conversation):
        announce(conversation, file_id)
        if file.filter(actions.due()).exists():
            return True
        recall.index_chat.delay_on_commit(str(conversation.pk))
    return False


def _move_citations(replies: QuerySet[Message], old: File, new: File) -> None:
    """Make the receipts that cite a file's old text cite the same passages of its new one."""
    for reply in replies.only("receipt").iterator():
        references: list[Reference] = (reply.receipt or {}).get("recalled", [])
        if cited := [each for each in references if each["file_id"] == old.pk]:
            for each in cited:
                start = _moved(each["start"], each["end"], old, new)
                each["start"], each["end"] = start, start + each["end"] - each["start"]
            replies.filter(pk=reply.pk).update(receipt=reply.receipt)


def _moved(start: int, end: int, old: File, new: File) -> int:
    """Where a passage starts now: where its words are, or else as far into its page as before."""
    guess = start
    if place := bisect_right(old.places, start, key=lambda each: each[0]):
        offset, label = old.places[place - 1]
        guess += next((at for at, name in new.places if name == label), offset) - offset
    words = old.text[start:end]
    found = {new.text.find(words, guess), new.text.rfind(words, 0, guess + len(words))} - {-1}
    nearest = min(found, key=lambda at: abs(at - guess), default=guess)
    return max(0, min(nearest, len(new.text) - len(words)))
