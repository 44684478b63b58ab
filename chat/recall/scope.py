"""What a chat may recall from: its branch, its searched files, and the chats that it continues."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from chat.context.values import Cutoffs, FileUse
from chat.models import Conversation, Message
from chat.recall.indexing import caught_up
from chat.recall.origins import origins
from knowledge.search.index import Index, Mask
from knowledge.search.loading import index_of
from knowledge.search.periods import Period

END = 2**31 - 1  # a depth past every message


@dataclass(frozen=True, slots=True)
class Scope:
    """One index over the chats, the earliest first, with a mask for each kind of passage."""

    index: Index
    chats: list[Conversation]
    old: Mask  # what may be recalled
    kept: Mask  # the messages that the request holds anyway
    own: Mask  # of this chat, and not of an earlier one
    removed: dict[int, str]  # the names of the files that a compaction removed, by id
    embedded: bool

    def said_during(self, periods: Iterable[Period]) -> Mask:
        """The old passages of these days, in the user's time zone. The index knows UTC days."""
        index, ids = self.index, list[int]()
        for first, last in periods:
            near = (index["day"] >= first.toordinal() - 1) & (index["day"] <= last.toordinal() + 1)
            if len(candidates := index["source"][self.old & near & (index["source"] > 0)]):
                start, end = (_midnight(first), _midnight(last + timedelta(1)))
                ids += Message.objects.filter(
                    conversation__in=self.chats,
                    pk__range=(candidates.min(), candidates.max()),
                    created_at__gte=start,
                    created_at__lt=end,
                ).values_list("pk", flat=True)
        return self.old & np.isin(index["source"], ids)

    def at_depths(self, depths: Collection[int]) -> Mask:
        """The old passages of this chat's messages at `depths`."""
        index = self.index
        return self.old & self.own & (index["source"] > 0) & np.isin(index["rank"], list(depths))

    def within(self, spans: Iterable[tuple[int, int, int]]) -> Mask:
        """The passages that overlap these (message id, start, end)."""
        index, spans = self.index, list(spans)
        found = np.zeros(len(index), bool)
        near = np.flatnonzero(np.isin(index["source"], [pk for pk, _, _ in spans]))
        source, starts, ends = (index[name][near] for name in ("source", "start", "end"))
        for pk, start, end in spans:
            found[near[(source == pk) & (starts < end) & (ends > start)]] = True
        return found


def of(conversation: Conversation, cutoffs: Cutoffs, *, before: int, asked_at: int = END) -> Scope:
    """The scope of a question at depth `asked_at`. Messages with ids below `before` are indexed."""
    base = caught_up(conversation, before)
    index = index_of(base)
    uses = [(file, file.use_under(cutoffs)) for file in conversation.attachments.placed()]
    searched = [file.id for file, use in uses if use is FileUse.SEARCHED]
    aside = conversation.messages.filter(on_branch=False, depth__lt=asked_at)
    branch = _messages(index, without=aside) & (index["rank"] < asked_at)
    covered = index["rank"] < cutoffs.summary
    old, kept = (branch & covered) | np.isin(index["file"], searched), branch & ~covered
    chats, size = [conversation], len(index)
    for origin in origins(conversation):
        earlier = index_of(caught_up(origin.conversation, origin.pk + 1))
        index = Index(earlier.blocks + index.blocks)
        old = np.concatenate([_path_to(origin, earlier), old])
        chats.insert(0, origin.conversation)
    bases = [base, *(chat.knowledge for chat in chats[:-1])]
    return Scope(
        index,
        chats,
        old,
        np.pad(kept, (len(index) - size, 0)),
        own=np.arange(len(index)) >= len(index) - size,
        removed={file.id: file.name for file, use in uses if use is FileUse.REMOVED},
        embedded={each.embedding_model for each in bases if each.last_embedded}
        == {settings.EMBEDDING_MODEL},
    )


def _path_to(origin: Message, index: Index) -> Mask:
    """The passages of the messages up to `origin`, whichever branch its chat shows now."""
    messages = origin.conversation.messages.filter(depth__lte=origin.depth)
    path = origin.path_aside()
    shown = _messages(index, messages.filter(on_branch=False))
    return (shown & (index["rank"] <= origin.depth - len(path))) | np.isin(index["source"], path)


def _messages(index: Index, without: QuerySet[Message]) -> Mask:
    left_out = np.isin(index["source"], list(without.values_list("pk", flat=True)))
    return (index["source"] > 0) & ~left_out


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
