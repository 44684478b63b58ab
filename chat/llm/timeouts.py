"""How long a model may stay silent. There is no limit on a reply that keeps coming."""

from chat.llm.attempts import Attempt, rough_tokens

BETWEEN_TOKENS = 25.0
USAGE = 3.0  # which follows the end of the reply
HOSTED_START = 60.0
LOCAL_START = 120.0  # it may have to load first
LOCAL_TOKENS_A_SECOND = 20  # a slow processor reading the prompt
THINKING = 300.0
GRACE = 1.0


def first_token(attempt: Attempt) -> float:
    endpoint = attempt.endpoint
    if endpoint.timeout:
        return endpoint.timeout
    if not endpoint.hosted:
        return LOCAL_START + rough_tokens(attempt.request) / LOCAL_TOKENS_A_SECOND
    return THINKING if attempt.thinks or attempt.effort else HOSTED_START


def next_token(attempt: Attempt, thinking: bool) -> float:
    """Seconds to wait once a reply has begun. Hosted reasoning comes as occasional summaries."""
    endpoint = attempt.endpoint
    may_pause = endpoint.preset.buffers_calls or (endpoint.hosted and attempt.thinks)
    if (thinking and endpoint.hosted) or (may_pause and attempt.request.tools):
        return endpoint.timeout or THINKING
    return max(endpoint.timeout or 0, BETWEEN_TOKENS)
