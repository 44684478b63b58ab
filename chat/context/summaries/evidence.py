"""The sentences that notes were written from, arranged so that a claim's source can be found."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from heapq import nsmallest

from chat.context.summaries import numbers, sentences
from chat.context.summaries.gists import Gist
from chat.context.summaries.statements import Speaker, Utterance

# Sentences, for one claim.
MOST_WEIGHED = 16
MOST_SOURCES = 4


@dataclass(frozen=True, eq=False)
class Said:
    """A sentence of `source`, which is the `turn`th utterance."""

    gist: Gist
    source: Utterance
    turn: int

    @property
    def by_user(self) -> bool:
        return self.source.speaker is Speaker.USER

    @cached_property
    def calendar(self) -> tuple[set[Decimal], set[str]]:
        return numbers.calendar(self.source.date, self.gist.plain, self.gist.words)


class Evidence:
    def __init__(self, sources: Sequence[Utterance]) -> None:
        self.sources = sources
        self.said: list[Said] = []
        self.by_term: dict[str, list[Said]] = defaultdict(list)
        self.by_number: dict[Decimal, list[Said]] = defaultdict(list)
        self.terms: list[set[str]] = [set() for _ in sources]
        spelled = []
        for turn, source in enumerate(sources):
            for sentence in [
                *sentences.split(source.text),
                *filter(None, [source.origin, source.aside]),
            ]:
                self._add(Said(Gist(sentence), source, turn))
                spelled += self.said[-1].gist.words
        self._spelled = f" {' '.join(spelled)} "
        self.words = set(spelled)

    def spells(self, text: str) -> bool:
        """Whether the sources have these whole words in this order."""
        words = Gist(text).words
        return self.words.issuperset(words) and f" {' '.join(words)} " in self._spelled

    def around(self, said: Said) -> set[str]:
        """The terms of its message and of the two before, which is what it may be answering."""
        return set().union(*self.terms[max(said.turn - 2, 0) : said.turn + 1])

    def sharing(self, claim: Gist) -> Counter[Said]:
        """How many of the claim's terms and numbers each sentence has."""
        shared: Counter[Said] = Counter()
        for term in claim.terms:
            shared.update(self.by_term.get(term, ()))
        for number in claim.numbers:
            shared.update(self.by_number.get(number, ()))
        return shared

    def best(self, shared: Counter[Said], cited: Collection[int]) -> list[Said]:
        """Those that share the most. Of equals, the cited come first, and then the user's."""
        least = max(shared.values(), default=0) / 3
        return nsmallest(
            MOST_WEIGHED,
            (said for said, count in shared.most_common(4 * MOST_WEIGHED) if count >= least),
            key=lambda said: (
                -shared[said],
                said.gist.asks,
                said.source.last not in cited,
                not said.by_user,
                said.turn,
            ),
        )

    def support(self, claim: Gist, best: Sequence[Said], given: Sequence[Said]) -> list[Said]:
        """The few sentences that the claim rests on, beginning with those `given`."""
        chosen = list(dict.fromkeys(given or best[:1]))
        left = claim.terms.difference(*(self.terms[said.turn] for said in chosen))
        for said in best:
            if len(chosen) < MOST_SOURCES and len(left & said.gist.terms) >= 2:
                chosen.append(said)
                left -= self.terms[said.turn]
        for detail in (*claim.names, *claim.codes):  # Erasure must find the line by its source.
            for term in Gist(detail).terms & left & self.by_term.keys():
                chosen.append(self.by_term[term][0])
                left -= self.terms[chosen[-1].turn]
        return chosen

    @cached_property
    def users_sentences(self) -> list[Said]:
        """The user's own, each as it may be quoted."""
        return list(self._users_sentences())

    def _users_sentences(self) -> Iterator[Said]:
        known = {said.gist.text: said.gist for said in self.said}
        for turn, source in enumerate(self.sources):
            if source.speaker is Speaker.USER:
                for sentence in sentences.standalone(source.text):
                    yield Said(known.get(sentence) or Gist(sentence), source, turn)

    def _add(self, said: Said) -> None:
        self.said.append(said)
        self.terms[said.turn] |= said.gist.terms
        for term in said.gist.terms:
            self.by_term[term].append(said)
        for number in numbers.implied(said.gist.plain, said.gist.words):
            self.by_number[number].append(said)
