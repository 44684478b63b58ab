"""The one budget that the meter, the triggers and the limits on files all read."""

from dataclasses import dataclass, field, replace

from chat.context.calibration import Calibration

DEFAULT_THRESHOLD = 90  # percent
# A corrected count is still an estimate, and recall fills a request to the brim.
MARGIN, LEAST_MARGIN = 0.03, 90

# Recall is graded by the likelihood that a turn looks back. From FOLLOWS_ON it gets a little, and
# from UNSURE as many times USUAL_RECALL as the odds are. From LOOKS_BACK it is worth a wait.
FOLLOWS_ON, UNSURE, LOOKS_BACK = 0.12, 0.26, 0.4
ORDINARY_RECALL, USUAL_RECALL, MOST_RECALL = 280, 4_000, 32_000
ORDINARY_SECONDS, LOOK_BACK_SECONDS, LEAST_LOOK_BACK = 1, 15, 1_200


def reply_allowance(window: int, chosen: int | None = None) -> int:
    return min(chosen, window // 2) if chosen else min(window // 4, 8_192)


@dataclass(frozen=True, slots=True)
class Budget:
    """`window` and `reply` are in the model's tokens. All that is derived is in tiktoken's."""

    window: int
    reply: int
    calibration: Calibration = field(default_factory=Calibration)
    threshold: int = DEFAULT_THRESHOLD
    automatic: bool = True  # whether the chat shortens itself
    reading_speed: float | None = None  # the model's tokens a second, once that is known
    recalls: bool = False
    ceiling: int | None = None  # after an overflow: what the next try must stay within

    @property
    def room(self) -> int:
        """The most that a request may hold."""
        free = self.window - self.reply - self.calibration.overhead
        room = max(1, int((free - max(free * MARGIN, LEAST_MARGIN)) / self.calibration.ratio))
        return min(room, self.ceiling or room)

    @property
    def recall_floor(self) -> int:
        return min(self.room // 3, 2_000)

    @property
    def total(self) -> int:
        """What the meter shows as 100%."""
        return self.room - self.recall_floor if self.recalls else self.room

    def recall_room(self, likelihood: float, free: int) -> int:
        """How much of the `free` room goes to a turn that looks back with this `likelihood`."""
        if likelihood < UNSURE:
            return min(ORDINARY_RECALL, free) if likelihood >= FOLLOWS_ON else 0
        # Past the usual amount it leaves room for a follow-up, which would otherwise push it out.
        most = max(min(self.room // 2, free - self.room // 8, MOST_RECALL), USUAL_RECALL)
        return min(int(USUAL_RECALL * likelihood / max(1 - likelihood, 0.01)), most, free)

    def recall_price(self, likelihood: float) -> int:
        """The tokens of recall that the server reads in the time that such a turn may take."""
        if not self.reading_speed:
            return self.room
        speed = self.reading_speed / self.calibration.ratio
        if likelihood < LOOKS_BACK:
            return int(ORDINARY_SECONDS * speed)
        return max(int(LOOK_BACK_SECONDS * speed), LEAST_LOOK_BACK)

    @property
    def carrying_room(self) -> int:
        """What the finished turns may take with their recall, leaving room for a question."""
        return self.room - self.room // 40

    def recalling(self) -> "Budget":
        """This budget once the chat has a summary."""
        return replace(self, recalls=True)

    @property
    def preamble(self) -> int:
        return int(self.recalling().total * 0.25)

    @property
    def summary(self) -> int:
        """The summary's share. Past a window of about 32,768 it grows with the square root."""
        total = self.recalling().total
        return int(min(total * 0.15, 25 * total**0.5))

    @property
    def tail(self) -> int:
        return int(self.total * 0.2)

    @property
    def target(self) -> int:
        return self._trigger(0.5)

    @property
    def prepare_at(self) -> int:
        return self._trigger(0.7)

    @property
    def nudge_at(self) -> int:
        return self._trigger(0.8)

    @property
    def shorten_at(self) -> int:
        return self._trigger(0.9)

    def must_shorten(self, size: int, *, midway: bool = False) -> bool:
        """Whether a chat of `size` tokens has to be shortened now.

        `midway` through a tool loop it waits longer, as that costs the cache and signed reasoning.
        """
        if not self.automatic:
            return size > self.room
        return size > self.total if midway else size >= self.shorten_at

    def shown(self, tokens: int) -> int:
        """`tokens` as the model would count them."""
        return round(tokens * self.calibration.ratio)

    def _trigger(self, share: float) -> int:
        """`share` of the total, scaled by the chat's own threshold."""
        return round(self.total * share * self.threshold / DEFAULT_THRESHOLD)
