"""Chooses the versions that go with a turn: those that are enclosed, asked about, or kept."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log

from django.db.models import Exists, OuterRef

from chat.context.budget import Budget
from chat.context.values import Recalled
from chat.documents import cues, guessing, references
from chat.documents.history import History, histories
from chat.documents.quoting import Wanted, message_wanted, quote, version_wanted
from chat.documents.relevance import Turn
from chat.documents.values import Fingerprint
from chat.models import Conversation, Document, Enclosure, Message, Version
from knowledge.search.embedding import Vector
from knowledge.search.words import terms

MOST_GUESSES = 3
CLOSE_SECOND = 5.0  # A document this far behind the best one, in log-odds, may be the one meant.
SECONDS_TOKENS = 1_200  # for all the documents after the best one
USUAL_TOKENS = 1_000  # A larger document needs better odds.
POSSIBLE = -2.5  # From these odds on, a document's superseded versions stay out of recall.
MOST_POSSIBLE = 6
SURE = 2.0
MOST_DESCRIBED = 30  # earlier versions


@dataclass(frozen=True, slots=True)
class Selection:
    """`passages` are in order of need. No snippet may come from a `superseded` span."""

    passages: tuple[Recalled, ...] = ()
    superseded: tuple[tuple[int, int, int], ...] = ()  # message id, start, end
    is_subject: bool = False  # the turn is about one of them, which is not merely kept


def kept_room(budget: Budget) -> int:
    """The share for kept documents: a quarter of the window, of what is always free for recall."""
    budget = budget.recalling()
    return min(int(budget.window / 4 / budget.calibration.ratio), budget.room - budget.shorten_at)


def for_turn(
    conversation: Conversation,
    question: str,
    before: str,
    cutoff: int,
    room: int,
    *,
    question_id: int | None,
    vector: Vector | None,
    budget: Budget,
) -> Selection:
    """The spans that the request must have, in at most `room` tokens with their labels.

    `before` is the text of the turn before, and messages before depth `cutoff` are summarised.
    Versions after it are in the request already, and are named only if the user enclosed them.
    """
    has_enclosures, has_kept, has_older = _state(conversation, question_id, cutoff)
    if not (has_enclosures or has_older):
        return Selection()
    enclosures = list(_enclosures(conversation, question_id)) if has_enclosures else []
    enclosed = [each.version.document_id for each in enclosures if each.version]
    kept = _kept(conversation) if has_kept and has_older else []
    odds = _possible(conversation, Turn(question, vector, before), cutoff) if has_older else {}
    known = histories(list(dict.fromkeys([*odds, *enclosed, *kept])))
    guessed = _guessed([known[pk] for pk in odds if pk in known and pk not in enclosed], odds)
    asked = [(history, _asked(history, question)) for history in guessed]

    needed = [
        *_in_order(asked),
        *(
            version_wanted(known[pk], part, kept=True)
            for pk in kept
            if pk in known
            for part in known[pk].current_parts
        ),
    ]
    wanted = [each for enclosure in enclosures for each in _enclosed(enclosure, known)]
    wanted += [each for each in needed if each.depth < cutoff]
    looking_back = [history for history, versions in asked if len(versions) > 1]
    current_only = [each for each in known.values() if each not in looking_back]
    return Selection(
        quote(wanted, question, room, kept_room(budget)),
        _superseded(current_only, odds, question),
        is_subject=any(not each.kept for each in wanted),
    )


def names(version_ids: Collection[int]) -> dict[int, str]:
    """The name of each version's document. An erased version is left out."""
    return dict(Version.objects.filter(pk__in=version_ids).values_list("pk", "document__name"))


def _state(conversation: Conversation, question: int | None, cutoff: int) -> tuple[bool, ...]:
    """Whether anything is enclosed, kept, and out of view. Most turns need no other query."""
    own = {"conversation": OuterRef("pk")}
    rows = Conversation.objects.filter(pk=conversation.pk).values_list(
        Exists(Enclosure.objects.filter(question=question, **own)),
        Exists(Document.objects.filter(kept=True, **own)),
        Exists(Version.objects.filter(depth__lt=cutoff, **own)),
    )
    return next(iter(rows), (False, False, False))


def _enclosures(conversation: Conversation, question: int | None) -> Iterator[Enclosure]:
    """Those on this branch. The user may have switched to another since staging one."""
    rows = Enclosure.objects.filter(conversation=conversation, question=question)
    for each in rows.select_related("message", "version"):
        if each.version or each.message.on_branch:
            yield each


def _kept(conversation: Conversation) -> list[int]:
    return sorted(conversation.documents.filter(kept=True).values_list("pk", flat=True))


def _enclosed(enclosure: Enclosure, known: dict[int, History]) -> list[Wanted]:
    if not (version := enclosure.version):
        return [message_wanted(enclosure.message)]
    history = known.get(version.document_id)
    if not history or version not in history.versions:
        return []
    return [version_wanted(history, part) for part in history.parts(version)]


def _possible(conversation: Conversation, turn: Turn, cutoff: int) -> dict[int, float]:
    """The log-odds of the documents that the turn may be about, the likeliest first."""
    scores = guessing.scores(conversation, turn, cutoff)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_POSSIBLE]
    return {pk: scores[pk] for pk in ranked if scores[pk] > POSSIBLE}


def _in_order(asked: Iterable[tuple[History, list[Version]]]) -> Iterator[Wanted]:
    """Only the first version of the likeliest document is worth sending in part."""
    for place, (history, versions) in enumerate(asked):
        for number, version in enumerate(versions):
            for part in history.parts(version):
                yield version_wanted(history, part, optional=bool(number or place))


def _guessed(ranked: Sequence[History], scores: dict[int, float]) -> list[History]:
    """The likeliest document and, where they are small, the next ones that might be meant."""
    likely = [
        each
        for each in ranked[:MOST_GUESSES]
        if scores[each.document.pk] > max(0, scores[ranked[0].document.pk] - CLOSE_SECOND)
    ]
    if not likely or scores[likely[0].document.pk] < log(max(1, likely[0].tokens / USUAL_TOKENS)):
        return []
    chosen, free = likely[:1], SECONDS_TOKENS
    for each in likely[1:]:
        if each.tokens <= free:
            chosen.append(each)
            free -= each.tokens
    return chosen


def _asked(history: History, question: str) -> list[Version]:
    """The version that the turn asks for, and then the current one to compare it with."""
    number = references.older_version(question) or 0
    if number == references.EARLIER:
        asked = _described(history, question)
    else:
        asked = history.versions[number - 1 : number] if number else []
    return list(dict.fromkeys([*asked, history.current]))


def _described(history: History, question: str) -> list[Version]:
    """The earlier version with most of the question's words that the current one lacks.

    If none has any, that is the one before the current one, and then the first.
    """
    earlier = [each for each in history.versions if each != history.current][-MOST_DESCRIBED:]
    rows = Version.objects.filter(pk__in=[each.pk for each in (*earlier, history.current)])
    words = {row.pk: Fingerprint.unpack(bytes(row.terms), b"").terms for row in rows.only("terms")}
    telling = set(terms(question[: references.MOST_CHARACTERS])) - words[history.current.pk]
    best = max(reversed(earlier), key=lambda each: len(telling & words[each.pk]), default=None)
    if best and telling & words[best.pk]:
        return [best]
    return [*earlier[-1:], history.versions[0]]


def _superseded(
    known: Sequence[History], odds: dict[int, float], question: str
) -> tuple[tuple[int, int, int], ...]:
    """Their outdated spans. What the user pasted is spared where they may be asking what they said.

    That is where they speak of themselves, and the turn is not surely about the document.
    """
    outdated = [
        each
        for history in known
        for each in {*history.versions, *history.amendments} - {*history.current_parts}
    ]
    doubted = [each.message_id for each in outdated if odds.get(each.document_id, 0) < SURE]
    doubted = doubted if cues.MYSELF.is_in(question[: references.MOST_CHARACTERS]) else []
    pasted = Message.objects.filter(pk__in=doubted, role=Message.Role.USER)
    spared = set(pasted.values_list("pk", flat=True))
    spans = ((each.message_id, each.start, each.end) for each in outdated)
    return tuple(span for span in spans if span[0] not in spared)
