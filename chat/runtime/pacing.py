"""How often this process updates pages. The busier it is, the fewer and longer the frames."""

from collections.abc import Iterator
from contextlib import contextmanager

from chat.runtime import threads

SHORTEST_SECONDS = 0.05
LONGEST_SECONDS = 3.0
FRAMES_A_SECOND = 100  # of all replies together
# A job for the database takes as long as a few frames, and may stand before a first word.
FRAMES_A_JOB = 3
# Publishing is slow when the event loop or Redis is behind.
DELAY_FACTOR = 4

_streams = 0


@contextmanager
def streaming() -> Iterator[None]:
    """Count a reply that is being streamed. Use it on the event loop."""
    global _streams
    _streams += 1
    try:
        yield
    finally:
        _streams -= 1


def frame_seconds(delay: float = 0) -> float:
    """The time between two frames of one reply, given the `delay` that the last one met."""
    frames = _streams + FRAMES_A_JOB * threads.backlog()
    seconds = frames / FRAMES_A_SECOND + DELAY_FACTOR * delay
    return min(max(seconds, SHORTEST_SECONDS), LONGEST_SECONDS)
