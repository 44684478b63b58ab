"""Writing passages. The slow part is done first, with no lock held.

Its result is stored only if the base's marks are still those that were read before the text was.
So a task may run twice, and words erased in the meantime never come back.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice, pairwise
from uuid import uuid4
from zlib import crc32

import numpy as np
from django.db import transaction
from django.db.models import Max, QuerySet

from knowledge import tokens
from knowledge.models import File, KnowledgeBase, Passage, Source
from knowledge.search.embedding import Embedder
from knowledge.search.questions import place_terms
from knowledge.search.splitting import spans
from knowledge.search.words import terms
from knowledge.tables.dates import month_names
from knowledge.words import words

FILE_BATCH = 500
EMBEDDING_BATCH = 32
MOST_WORDS = 20_000  # Distinct ones in a source. PostgreSQL's full-text values end at 1 MB.


@dataclass(frozen=True, slots=True)
class Text:
    """One of a sequence of texts, such as a message of a chat."""

    key: int
    rank: int
    day: date
    text: str

    @property
    def checksum(self) -> int:
        return crc32(self.text.encode())


def index_texts(base: KnowledgeBase, texts: Sequence[Text], last_source: int) -> bool:
    """Index those that are new or changed. False if someone else got there first."""
    stored = Source.objects.filter(key__in=[text.key for text in texts])
    checksums = dict(stored.values_list("key", "checksum"))
    texts = [text for text in texts if checksums.get(text.key) != text.checksum]
    if not texts and last_source == base.last_source:
        return True
    sources = [_source(base, text) for text in texts]
    passages = [passage for text in texts for passage in _text_passages(base, text)]
    with transaction.atomic():
        if not _unchanged(base).update(last_source=last_source):
            return False
        if changed := [text.key for text in texts if text.key in checksums]:
            withdraw(base.pk, changed)
        # A text with no passages moves no mark, so another task may have stored it meanwhile.
        Source.objects.bulk_create(sources, ignore_conflicts=True)
        _add(base, passages)
    return True


def index_file(file: File) -> None:
    """Make a file that has been read searchable by its words. It goes on where it last stopped."""
    unchanged = File.objects.filter(pk=file.pk, edition=file.edition)
    while base := KnowledgeBase.objects.filter(files__in=unchanged).first():
        done = file.passages.aggregate(end=Max("end"))["end"] or 0
        batch = list(islice(_file_passages(file, done), FILE_BATCH))
        if not batch:
            unchanged.update(indexed=True)
            return
        with transaction.atomic():
            if _unchanged(base).update(last_source=base.last_source) and _lock(file):
                _add(base, batch)


def embed_some(
    base: KnowledgeBase, embedder: Embedder, read: Callable[[Collection[int]], Mapping[int, str]]
) -> bool:
    """Embed the next few passages; `read` gives the texts of sources. False when none is left."""
    if base.embedding_model != embedder.name:
        _marks(base.pk).update(embedding_model=embedder.name, last_embedded=0, revision=uuid4())
        return True
    waiting = base.passages.filter(pk__gt=base.last_embedded).order_by("pk")
    passages = list(waiting.only("source", "file", "start", "end", "base")[:EMBEDDING_BATCH])
    if not passages:
        return False
    sources = read({passage.source for passage in passages})
    files = File.objects.filter(pk__in={passage.file_id for passage in passages})
    texts = dict(files.values_list("pk", "text"))
    for passage in passages:
        text = texts.get(passage.file_id) if passage.file_id else sources.get(passage.source)
        passage.vector = embedder.embed((text or "")[passage.start : passage.end]).tobytes()
    with transaction.atomic():
        same = _marks(base.pk).filter(revision=base.revision, last_embedded=base.last_embedded)
        if same.update(last_embedded=passages[-1].pk):
            Passage.objects.bulk_update(passages, ["vector"])
    return True


def withdraw(base_id: int, keys: Collection[int] | None = None) -> None:
    """Delete all that was derived from these sources, or from everything in the base."""
    _marks(base_id).update(revision=uuid4())
    passages, sources = Passage.objects.filter(base=base_id), Source.objects.filter(base=base_id)
    if keys is not None:
        passages, sources = passages.filter(source__in=keys), sources.filter(key__in=keys)
    passages.delete()
    sources.delete()


def _marks(base_id: int) -> QuerySet[KnowledgeBase]:
    return KnowledgeBase.objects.filter(pk=base_id)


def _unchanged(base: KnowledgeBase) -> QuerySet[KnowledgeBase]:
    return _marks(base.pk).filter(
        revision=base.revision, last_passage=base.last_passage, last_source=base.last_source
    )


def _lock(file: File) -> bool:
    return bool(File.objects.select_for_update().filter(pk=file.pk).values_list("pk"))


def _add(base: KnowledgeBase, passages: list[Passage]) -> None:
    if passages:
        Passage.objects.bulk_create(passages)
        _marks(base.pk).update(last_passage=passages[-1].pk)


def _source(base: KnowledgeBase, text: Text) -> Source:
    distinct = list(dict.fromkeys(words(text.text)))[:MOST_WORDS]
    return Source(key=text.key, base=base, checksum=text.checksum, words=" ".join(distinct))


def _text_passages(base: KnowledgeBase, text: Text) -> Iterator[Passage]:
    about = {"source": text.key, "rank": text.rank, "day": text.day.toordinal()}
    for span in spans(text.text):
        yield _passage(text.text, span, [], base_id=base.pk, **about)


def _file_passages(file: File, done: int) -> Iterator[Passage]:
    """No passage crosses from one page or sheet to the next, so each has one place to cite."""
    places = [(0, ""), *file.places, (len(file.text), "")]
    for (start, label), (end, _) in pairwise(places):
        for span in spans(file.text, max(start, done), end):
            found_by = [*terms(file.name), *terms(label), *place_terms(label)]
            found_by += terms(month_names(file.text[slice(*span)]))
            yield _passage(file.text, span, found_by, base_id=file.base_id, file_id=file.pk)


def _passage(text: str, span: tuple[int, int], found_by: list[int], **about: int) -> Passage:
    start, end = span
    packed = np.array([*terms(text[start:end]), *found_by], "<u4").tobytes()
    count = tokens.count(text[start:end])
    return Passage(start=start, end=end, tokens=count, terms=packed, **about)
