"""Reads what came before a new message: the documents so far, and answers that were not listed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Substr

from chat.documents import extraction, storing
from chat.documents.extraction import REQUEST_CHARACTERS
from chat.documents.naming import Name, Source
from chat.documents.values import Arrival, Fingerprint, Known
from chat.models import Message, Version
from chat.models.spoken import spoken

KNOWN_VERSIONS = 100  # A new span is compared with the latest of these, and with its namesakes.
NAMESAKE_VERSIONS = 10
PROBES, PROBE = 8, 30  # stretches of a new span, and the characters in each
MOST_ORIGINALS = 3
UNLISTED_MESSAGES = 100  # The first version of a revision is looked for in the latest of these.


class _Row(NamedTuple):
    document: int
    document__name: str
    document__naming: int
    amends: int | None
    depth: int
    message: int
    start: int
    end: int
    kind: str
    language: str
    tokens: int
    terms: bytes
    shingles: bytes
    request: str | None
    opening: str


def versions_before(message: Message) -> QuerySet[Version]:
    """The versions that `message` can follow, the latest first. Those of its siblings count."""
    versions = Version.objects.filter(conversation=message.conversation_id)
    versions = versions.filter(depth__lte=message.depth).order_by("-depth")
    if not message.on_branch:
        return versions
    return versions.filter(Q(depth__lt=0) | Q(message__on_branch=True) | Q(depth=message.depth))


def known_before(message: Message, names: Sequence[str]) -> list[Known]:
    """The documents to compare with, the latest first, and older ones that have these `names`."""
    rows = _rows(versions_before(message), KNOWN_VERSIONS)
    if len(rows) == KNOWN_VERSIONS:
        namesakes = message.conversation.documents.filter(name__in=names)
        older = Version.objects.on_branch().filter(document__in=namesakes, depth__lt=rows[-1].depth)
        rows += _rows(older.order_by("-depth"), NAMESAKE_VERSIONS)
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.document].append(row)
    return [each for own in grouped.values() if (each := _known(own, message.depth))]


def _rows(versions: QuerySet[Version], most: int) -> list[_Row]:
    introduced = versions.annotate(
        request=Substr("message__parent__text", 1, REQUEST_CHARACTERS // 2),
        opening=Substr("message__text", 1, 100),
    )
    return [_Row(*each) for each in introduced.values_list(*_Row._fields)[:most]]


def _known(rows: Sequence[_Row], depth: int) -> Known | None:
    if not (whole := [row for row in rows if not row.amends]):
        return None
    newest = whole[0]
    said = ((row.request or "", row.opening.partition("\n")[0]) for row in rows[::-1][:6])
    return Known(
        newest.document,
        Name(newest.document__name, Source(newest.document__naming)),
        newest.kind,
        newest.language,
        newest.tokens,
        (newest.message, newest.start, newest.end),
        tuple(Fingerprint.unpack(bytes(row.terms), bytes(row.shingles)) for row in whole[:3]),
        " ".join([f"{newest.document__name}.", *(words for pair in said for words in pair)]),
        depth - rows[0].depth,
    )


def texts(known: Sequence[Known]) -> list[str]:
    """The text of each one's newest version. It is empty if that has just been erased."""
    spans = [each.span for each in known]
    said = spoken([message for message, _, _ in spans])
    return [said[pk].text[start:end] if pk in said else "" for pk, start, end in spans]


def original(message: Message, new: Arrival, overlap: float) -> tuple[Message, Arrival] | None:
    """An earlier span with this much of the wording of `new`, which is not a document yet."""
    if not message.on_branch:
        return None
    alike = Message.objects.branch().filter(
        conversation=message.conversation_id,
        depth__range=(message.depth - UNLISTED_MESSAGES, message.depth - 1),
        tokens__range=(new.tokens // 2, 4 * new.tokens),
        document_versions=None,
        tool_calls=None,
    )
    # A revision has some stretch of the old text unchanged, which the database finds quickly.
    text = new.found.text
    probes = (text[at : at + PROBE] for at in range(0, len(text) - PROBE, len(text) // PROBES + 1))
    quoting = reduce(or_, (Q(text__contains=probe) for probe in probes), Q(pk=0))
    for source in alike.filter(quoting).select_related("parent").reverse()[:MOST_ORIGINALS]:
        if old := _span_like(source, new, overlap):
            return source, old
    return None


def _span_like(message: Message, new: Arrival, overlap: float) -> Arrival | None:
    pasted = message.role == Message.Role.USER
    request = message.parent.text[:REQUEST_CHARACTERS] if message.parent and not pasted else ""
    spans = extraction.candidates(message.text, request, pasted=pasted)
    arrivals = (storing.arrival(each, request) for each in spans)
    return next((old for old in arrivals if new.print.overlap(old.print) >= overlap), None)
