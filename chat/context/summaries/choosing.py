"""Chooses the lines that a summary has room for.

The digest is chosen first, from the quotations alone. Its rules, figures and names are the floor: a
written statement can take the place of one only by saying the same. So what the model writes
cannot cost the user a rule or a figure.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from chat.context.summaries import cues, digest, layout, revisions
from chat.context.summaries.gists import Gist, Gists
from chat.context.summaries.layout import Page
from chat.context.summaries.statements import Speaker, Statement, Topic
from chat.context.summaries.worth import Worth

# The floor may take all of a summary this small, and this part of what a larger one has beyond it.
SMALL_SUMMARY = 300
FLOOR_SHARE = 2 / 3
# Rules go first up to this part of the room. Any others compete with the facts.
RULES_SHARE = 3 / 4


@dataclass(frozen=True, slots=True)
class Choice:
    lines: list[Statement]
    crowded_out: int  # written statements and rules


def choose(candidates: Iterable[Statement], tokens: int, gists: Gists) -> Choice:
    """The best of `candidates` that, rendered, stay within `tokens`, in their given order."""
    chooser = _Chooser(candidates, gists)
    page = chooser.digest(tokens)
    if chooser.written:
        page = chooser.on_floor(page)
    chosen = set(page.fitted())
    wanted = [*chooser.written, *(line for line in chooser.quotes if gists[line.text].is_rule)]
    lines = [line for line in chooser.lines if line in chosen]
    return Choice(lines, sum(line not in chosen for line in wanted))


def hold(
    candidates: Iterable[Statement], tokens: int, gists: Gists, earlier: Collection[Statement] = ()
) -> list[Statement]:
    """What a piece keeps for summaries of `tokens`: its own digest, and as much again of notes.

    A sentence that revises one of the `earlier` lines is kept, however slight it seems by itself.
    """
    lines = _distinct(candidates)
    revised = revisions.find([*earlier, *lines], gists)
    revising = {line for later in revised.values() for line in later}
    useful = (
        line
        for line in lines
        if line.section is not Topic.QUOTED
        or line.speaker is not Speaker.USER
        or line.first == 0
        or line in revising
        or digest.is_telling(gists[line.text])
    )
    chooser = _Chooser(useful, gists, amend=False)
    quotes = chooser.digest(tokens + tokens // 4)
    notes = Page(tokens, chooser.sizes)
    for line in [*chooser.nominated, *sorted(chooser.written, key=chooser.worth.rank)]:
        notes.add([line])
    corrections = Page(tokens // 2, chooser.sizes)
    for old in sorted(set(earlier) & revised.keys(), key=chooser.worth.rank):
        corrections.add(revised[old][-2:])
    held = {*quotes.lines, *notes.lines, *corrections.lines}
    return [line for line in lines if line in held]


class _Chooser:
    def __init__(self, candidates: Iterable[Statement], gists: Gists, amend: bool = True) -> None:
        self.gists, self.sizes = gists, layout.Sizes()
        lines = _distinct(candidates)
        settled = revisions.answered(lines, gists)
        self.lines = [line for line in lines if line not in settled]
        self.later = revisions.find(self.lines, gists)
        if amend:
            self._move_amendments()
        self.quotes = [line for line in self.lines if line.quoted]
        self.written = [line for line in self.lines if not line.quoted]
        self.worth = Worth(self.quotes, gists)
        self.quotes.sort(key=self.worth.rank)
        # Sentences that only the model took for rules.
        rules = (line for line in self.quotes if line.section is Topic.INSTRUCTIONS)
        amending = {line for later in self.later.values() for line in later}
        self.nominated = [r for r in rules if not gists[r.text].is_rule and r not in amending]

    def digest(self, tokens: int) -> Page:
        page = Page(tokens, self.sizes)
        for line in self.quotes:
            if self.gists[line.text].is_rule:
                page.add(self._with_revisions(line), within=int(tokens * RULES_SHARE))
        for line in self.quotes:
            page.add(self._with_revisions(line))
        return page

    def on_floor(self, digest_page: Page) -> Page:
        """The digest's rules, figures and names, with the best of everything else on top."""
        tokens = digest_page.tokens
        page = Page(tokens, self.sizes)
        floor = min(tokens, int(SMALL_SUMMARY + (tokens - SMALL_SUMMARY) * FLOOR_SHARE))
        for line in digest_page.lines:
            if self.worth.is_floor(line):
                within = tokens if self.gists[line.text].is_rule else floor
                page.add(self._with_revisions(line), within=within)
        telling = [line for line in self.quotes if self._is_telling(line)]
        restated = self._restated(telling)
        said: set[Statement] = set()  # the quotations that a chosen statement stands for

        def add(line: Statement) -> None:
            covered = restated.get(line, [])
            lines = [each for one in (line, *covered) for each in self._with_revisions(one)]
            lines = [
                each for each in dict.fromkeys(lines) if each not in said and each not in covered
            ]
            replaced = [each for each in covered if each in page.lines]
            if line not in said and page.add(lines, replacing=replaced):
                said.update(covered)

        ranked = sorted([*self.written, *telling], key=self.worth.rank)
        replacing = [
            line for line in ranked if any(q in page.lines for q in restated.get(line, []))
        ]
        fresh = [line for line in ranked if line.quoted or not self._repeats(line, page)]
        for line in dict.fromkeys([*replacing, *self.nominated, *fresh, *ranked]):
            add(line)
        return page

    def _is_telling(self, line: Statement) -> bool:
        plain_talk = line.section is Topic.QUOTED and line.speaker is Speaker.USER
        return not plain_talk or digest.is_telling(self.gists[line.text])

    def _restated(self, quotes: Sequence[Statement]) -> dict[Statement, list[Statement]]:
        """For each written statement, the quotations that it says in full. A rule is never one."""
        at = defaultdict(list)
        for quote in quotes:
            if quote.section is Topic.QUOTED:
                at[quote.last].append(quote)
        return {
            line: [
                quote
                for depth in {line.first, line.last}
                for quote in at[depth]
                if _restates(self.gists[line.text], self.gists[quote.text])
            ]
            for line in self.written
            if line.speaker and line.section in (Topic.FACTS, Topic.GOAL)
        }

    def _repeats(self, line: Statement, page: Page) -> bool:
        """Whether a quotation that is already on the page says nearly all that it says."""
        gist = self.gists[line.text]
        beside = (self.gists[each.text] for each in page.lines if each.last == line.last)
        return any(gist.numbers <= q.numbers and gist.share_in(q.terms) > 0.7 for q in beside)

    def _with_revisions(self, line: Statement) -> list[Statement]:
        lines = [line]
        for each in lines:
            lines += [later for later in self.later.get(each, [])[-2:] if later not in lines]
        return lines

    def _move_amendments(self) -> None:
        """The user's later words about a rule go among the rules, where they are read with it."""
        rules = [line for line in self.later if line.section is Topic.INSTRUCTIONS]
        moved = {
            later: replace(later, section=Topic.INSTRUCTIONS, amends=True)
            for rule in rules
            for later in self.later[rule]
            if later.quoted and not self.gists[later.text].is_rule
        }
        self.lines = [moved.get(line, line) for line in self.lines]
        self.later = {
            moved.get(old, old): [moved.get(line, line) for line in later]
            for old, later in self.later.items()
        }


def _distinct(candidates: Iterable[Statement]) -> list[Statement]:
    """Of lines with the same words, the newest. As a rule it outranks itself as a quotation."""
    ordered = sorted(candidates, key=lambda line: line.last)
    lines: dict[str, Statement] = {}
    for line in ordered:
        twin = lines.pop(line.text, line)  # The later place keeps a message's sentences in order.
        stays = twin.last == line.last and line.section is not Topic.INSTRUCTIONS
        lines[line.text] = twin if stays else line
    return list(lines.values())


def _restates(statement: Gist, quote: Gist) -> bool:
    return (
        quote.figures <= statement.figures
        and quote.share_in(statement.terms) >= 0.75
        and all(name.casefold() in statement.text.casefold() for name in quote.names)
        and quote.has(cues.DENYING) == statement.has(cues.DENYING)
        and not quote.has(cues.WISH)
    )
