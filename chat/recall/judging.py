"""Whether a turn looks back, and what the summary says about where to look."""

from collections.abc import Sequence

import numpy as np

from chat.context.budget import FOLLOWS_ON
from chat.context.values import Entry, FileUse, Transcript
from chat.models import Conversation
from chat.recall.scope import Scope
from knowledge.search import need, questions
from knowledge.search.index import Mask, Scores
from knowledge.search.questions import Question
from knowledge.search.words import terms

CITED = 2.0  # added to the log-odds of a message that a summary cites
MOST_PIECES = 200
# A question that touches on a searched file is given the room of a look back this likely.
ABOUT_A_FILE = 0.5
# Where long turns leave room for only two, any question on an older subject needs its background.
FEW_KEPT, WITH_FEW_KEPT = 4, 0.35


def likelihood_of(
    scope: Scope,
    readings: Sequence[tuple[Question, float]],
    kept: Sequence[Entry],
    asked: Entry,
    named_days: Mask,
) -> float:
    """How likely the turn is to look back. `kept` are the messages that are sent before it."""
    index, question = scope.index, readings[0][0]
    if not scope.old.any():
        return 0
    if named_days.any() and (question.about_past or not question.has_subject):
        return 1
    if question.about_whole and not question.has_subject:
        return 1
    ends = (questions.ends(entry.text, questions.MOST_CHARACTERS) for entry in kept[-2:])
    likelihood = need.likelihood(index, scope.old, scope.kept, set(terms(" ".join(ends))), question)
    if not question.has_subject and not question.about_past:
        follows = question.asks and need.matches_well(index, scope.old, readings[-1][0])
        likelihood = FOLLOWS_ON if follows else 0
    elif likelihood and question.asks and len(kept) <= FEW_KEPT:
        likelihood = max(likelihood, WITH_FEW_KEPT)
    searched = scope.old & (index["file"] > 0)
    just_attached = any(file.use is FileUse.SEARCHED for file in asked.files)
    if just_attached or (searched.any() and need.touches(index, searched, question)):
        return max(likelihood, ABOUT_A_FILE)
    return likelihood


def cited(
    conversation: Conversation, scope: Scope, transcript: Transcript, question: Question
) -> Scores:
    """A boost for the messages that the summary's matching lines cite.

    For a question about the whole chat, those are all the lines of the pieces before merging.
    """
    if question.about_whole and not question.has_subject:
        unmerged = conversation.pieces.filter(last__on_branch=True, merged=False)
        ids = list(unmerged.order_by("start").values_list("pk", flat=True))
        spread = unmerged.filter(pk__in=ids[:: len(ids) // MOST_PIECES + 1])
        lines = [line for piece in spread for line in piece.statements]
    else:
        summary_id = transcript.summary.id if transcript.summary else None
        wanted = set(question.terms)
        enough = max(len(wanted) / 2, min(len(wanted), 2), 1)
        lines = [
            line
            for summary in conversation.summaries.filter(pk=summary_id or 0)
            for line in summary.statements
            if len(wanted.intersection(terms(line.text))) >= enough
        ]
    # A line that spans more than a turn cites nothing in particular.
    depths = {
        each for line in lines if line.last - line.first < 2 for each in (line.first, line.last)
    }
    return scope.at_depths(depths) * np.float32(CITED)
