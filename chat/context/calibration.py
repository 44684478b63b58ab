"""How a model's own token counts relate to ours, learned from the usage that it reports."""

from dataclasses import dataclass, replace

LOWEST, HIGHEST = 0.4, 5.0
LONGEST_TEMPLATE = 500
# Two requests closer in size than this say more about rounding than about the tokenizer.
SPREAD = 40
# A short request is mostly chat template, so alone it moves the ratio only a little.
PRIOR_WEIGHT = 300


@dataclass(frozen=True, slots=True)
class Calibration:
    """reported = overhead + ratio * counted, drawn through the smallest and the latest request."""

    ratio: float = 1.0
    overhead: int = 0
    smallest_counted: int = 0
    smallest_reported: int = 0

    def predict(self, counted: int) -> int:
        return round(self.overhead + self.ratio * counted)

    def observe(self, counted: int, reported: int) -> "Calibration":
        if reported < counted * LOWEST:
            return self  # The server cut the prompt, or left its cached part out of the count.
        if reported > counted * HIGHEST + LONGEST_TEMPLATE:
            return self  # It counted more than the prompt: its own searches, say.
        spread = counted - self.smallest_counted
        if self.smallest_counted and spread >= max(SPREAD, counted // 4):
            ratio = (reported - self.smallest_reported) / spread
        else:
            ratio = (reported + PRIOR_WEIGHT * self.ratio) / (counted + PRIOR_WEIGHT)
        # A template is a few hundred tokens at most. The rest of any gap is the tokenizer's.
        ratio = max(ratio, (reported - LONGEST_TEMPLATE) / counted, LOWEST)
        ratio = min(ratio, reported / counted, HIGHEST)
        learned = replace(self, ratio=ratio, overhead=round(reported - ratio * counted))
        if spread < 0 or not self.smallest_counted:
            return replace(learned, smallest_counted=counted, smallest_reported=reported)
        return learned
