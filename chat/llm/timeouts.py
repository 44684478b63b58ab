"""How long a model may stay silent. There is no limit on a reply that keeps coming."""

import re

from chat.llm.remedies import rough_tokens
from chat.llm.values import Endpoint, Request

BETWEEN_TOKENS = 25.0
USAGE = 3.0  # which follows the end of the reply
HOSTED_START = 60.0
LOCAL_START = 120.0  # it may have to load first
LOCAL_TOKENS_A_SECOND = 20  # a slow processor reading the prompt
THINKING = 300.0
THINKS_UNSEEN = re.compile(
    r"\bo\d|gpt-([5-9]|oss)|gemini|claude|grok|magistral|reason|think|\br1\b", re.IGNORECASE
)


def first_token(endpoint: Endpoint, request: Request) -> float:
    if endpoint.timeout:
        return endpoint.timeout
    if not endpoint.hosted:
        return LOCAL_START + rough_tokens(request) / LOCAL_TOKENS_A_SECOND
    return THINKING if THINKS_UNSEEN.search(endpoint.model) else HOSTED_START


def next_token(endpoint: Endpoint, request: Request, thinking: bool) -> float:
    """Seconds to wait once a reply has begun. Hosted reasoning comes as occasional summaries."""
    if (thinking and endpoint.hosted) or (endpoint.preset.buffers_calls and request.tools):
        return endpoint.timeout or THINKING
    return BETWEEN_TOKENS
