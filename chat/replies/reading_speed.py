"""Learns how fast a server reads, which sets the price of recall on it."""

from chat.context import turns
from chat.llm.values import Usage
from chat.models import LanguageModel
from chat.replies.requests import Prepared
from chat.state import recollections

# Below these, a fixed delay outweighs the reading.
FEWEST_TIMED, FEWEST_WAITED_FOR = 64, 500
NEWEST_WEIGHT = 0.4


def learn(sent: Prepared, usage: Usage | None, waited: float | None) -> None:
    """Update the model's speed from the server's timings, or from the seconds `waited` for it.

    The wait for a hosted model says little, as it may think unseen.
    """
    profile, timed = sent.state.profile, usage.read_seconds if usage else None
    seconds = timed or (None if profile.hosted else waited)
    if not seconds:
        return
    read = usage.read if usage and usage.read is not None else _fresh(sent)
    if read < (FEWEST_TIMED if timed else FEWEST_WAITED_FOR):
        return
    speed = read / seconds
    if profile.reading_speed:
        speed = speed**NEWEST_WEIGHT * profile.reading_speed ** (1 - NEWEST_WEIGHT)
    LanguageModel.objects.filter(pk=profile.model_id).update(reading_speed=speed)


def _fresh(sent: Prepared) -> int:
    """The tokens that a server with a cache had to read, for one that does not say."""
    state, transcript = sent.state, sent.state.transcript
    if not state.profile.endpoint.free and not recollections.last_receipt(transcript):
        return state.budget.shown(sent.size)
    question, reply = transcript.entries[-2:]
    if reply.rounds:
        return state.budget.shown(sum(use.result_tokens for use in reply.rounds[-1].uses))
    recalled = transcript.recollections[question.id].tokens
    return state.budget.shown(turns.size([question], transcript.cutoffs) + recalled)
