"""Each process keeps the indexes in use, and reads only what was added since it last looked."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Value
from django.db.models.functions import Coalesce

from knowledge.models import KnowledgeBase, Passage
from knowledge.search.index import BLOCK, COLUMNS, Index

MOST_BYTES = 64_000_000
MOST_BASES = 200


@dataclass
class _Copy:
    revision: UUID
    index: Index = field(default_factory=Index)
    last_passage: int = 0
    last_embedded: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


_copies: OrderedDict[int, _Copy] = OrderedDict()
_lock = threading.Lock()


def index_of(base: KnowledgeBase) -> Index:
    """The index, at least as new as the marks on `base`."""
    copy = _copy_of(base)
    with copy.lock:
        columns = [Coalesce(name, Value(0)) if name == "file" else name for name in COLUMNS]
        for rows in _batches(base, copy.last_passage, base.last_passage, *columns, "terms"):
            copy.index, copy.last_passage = copy.index.extended(rows), rows[-1][0]
        for rows in _batches(base, copy.last_embedded, base.last_embedded, "id", "vector"):
            copy.index, copy.last_embedded = copy.index.with_vectors(rows), rows[-1][0]
        return copy.index


def is_loaded(base: KnowledgeBase) -> bool:
    copy = _copies.get(base.pk)
    return copy is not None and copy.revision == base.revision


def _copy_of(base: KnowledgeBase) -> _Copy:
    with _lock:
        copy = _copies.pop(base.pk, None)
        if copy is None or copy.revision != base.revision:
            copy = _Copy(base.revision)
        others = sum(other.index.size for other in _copies.values())
        while _copies and (others + copy.index.size > MOST_BYTES or len(_copies) >= MOST_BASES):
            others -= _copies.popitem(last=False)[1].index.size
        _copies[base.pk] = copy
        return copy


def _batches(base: KnowledgeBase, after: int, last: int, *columns: Any) -> Iterator[list[Any]]:
    while after < last:
        passages = Passage.objects.filter(base=base, pk__gt=after, pk__lte=last).order_by("pk")
        if not (rows := list(passages.values_list(*columns)[:BLOCK])):
            return
        yield rows
        after = rows[-1][0]
