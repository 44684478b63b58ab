"""How full a chat is, from the same sizes that the planner and the request use."""

from dataclasses import asdict, dataclass, replace

from chat.context import turns
from chat.context.budget import Budget
from chat.context.sizes import measure
from chat.context.values import Transcript


@dataclass(frozen=True, slots=True)
class Share:
    name: str
    tokens: int
    percent: int


@dataclass(frozen=True, slots=True)
class Meter:
    """Counts are in the model's tokens. `used` may be past `total`; `percent` stops at 100."""

    percent: int
    used: int
    total: int
    shares: tuple[Share, ...]
    nudge: bool


def percent(tokens: int, budget: Budget) -> int:
    return min(100, 100 * tokens // budget.total)


def read(transcript: Transcript, budget: Budget, staged: int = 0) -> Meter:
    """`staged` is the size of the files that will go with the next message."""
    sizes = measure(transcript)
    sizes = replace(sizes, files=sizes.files + staged)
    whole = turns.whole(transcript)
    next_turn = turns.size(whole[-1], transcript.cutoffs) if len(whole) > 1 else 0
    return Meter(
        percent=percent(sizes.total, budget),
        used=budget.shown(sizes.total),
        total=budget.shown(budget.total),
        shares=tuple(
            Share(name, budget.shown(tokens), percent(tokens, budget))
            for name, tokens in asdict(sizes).items()
        ),
        nudge=bool(whole)
        and (sizes.total >= budget.nudge_at or sizes.total + next_turn >= budget.shorten_at),
    )
