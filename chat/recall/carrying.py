"""Adds a turn's recall to what the request already carries, at the least cost to the cache."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from chat.context.budget import Budget
from chat.context.values import Recalled, Recollection, Transcript
from chat.models import Conversation
from chat.recall.finding import Found, find, size_of, within
from chat.recall.rows import as_rows


def recollect(
    conversation: Conversation, transcript: Transcript, budget: Budget, free: int, *, further: bool
) -> Mapping[int, Recollection]:
    """The recall of the next request by question id, within `free` tokens in all.

    `further` is the user asking to look further back, whatever that costs.
    """
    question, carried = transcript.entries[-2].id, dict(transcript.recollections)
    own = carried.pop(question, None)  # from an earlier request of the same reply
    carried = {pk: each for pk, each in carried.items() if each.tokens}
    left = free - sum(each.tokens for each in carried.values())
    if own and own.tokens <= left:
        return {**carried, question: own}
    found = find(conversation, transcript, budget, free, sure=further)
    new = partial(_new, found, transcript.entries[-2].text)
    added = new(carried.values(), free)
    # The turn's own recall left out what was carried, so it cannot simply stay when that goes.
    if own or _outdates(found, carried.values()):
        return {question: new((), free)}
    if added.tokens <= left:
        return {**carried, question: added}
    # Dropping what is carried makes the server read the kept turns again. A guess is not worth it.
    if found.looks_back or left < 0 or any(each in found.documents for each in added.passages):
        return {question: new((), free)}
    return {**carried, question: replace(new(carried.values(), left), cut_short=True)}


def _outdates(found: Found, carried: Iterable[Recollection]) -> bool:
    """Whether a document that the turn needs is above in another version."""
    names = {each.source for each in found.documents if each.version_id}
    versions = {each.version_id for each in found.documents}
    above = (passage for each in carried for passage in each.passages if passage.version_id)
    return any(each.source in names and each.version_id not in versions for each in above)


def _new(found: Found, question: str, carried: Iterable[Recollection], room: int) -> Recollection:
    """What was `found` and is not above already. It takes at most `room` tokens."""
    above = defaultdict(list)
    for passage in (passage for each in carried for passage in each.passages):
        above[passage.message_id, passage.file_id].append(passage)

    def is_above(passage: Recalled) -> bool:
        return any(
            old.start <= passage.start
            and passage.end <= old.end
            and passage.label in ("", old.label)
            for old in above[passage.message_id, passage.file_id]
        )

    documents = [each for each in found.documents if not is_above(each)]
    new = [*documents, *(each for each in found.passages if not is_above(each))]
    taken, size = within(new, room)
    passages = as_rows(taken, question)
    rows = set(passages).difference(taken)
    if all(map(is_above, rows)):  # The same rows once more.
        passages = tuple(each for each in passages if each not in rows)
    size = size if passages == taken else size_of(passages)
    reused = tuple(each.reference for each in found.documents if is_above(each))
    return Recollection(passages, size, found.unsent_files, found.cut_short, reused)
