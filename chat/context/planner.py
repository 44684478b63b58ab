"""Decides what leaves a request: oldest first, least loss first, and no more than is needed.

Invariants: the preamble and the current question are never touched; the tail is touched only if
the request would not fit otherwise, and the last turn last of all; every cutoff only moves forward.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from chat.context import sections, sizes, turns
from chat.context.budget import Budget
from chat.context.summaries import SMALLEST_SUMMARY
from chat.context.turns import Turn
from chat.context.values import Cutoffs, Entry, Transcript


class Step(StrEnum):
    SHRINK = "shrink"
    DROP = "drop"
    SUMMARISE = "summarise"


@dataclass(frozen=True, slots=True)
class Plan:
    cutoffs: Cutoffs
    last_covered: int  # the depth of the newest message that it touches
    before: int
    freed: dict[Step, int]  # for a summary, as if it took all of `summary_room`
    summary_room: int | None  # None: the summary stays as it is

    @property
    def after(self) -> int:
        return self.before - sum(self.freed.values())


def plan(transcript: Transcript, budget: Budget, written: Collection[int] = ()) -> Plan | None:
    """Shorten to the target. `written` are the depths up to which a summary is ready."""
    draft = _Draft(transcript, budget, written)
    older = turns.before_tail(draft.turns, transcript.cutoffs, budget.tail)
    draft.shorten(older, goal=lambda budget: budget.target, enough=lambda budget: budget.target)
    # One large recent turn can keep a chat near its threshold whatever else goes. Nibbling at the
    # rest would cost a marker and the cache each turn, and that turn will be older soon.
    meagre = draft.before - draft.size < budget.tail and draft.size > budget.prepare_at
    return None if meagre and draft.before <= budget.room else draft.fitted()


def plan_up_to(transcript: Transcript, budget: Budget, depth: int) -> Plan | None:
    """Summarise the turns that end by `depth`, however full the chat is."""
    draft = _Draft(transcript, budget, ())
    draft.summarise([turn for turn in draft.turns if turns.end(turn) <= depth], goal=0)
    return draft.fitted()


def plan_images(transcript: Transcript, budget: Budget, limit: int) -> Plan | None:
    """Shrink the oldest files until half of `limit` images are left, sparing the question's."""
    draft = _Draft(transcript, budget, ())
    images = [file for file in transcript.files if file.image and file.is_sent(transcript.cutoffs)]
    question = transcript.entries[turns.question_index(transcript)]
    older = [file for file in images if file not in question.files]
    surplus = older[: max(len(images) - (limit + 1) // 2, 0)]
    if not surplus or len(images) - len(surplus) > limit:
        return None
    end = surplus[-1].position
    for entry in transcript.entries:
        files = tuple(file for file in entry.files if file.position <= end)
        draft.shrink([replace(entry, files=files, rounds=())], goal=0)
    return draft.fitted()


def manual_cut(transcript: Transcript, budget: Budget) -> int:
    """Where /compact cuts: at the tail, or at the last turn if too little is older than that."""
    whole = turns.whole(transcript)
    older = turns.before_tail(whole, transcript.cutoffs, budget.tail)
    if transcript.unread + sum(turns.size(turn, transcript.cutoffs) for turn in older) < min(
        budget.summary, 10 * SMALLEST_SUMMARY
    ):
        older = whole[:-1]
    return turns.end(older[-1]) if older else 0


def cut_after(transcript: Transcript, depth: int) -> int:
    """The end of the turn that holds `depth`, short of the last turn."""
    older = turns.whole(transcript)[:-1]
    return max((turns.end(turn) for turn in older if turn[0].depth <= depth), default=0)


def cut_ahead(transcript: Transcript, budget: Budget, written: int) -> int | None:
    """How far to summarise now, so that the summary is ready when the chat reaches its threshold.

    None if it is too early, steps 1 and 2 will be enough, or what is `written` reaches far enough.
    """
    draft = _Draft(transcript, budget, ())
    if draft.size < budget.prepare_at:
        return None
    growth = max(0, budget.shorten_at - draft.size)
    older = turns.before_tail(draft.turns, transcript.cutoffs, budget.tail - growth)
    draft.shrink(_entries(older), goal=0)
    draft.drop(_entries(older), goal=0)
    if draft.size + growth <= budget.target:
        return None
    goal = budget.recalling().target - growth
    cuts = list(draft.cuts(older))
    if not cuts or _first_within(cuts, goal + _slack(budget)).depth <= written:
        return None
    return _first_within(cuts, goal).depth


def _slack(budget: Budget) -> int:
    """By how much the target may be missed, to use a summary that is ready."""
    return budget.target // 5


@dataclass(frozen=True, slots=True)
class _Cut:
    depth: int
    size: int
    summary_room: int


def _first_within(cuts: Sequence[_Cut], goal: int) -> _Cut:
    return next((cut for cut in cuts if cut.size <= goal), cuts[-1])


def _entries(some: Sequence[Turn]) -> list[Entry]:
    return [entry for turn in some for entry in turn]


Limit = Callable[[Budget], int]


class _Draft:
    """A plan in the making."""

    def __init__(self, transcript: Transcript, budget: Budget, written: Collection[int]) -> None:
        self.transcript, self.budget, self.written = transcript, budget, written
        self.turns = turns.whole(transcript)
        self.cutoffs = transcript.cutoffs
        self.size = self.before = sections.size(transcript)
        self.summary = transcript.summary.tokens if transcript.summary else 0
        self.unread = transcript.unread
        self.last_covered = self.cutoffs.summary - 1
        self.freed: dict[Step, int] = {}

    def shorten(self, some: Sequence[Turn], goal: Limit, enough: Limit) -> None:
        """Run the steps in order, each aiming for `goal`, while the size is past `enough`."""
        if self.size > enough(self.budget):
            self.shrink(_entries(some), goal(self.budget))
        if self.size > enough(self.budget):
            self.drop(_entries(some), goal(self.budget))
        if self.size > enough(self.budget):
            self.summarise(some, goal(self.budget.recalling()))

    def fitted(self) -> Plan | None:
        """Give up the tail, then the last turn, then the running tool loop, as far as needed."""
        for some in (self.turns[:-1], self.turns):
            self.shorten(some, goal=lambda budget: budget.total, enough=lambda budget: budget.room)
        reply = self.transcript.entries[turns.question_index(self.transcript) + 1 :]
        if reply and self.size > self.budget.room:
            # The model is waiting for its newest results, so those go last and their calls stay.
            earlier = [replace(reply[0], rounds=reply[0].rounds[:-1])]
            self.shrink(earlier, self.budget.target)
            if self.size > self.budget.room:
                self.drop(earlier, self.budget.target)
            self.shrink(reply, self.budget.room)
        if self.size >= self.before:
            return None
        summary_room = self.summary if Step.SUMMARISE in self.freed else None
        return Plan(self.cutoffs, self._end_of_turn(), self.before, self.freed, summary_room)

    def shrink(self, entries: Sequence[Entry], goal: int) -> None:
        for entry in self._kept(entries):
            for file in entry.files:
                if self.size > goal and file.is_sent(self.cutoffs):
                    cutoffs = replace(self.cutoffs, files=file.position + 1)
                    freed = sizes.file_size(file, self.cutoffs) - sizes.file_size(file, cutoffs)
                    self._advance(Step.SHRINK, cutoffs, freed, entry.depth)
            for use in entry.uses:
                if self.size > goal and use.position >= max(
                    self.cutoffs.results, self.cutoffs.activity
                ):
                    cutoffs = replace(self.cutoffs, results=use.position + 1)
                    if freed := use.result_tokens - sizes.result_size(use, cutoffs):
                        self._advance(Step.SHRINK, cutoffs, freed, entry.depth)

    def drop(self, entries: Sequence[Entry], goal: int) -> None:
        for entry in self._kept(entries):
            for round_ in entry.rounds:
                if self.size > goal and round_.position >= self.cutoffs.activity:
                    cutoffs = replace(self.cutoffs, activity=round_.uses[-1].position + 1)
                    # The first round to go leaves a note, which then stands for the later ones too.
                    part = replace(entry, rounds=(entry.rounds[0], round_))
                    if round_ is entry.rounds[0]:
                        part = replace(entry, rounds=(round_,))
                    freed = sizes.entry_size(part, self.cutoffs) - sizes.entry_size(part, cutoffs)
                    self._advance(Step.DROP, cutoffs, freed, entry.depth)

    def summarise(self, some: Sequence[Turn], goal: int) -> None:
        if not (cuts := list(self.cuts(some))):
            return
        needed = _first_within(cuts, goal)
        near = _first_within(cuts, min(goal + _slack(self.budget), self.budget.recalling().total))
        ready = [cut for cut in cuts if cut.depth >= near.depth and cut.depth in self.written]
        cut = _first_within(ready, goal) if ready else needed
        cutoffs = replace(self.cutoffs, summary=cut.depth)
        self._advance(Step.SUMMARISE, cutoffs, self.size - cut.size, cut.depth - 1)
        self.summary, self.unread, self.budget = cut.summary_room, 0, self.budget.recalling()

    def cuts(self, some: Sequence[Turn]) -> Iterator[_Cut]:
        """Each place where a summary could end and make the request smaller, oldest first."""
        replaced = self.summary + self.unread
        if self.summary > self.budget.summary and not self.unread:  # made for a larger window
            yield self._cut(self.cutoffs.summary, replaced)
        for turn in some:
            if turn[0].depth >= self.cutoffs.summary:
                replaced += turns.size(turn, self.cutoffs)
                if replaced > SMALLEST_SUMMARY:
                    yield self._cut(turns.end(turn), replaced)

    def _cut(self, depth: int, replaced: int) -> _Cut:
        room = max(min(self.budget.summary, replaced - 1), SMALLEST_SUMMARY)
        return _Cut(depth, self.size - replaced + room, room)

    def _kept(self, entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.depth >= self.cutoffs.summary]

    def _advance(self, step: Step, cutoffs: Cutoffs, freed: int, depth: int) -> None:
        self.cutoffs, self.last_covered = cutoffs, max(self.last_covered, depth)
        self.size -= freed
        self.freed[step] = self.freed.get(step, 0) + freed

    def _end_of_turn(self) -> int:
        """The depth of the reply that anchors the compaction: regenerating it invalidates it."""
        ends = (turn[-1].depth for turn in self.turns if turn[0].depth <= self.last_covered)
        return max([self.last_covered, *ends])
