"""What to learn from a server that refused a request as too long."""

from django.utils.translation import gettext as _

from chat import connections
from chat.compaction import shortening
from chat.context import turns
from chat.llm import TooLong
from chat.models import Conversation
from chat.replies import records
from chat.replies.requests import Prepared
from chat.runtime.errors import Refusal
from chat.state.transcripts import Limit, budget

MOST_RESENDS = 3
# How much of the refused request to try next, with and without figures from the server.
INFORMED, BLIND = 0.9, 0.55
SMALLEST_GUESS = 1_024


def tighter(conversation: Conversation, refused: Prepared, error: TooLong) -> Limit:
    """A limit under which the next request, with its reply allowance, is strictly smaller."""
    profile, was = refused.state.profile, refused.state.budget
    # What a rate limit says was requested includes the reply allowance.
    if error.is_window and error.used and error.used > was.calibration.predict(refused.size):
        records.calibrate(conversation, refused, error.used)
    if error.limit and error.is_window:
        connections.learn_window(profile, error.limit)
    if error.limit:
        window = min(error.limit, was.window)
        room = budget(conversation, profile, Limit(window, refused.size)).room
        # If the figures leave room for what was just refused, they do not tell the whole story.
        share = INFORMED if room < refused.size or error.used else BLIND
        return Limit(window, int(refused.size * share))
    little_to_gain = refused.size < SMALLEST_GUESS or not turns.whole(refused.state.transcript)
    if error.is_window and little_to_gain and was.reply > max(refused.size, SMALLEST_GUESS):
        return Limit(was.reply)  # The allowance is the likely cause, and shrinks with the window.
    ceiling = int(refused.size * BLIND)
    guess = max(was.calibration.predict(ceiling) * 3 // 2, SMALLEST_GUESS)
    return Limit(min(was.window, guess), ceiling)


def remove_images(conversation: Conversation, error: TooLong) -> None:
    """Shorten the chat to the server's limit on images, or raise the reason why not."""
    assert error.images
    if not conversation.shortens_itself:
        raise Refusal(
            _(
                "This model takes at most %(limit)d images, and automatic shortening is off. "
                "Exclude some in the knowledge base, then retry."
            )
            % {"limit": error.images}
        )
    if not shortening.remove_images(conversation, error.images):
        raise error


def accepted(sent: Prepared, error: TooLong) -> None:
    """A server that names no window has just shown one that works."""
    if error.is_window and not error.limit:
        connections.learn_window(sent.state.profile, sent.state.budget.window)
