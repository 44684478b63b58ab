"""What to learn from a server that refused a request as too long."""

from chat import connections
from chat.llm import TooLong
from chat.models import Conversation
from chat.replies import records
from chat.replies.requests import Prepared
from chat.state.transcripts import Limit, budget

MOST_RESENDS = 3
# How much of the refused request to try next, with and without figures from the server.
INFORMED, BLIND = 0.9, 0.55


def tighter(conversation: Conversation, refused: Prepared, error: TooLong) -> Limit:
    """A limit under which the next request is strictly smaller."""
    target, was = refused.situation.target, refused.situation.budget
    # What a rate limit says was requested includes the reply allowance.
    if error.is_window and error.used and error.used > was.calibration.predict(refused.size):
        records.calibrate(conversation, refused, error.used)
    if error.limit and error.is_window:
        connections.learn_window(target, error.limit)
    if error.limit:
        window = min(error.limit, was.window)
        room = budget(conversation, target, Limit(window, refused.size)).room
        # If the figures leave room for what was just refused, they do not tell the whole story.
        share = INFORMED if room < refused.size or error.used else BLIND
        return Limit(window, int(refused.size * share))
    ceiling = int(refused.size * BLIND)
    return Limit(min(was.window, max(was.calibration.predict(ceiling) * 3 // 2, 1_024)), ceiling)


def accepted(sent: Prepared, error: TooLong) -> None:
    """A server that names no window has just shown one that works."""
    if error.is_window and not error.limit:
        connections.learn_window(sent.situation.target, sent.situation.budget.window)
