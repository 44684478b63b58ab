"""How full a chat is, from the same sizes that the planner and the request use."""

from dataclasses import dataclass

from chat.context import turns
from chat.context.budget import Budget
from chat.context.sections import SECTIONS, Files
from chat.context.values import Transcript


@dataclass(frozen=True, slots=True)
class Share:
    title: str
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
    """The meter of `transcript`, with `staged` tokens of files that go with the next message."""
    sizes = {
        section: section.size(transcript) + (staged if isinstance(section, Files) else 0)
        for section in SECTIONS
    }
    used = sum(tokens for section, tokens in sizes.items() if section.counts)
    whole = turns.whole(transcript)
    next_turn = turns.size(whole[-1], transcript.cutoffs) if len(whole) > 1 else 0
    return Meter(
        percent=percent(used, budget),
        used=budget.shown(used),
        total=budget.shown(budget.total),
        shares=tuple(
            Share(section.title, budget.shown(tokens), percent(tokens, budget))
            for section, tokens in sizes.items()
            if section.counts or tokens
        ),
        nudge=bool(whole) and (used >= budget.nudge_at or budget.must_shorten(used + next_turn)),
    )
