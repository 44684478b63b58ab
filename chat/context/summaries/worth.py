"""How much a line is worth for the room that it takes. Its age plays no part."""

from collections import Counter
from collections.abc import Collection
from zlib import crc32

from chat.context.summaries import cues
from chat.context.summaries.gists import Gist, Gists
from chat.context.summaries.statements import Speaker, Statement, Topic

# A sentence that comes this often with only a small number changed is a habit of speech.
REFRAIN = 4
# A name in more sentences than this is most likely a form of address.
COMMONPLACE = 6
# Past this many lines from one message, each further one is worth less.
FAIR_SHARE = 3
_WRITTEN = {Topic.GOAL: 6, Topic.FACTS: 3, Topic.QUESTIONS: 2, Topic.NEXT: 1.5}


class Worth:
    """Weighs the lines of one summary. `quotes` show which names and figures are commonplace."""

    def __init__(self, quotes: Collection[Statement], gists: Gists) -> None:
        self._gists = gists
        said = [gists[quote.text] for quote in quotes]
        self._mentions = Counter(detail for gist in said for detail in gist.details)
        self._frames = Counter(gist.terms for gist in said if _is_slight(gist))
        self._ranks = {quote: self._rank(quote) for quote in quotes}
        # One pasted report must not crowd out the rest of the chat.
        better: Counter[int] = Counter()
        for quote in sorted(quotes, key=self._ranks.__getitem__):
            value, order = self._ranks[quote]
            self._ranks[quote] = value / max(better[quote.last] / FAIR_SHARE, 1), order
            better[quote.last] += not quote.carried

    def rank(self, line: Statement) -> tuple[float, int]:
        """A key that sorts the best first, and equals in an order unrelated to their age."""
        return self._ranks.get(line) or self._rank(line)

    def _rank(self, line: Statement) -> tuple[float, int]:
        encoded = line.text.encode()
        return -self._points(line) / (len(encoded) + 60), crc32(encoded)

    def is_floor(self, line: Statement) -> bool:
        """Whether it has a rule, a correction, a figure or a name of the user's."""
        gist = self._gists[line.text]
        if line.speaker is not Speaker.USER or self._is_refrain(gist):
            return False
        if gist.is_rule or gist.figures or gist.has(cues.WISH) or gist.has(cues.REVOKING):
            return True
        named = any(self._mentions[name] <= COMMONPLACE for name in gist.names)
        return not gist.asks and (named or gist.has(cues.PERSONAL))

    def _points(self, line: Statement) -> float:
        gist = self._gists[line.text]
        weights = sorted((self._weight(detail, gist) for detail in gist.details), reverse=True)
        details = sum(weight / (1 + n / 2) for n, weight in enumerate(weights[:5]))
        details = details or 1.5 * bool(gist.numbers)
        if not line.quoted:
            return (_WRITTEN[line.section] + details) * (
                0.6 if line.speaker is Speaker.ASSISTANT else 1
            )
        points = 1 + details
        if line.speaker is Speaker.USER:
            points += 4 * gist.is_rule + max(3 * gist.has(cues.WISH), 2 * gist.has(cues.PERSONAL))
            points += 2 * gist.has(cues.REVOKING)
            # A chat's opening usually says what it is for.
            points += 2 * (line.first == 0 and not line.carried)
        if gist.asks:  # A question that was answered long ago invites another answer.
            points /= 2
        if self._is_refrain(gist):
            points /= 3
        return points * min((len(gist.terms) + len(gist.numbers) + 1) / 4, 1)

    def _weight(self, detail: str, gist: Gist) -> float:
        weight = 2 if detail in gist.names or len(detail) == 1 else 3
        return weight / float(max(self._mentions[detail] - 1, 1) ** 0.75)

    def _is_refrain(self, gist: Gist) -> bool:
        return _is_slight(gist) and self._frames[gist.terms] >= REFRAIN


def _is_slight(gist: Gist) -> bool:
    """Whether its only detail is a number below 100."""
    return len(gist.details) == 1 and len(gist.details[0]) <= 2 and gist.details[0].isdigit()
