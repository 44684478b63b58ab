"""What was recalled for the kept turns. It stays with them, so that a request only grows.

Each receipt lists the recall that its request carried, and the next request takes that over.
"""

from collections.abc import Collection
from dataclasses import asdict, replace
from itertools import pairwise

from django.db.models import QuerySet

from chat import recall
from chat.context import sections, turns
from chat.context.budget import Budget
from chat.context.sections import Receipt
from chat.context.values import Recollection, Transcript
from chat.models import Message
from chat.models.compiled import compiled

# How far back to look for a reply that has made a request.
RECENT_MESSAGES = 8


def last_receipt(transcript: Transcript) -> Receipt | None:
    """The receipt of the branch's last request, unless the chat has been shortened since."""
    receipt = _newest_receipt.first(tuple(e.id for e in transcript.entries[-RECENT_MESSAGES:]))
    basis = asdict(transcript.cutoffs), transcript.summary.id if transcript.summary else None
    return receipt if receipt and (receipt["reach"], receipt["summary"]) == basis else None


def carried(
    transcript: Transcript, receipt: Receipt, budget: Budget, searched: Collection[int], words: bool
) -> dict[int, Recollection]:
    """The recall to take over from `receipt`, by question id.

    It all goes at once if room runs short, or if it quotes anything that may no longer be sent.
    """
    sizes = dict(receipt.get("carried", []))
    entries = transcript.entries
    kept = {reply.id: question for question, reply in pairwise(entries) if reply.id in sizes}
    if len(kept) < len(sizes) or not set(receipt.get("searched", [])) <= set(searched):
        return {}
    if not all(question.tokens or question.files for question in kept.values()):  # forgotten
        return {}
    # By the finished turns alone, so that the next question does not change the verdict.
    finished = replace(transcript, entries=entries[: turns.question_index(transcript)], open=False)
    midway = transcript.open and entries[-1].id in sizes
    if not midway and sections.size(finished) + sum(sizes.values()) > budget.carrying_room:
        return {}
    found = {kept[pk].id: Recollection(tokens=size) for pk, size in sizes.items()}
    if not words or not found:
        return found
    quoted, whole = recall.recollections(sizes)
    return quoted if whole else {}


@compiled
def _newest_receipt(messages: tuple[int, ...]) -> QuerySet[Message, Receipt | None]:
    with_receipt = Message.objects.filter(pk__in=messages, receipt__isnull=False)
    return with_receipt.order_by("-depth").values_list("receipt", flat=True)[:1]
