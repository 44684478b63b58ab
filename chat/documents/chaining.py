"""Decides whether a span is a new document, a version of a known one, or an amendment to one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import exp

from chat.documents import cues, references
from chat.documents.extraction import SHORT_REMARK, Standing, is_outline
from chat.documents.naming import Name, Source
from chat.documents.rewrites import Reader, rewritten
from chat.documents.values import Arrival, Known, share
from knowledge.search.words import terms
from knowledge.words import fold

SHARED = 0.35  # The overlap in wording that shows a text to be a revision of another.
UNLIKE = 0.1
FRAGMENT = 0.6  # A text of less than this share of a version's size may replace only a part of it.

_ELISION = re.compile(r"^[ \t]*(?:#|//|/\*|<!--|--) *(?:\.\.\.|…|.{0,60}\bunchanged\b)", re.M)
_ALTERED = re.compile(r"\bALTER TABLE (?:IF EXISTS )?\W?(\w{1,64})", re.I)


@dataclass(frozen=True, slots=True)
class Link:
    document: int
    amends: bool = False
    strays: int = 0  # how many of the document's newest versions were joined to it by mistake


def link(new: Arrival, known: Sequence[Known], read: Reader) -> Link | None:
    """The known document that `new` belongs to, if any."""
    possible = [each for each in known if not _differs(new, each)]
    # One that only another try at the same reply has is not there to be amended.
    if amended := _amended(new, [each for each in possible if each.age or each.prints[1:]]):
        return Link(amended.id, amends=True)
    if new.found.standing is Standing.FRAGMENT or not possible:
        return None
    if namesake := next((each for each in possible if _same_name(new.name, each.name)), None):
        return Link(namesake.id)
    closest = max(possible, key=lambda each: (new.overlap(each), -each.age))
    stands = new.found.standing is Standing.DOCUMENT
    advice = not stands and new.found.kind != "code" and is_outline(new.found.text)
    if new.overlap(closest) >= (2 * SHARED if advice else SHARED):
        return Link(closest.id, strays=_strays(new, closest))
    # "What was the venue again?" asks for no rewrite, and neither does its answer present one.
    presented = new.found.introduction or "?" not in new.request
    ordered = presented and not advice and len(new.request) < 300 and cues.REVISE.is_in(new.request)
    old = rewritten(new, possible, read) if stands or ordered else None
    return Link(old.id) if old else None


def overlap_with_unlisted(new: Arrival) -> float | None:
    """How much wording makes `new` the revision of a mere answer. None if no amount would.

    Models repeat their advice, so it takes more where nothing else says that this is a document.
    """
    if new.found.standing is Standing.DOCUMENT:
        return SHARED
    if new.found.standing is Standing.FRAGMENT or not new.request or is_outline(new.found.text):
        return None
    if cues.REVISE.is_in(new.request) or cues.EDIT.is_in(new.request):
        return 1.5 * SHARED
    return None if "?" in new.request else 2 * SHARED


def _strays(new: Arrival, old: Known) -> int:
    """The rewrites that `new` passes over to revise an earlier version, without being told to.

    Since the text that they were taken to replace is still in use, they were something else.
    """
    if old.name.source is Source.USER or references.older_version(new.request):
        return 0
    return sum(1 for _ in takewhile(lambda each: new.print.overlap(each) < UNLIKE, old.prints))


def _differs(new: Arrival, old: Known) -> bool:
    """Whether their names or languages show them to be two things, however alike they are."""
    if (mine := new.name.series) and (theirs := old.name.series):
        return mine[0] == theirs[0] and mine != theirs
    if new.name.source is old.name.source is Source.FILE and new.name.text != old.name.text:
        return new.overlap(old) < 2 * SHARED
    return not new.shares_language(old) and not cues.REVISE.is_in(new.request)


def _same_name(new: Name, old: Name) -> bool:
    if new.series:
        return new.series == old.series
    return new.source >= Source.FILE and fold(new.text) == fold(old.text)


def _amended(new: Arrival, known: Sequence[Known]) -> Known | None:
    """The document of which `new` replaces a part, or to which it adds one."""
    found = new.found
    partial = found.language == "diff" or bool(_ELISION.search(found.text))
    told = partial or cues.AMEND.is_in(found.introduction)
    if cues.WHOLE.is_in(found.introduction) and not partial:
        return None
    if found.kind == "code":
        known = [each for each in known if each.kind == "code" and new.shares_language(each)]
        # Code that comes with hardly a word is no illustration.
        needed = 0.15 if told else 0.45 if len(found.introduction) < 100 else 0.7
    elif len(found.introduction) > SHORT_REMARK or is_outline(found.text):
        return None
    elif told or cues.PARTS.is_in(found.introduction):
        known, needed = [each for each in known if each.kind != "code"], 0.15 if told else 0.5
    else:
        return None
    altered = frozenset(terms(" ".join(_ALTERED.findall(found.text))))
    scores = {
        each: share(new.print.terms, each.terms)
        + (0.3 if _same_name(new.name, each.name) else 0)
        + 0.2 * share(altered, each.terms)  # A migration amends the schema that has its table.
        + (0.15 * exp(-each.age / 6) if told else 0)
        for each in known
        if partial or new.tokens < FRAGMENT * each.tokens
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < needed or len(new.print.terms) < 3:
        return None
    anew = not told and found.standing is Standing.DOCUMENT and new.is_announced
    return None if anew else best
