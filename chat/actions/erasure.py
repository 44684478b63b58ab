"""Erased means erased: the words, and everything that was derived from them."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet

from chat import recall
from chat.actions import files, messages
from chat.compaction import erasing
from chat.compaction.quotations import erase_pins, erase_results
from chat.models import Attachment, CarriedSummary, Conversation, Message, Pin, SummaryJob, ToolCall
from chat.models.locking import changing
from chat.models.messages import version_ids
from chat.models.spoken import spoken
from chat.replies import runner, titles, upkeep
from chat.runtime import events
from chat.state.entries import UNANSWERED
from knowledge.erasure import scrub
from knowledge.models import File


def forget(message: Message) -> None:
    """Erase all its versions. Their empty nodes stay, so that later messages keep their place."""
    with changing(message.conversation):
        _change_continuations(message.conversation)
        _forget([message])
        scrub()  # Last, so that the tabs need not wait for it.


def _forget(run: Sequence[Message]) -> None:
    """Erase messages of one chat at consecutive depths, and all that derives from them."""
    conversation, depth, last = run[0].conversation, run[0].depth, run[-1].depth
    with changing(conversation):
        ids = [pk for versions in version_ids(run).values() for pk in versions]
        versions = Message.objects.filter(pk__in=ids)
        first = titles.first_question(conversation)
        words = "\n".join(each.text for each in spoken(ids).values())
        _cancel(versions)
        answers = Message.objects.filter(parent__in=ids, status__in=UNANSWERED)
        messages.stop_replies(conversation, answers)
        _erase_attachments(conversation, ids)
        conversation.tool_calls.filter(message__in=ids).delete()
        erase_results(ToolCall.objects.filter(messages__in=ids))
        versions.update(
            status=Message.Status.FORGOTTEN,
            text="",
            tokens=0,
            reasoning="",
            error="",
            receipt=None,
            waits_for="",
            lease=None,
            lease_until=None,
        )
        recall.forget(conversation, ids)
        pins = Pin.objects.filter(source__conversation=conversation, since__lte=last)
        erase_pins(
            pins.filter(
                Q(source__in=ids) | Q(source__depth__gte=depth, since__lt=F("source__depth"))
            )
        )
        whole = erasing.forget(conversation, range(depth, last + 1), words)
        if not first or depth <= first.depth + 1:
            _retitle(conversation)
        _erase_copies(conversation, Q(origin__in=ids, carries_summary=False))
        for carrier in Message.objects.filter(pk__in=whole):
            _forget([carrier])
        upkeep.schedule(conversation)
        events.erased(conversation.pk, "some")
        events.chat_changed(conversation.pk)


def clear(conversation: Conversation) -> None:
    """Erase all but the chat's settings, and a title that the user gave it."""
    with changing(conversation):
        _change_continuations(conversation)
        _cancel(conversation.messages.all())
        _erase_copies(conversation, Q())
        Message.objects.filter(origin__conversation=conversation).update(origin=None)
        erase_pins(Pin.objects.filter(source__conversation=conversation))
        quoting = ToolCall.objects.filter(messages__conversation=conversation)
        erase_results(quoting.exclude(conversation=conversation))
        ToolCall.messages.through.objects.filter(message__conversation=conversation).delete()
        recall.forget_all(conversation)
        SummaryJob.objects.filter(conversation=conversation).delete()
        for rows in (
            conversation.pins.all(),
            conversation.compactions.all(),
            conversation.summaries.only("conversation"),
            conversation.pieces.all(),
            conversation.strikes.all(),
            CarriedSummary.objects.filter(message__conversation=conversation),
            conversation.preambles.all(),
            conversation.tool_calls.only("conversation"),
            File.objects.filter(base=conversation.knowledge_id).only("pk"),
        ):
            rows.delete()
        # Nothing refers to them any more, and the ORM would load each one to find that out.
        with connection.cursor() as cursor:
            key = Conversation._meta.pk.get_db_prep_value(conversation.pk, connection)
            cursor.execute("DELETE FROM chat_message WHERE conversation_id = %s", [key])
        Conversation.objects.filter(pk=conversation.pk).update(
            returned_draft="", nudge_dismissed=False, sample=False
        )
        _retitle(conversation)
        events.erased(conversation.pk, "all")
        events.chat_changed(conversation.pk)
        scrub()


def delete(conversation: Conversation) -> None:
    with changing(conversation):
        clear(conversation)
        conversation.knowledge.delete()
        events.list_changed(conversation.owner_id)


def _cancel(erased: QuerySet[Message]) -> None:
    for pk in erased.filter(status=Message.Status.RUNNING).values_list("pk", flat=True):
        transaction.on_commit(partial(runner.cancel, pk))


def _erase_attachments(conversation: Conversation, ids: list[int]) -> None:
    """Delete the messages' attachments, and each file that no other message carries."""
    attachments = Attachment.objects.filter(message__in=ids)
    carried = attachments.values("file")
    elsewhere = Attachment.objects.filter(file__in=carried).exclude(message__in=ids).values("file")
    for file in File.objects.outlines().filter(pk__in=carried).exclude(pk__in=elsewhere):
        files.delete(file)
    attachments.delete()


def _change_continuations(conversation: Conversation) -> None:
    """Lock the chats that continue this one, and theirs, and tell their tabs of the erasure."""
    carriers = Message.objects.filter(carries_summary=True, origin__conversation=conversation)
    for continued in Conversation.objects.filter(pk__in=carriers.values("conversation")):
        with changing(continued):
            events.erased(continued.pk, "some")
            events.chat_changed(continued.pk)
            _change_continuations(continued)


def _erase_copies(conversation: Conversation, which: Q) -> None:
    copies = Message.objects.filter(which, origin__conversation=conversation)
    copies = copies.exclude(status=Message.Status.FORGOTTEN).order_by("conversation", "depth")
    numbered = enumerate(copies)
    for _, run in groupby(
        numbered, lambda pair: (pair[1].conversation_id, pair[1].depth - pair[0])
    ):
        _forget([copy for _, copy in run])


def _retitle(conversation: Conversation) -> None:
    """Generate the title anew, and those of the chats that were continued with it."""
    for continued in erasing.continuations(conversation):
        _retitle(continued)
    if conversation.title_generated:
        first = titles.first_question(conversation)
        titles.set_title(
            conversation, titles.from_words(first.text if first else ""), generated=True
        )
