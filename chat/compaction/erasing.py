"""Takes what was erased or excluded out of pieces, summaries and strikes.

That includes the summaries that later chats were started with. Of those, only the lines that came
from it go.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from django.db.models import Q

from chat import recall
from chat.compaction import quotations, summary_jobs, withholding
from chat.compaction.shortening import refresh_summary
from chat.context.summaries import Statement, layout, strikes
from chat.context.summaries.gists import Gist
from chat.context.summaries.statements import Speaker
from chat.models import CarriedSummary, Conversation, Message, Summary
from chat.models.compactions import lines_of
from chat.models.locking import changing
from chat.models.spoken import spoken
from chat.runtime import events
from knowledge import tokens
from knowledge.models import File

DELETED = "[a deleted file]"

# What becomes of a line: itself, other words, or None.
Edit = Callable[[Statement], Statement | None]


def forget(conversation: Conversation, depths: range, words: str) -> list[int]:
    """Call once the messages at `depths`, which said `words`, have been emptied.

    Returns the ids of carried summaries whose lines cannot be told apart, and which must go whole.
    """
    erased = Gist(words).terms

    def edit(line: Statement) -> Statement | None:
        if line.first < depths.stop and line.last >= depths.start:
            return None
        # A model may have used a word of it in a line that cites another message.
        borrowed = not line.quoted and erased & Gist(line.text).terms
        if borrowed and borrowed - Gist(_said(conversation, [line.first, line.last])).terms:
            return None
        return line

    CarriedSummary.objects.filter(
        message__conversation=conversation, message__status=Message.Status.FORGOTTEN
    ).delete()
    whole = _edit_carried(conversation, depths.start, edit)
    _reword_strikes(conversation, depths, erased)
    _discard(conversation, [depths])
    return whole


def withdraw(file: File, *, deleted: bool = False) -> None:
    """Call once `file` is marked as excluded. `deleted` says that it is about to be erased."""
    conversation = file.base.conversation
    attached = file.attachments.exclude(message=None).values_list("message__depth", flat=True)
    quoted = file.quoted_by.values_list("message__depth", flat=True)
    depths = {*attached, *quoted}
    if not depths:  # No model has seen it.
        return
    mention = withholding.mention([file.name])
    label = DELETED if deleted else withholding.WITHDRAWN

    def edit(line: Statement) -> Statement | None:
        drawn = any(line.first <= depth <= line.last for depth in depths)
        if drawn and line.speaker is Speaker.MATERIAL:
            return None
        return replace(line, text=mention.sub(label, line.text))

    _edit_carried(conversation, 0, edit)
    _rename(conversation, mention, label)
    spans = [range(depth, depth + 1) for depth in depths]
    for span in spans if deleted else ():
        _reword_strikes(conversation, span)
    _discard(conversation, spans)
    if deleted:
        events.erased(conversation.pk, "some")


def continuations(conversation: Conversation) -> list[Conversation]:
    """The chats that start with a summary of this one."""
    return [message.conversation for message in _carriers(conversation, 0)]


def _rename(conversation: Conversation, mention: re.Pattern[str], label: str) -> None:
    """Replace a file's name in the pieces, summaries and strikes, and in carried summaries."""
    for record in [*conversation.pieces.all(), *conversation.summaries.all()]:
        if any(mention.search(line["text"]) for line in record.lines):
            for line in record.lines:
                line["text"] = mention.sub(label, line["text"])
            if isinstance(record, Summary):
                record.text = mention.sub(label, record.text)
                record.tokens = tokens.count(record.text)
            record.save()
    for strike in conversation.strikes.all():
        if mention.search(f"{strike.text}\n{strike.said}"):
            strike.text, strike.said = mention.sub("", strike.text), mention.sub("", strike.said)
            strike.save()
    for message in _carriers(conversation, 0):
        _rewrite(message, mention.sub(label, message.text))


def _discard(conversation: Conversation, spans: Sequence[range]) -> None:
    """Delete what was written from these depths. A digest stands in until it is written again."""
    covering = Q()
    for span in spans:
        covering |= Q(start__lt=span.stop, end__gt=span.start)
    conversation.pieces.filter(covering).delete()
    first = min(span.start for span in spans)
    conversation.summaries.filter(end__gt=first).only("conversation").delete()
    conversation.compactions.exclude(failure="").update(failure="")
    summary_jobs.interrupt(conversation, error="")
    refresh_summary(conversation)


def _reword_strikes(
    conversation: Conversation, depths: range, erased: frozenset[str] = frozenset()
) -> None:
    """Leave a strike only those of its words that the messages at its two ends still have.

    That is done to those drawn from `depths`, and to those that borrowed an `erased` term.
    """
    for strike in conversation.strikes.all():
        drawn = strike.first < depths.stop and strike.last >= depths.start
        shared = erased & Gist(strike.text).terms
        if not (drawn or shared):
            continue
        remaining = _said(conversation, [strike.first, strike.last], on_branch=False)
        if not (drawn or shared - Gist(remaining).terms):
            continue
        strike.text = strikes.borne_by(strike.text, remaining)
        strike.said = strikes.borne_by(strike.said, remaining)
        if Gist(strike.text).terms or Gist(strike.text).numbers:
            strike.save()
        else:
            strike.delete()


def _said(conversation: Conversation, depths: Collection[int], on_branch: bool = True) -> str:
    messages = conversation.branch() if on_branch else conversation.messages.all()
    ids = messages.filter(depth__in=depths).values_list("pk", flat=True)
    return "\n".join(each.text for each in spoken(list(ids)).values())


def _carriers(conversation: Conversation, depth: int) -> list[Message]:
    """The first messages of the chats that were continued from a summary that covers `depth`."""
    carriers = Message.objects.filter(
        carries_summary=True, origin__conversation=conversation, origin__depth__gte=depth
    )
    return list(carriers.exclude(status=Message.Status.FORGOTTEN).select_related("conversation"))


def _edit_carried(conversation: Conversation, depth: int, edit: Edit) -> list[int]:
    """Returns the ids of the carriers that have no record of their lines."""
    unknown = []
    for message in _carriers(conversation, depth):
        # Version 0.1 kept no record, but the summary that it copied may still be there.
        record = (
            CarriedSummary.objects.filter(message=message).first()
            or conversation.summaries.filter(text=message.text).first()
        )
        if record is None:
            unknown.append(message.pk)
            continue
        lines = [new for line in record.statements if (new := edit(line))]
        CarriedSummary.objects.update_or_create(
            message=message, defaults={"lines": lines_of(lines), "tokens": record.tokens}
        )
        if lines != record.statements:
            unknown += _rewrite(message, layout.render(lines).text)
    return unknown


def _rewrite(message: Message, text: str) -> list[int]:
    """Change a carried summary, and then all that its own chat has made of it."""
    if text == message.text:
        return []
    conversation = message.conversation
    with changing(conversation):
        quotations.erase_of_carried(message, text)
        Message.objects.filter(pk=message.pk).update(text=text, tokens=tokens.count(text))
        recall.forget(conversation, [message.pk])
        unknown = _edit_carried(
            conversation, 0, lambda line: line if line.first or line.text in text else None
        )
        _reword_strikes(conversation, range(1))
        _discard(conversation, [range(1)])
        events.erased(conversation.pk, "some")
        events.chat_changed(conversation.pk)
    return unknown
