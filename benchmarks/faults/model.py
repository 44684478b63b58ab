"""A scripted model whose every answer can be told from its question."""

import itertools
import re
import threading

from benchmarks.texts import prose
from tests.scripted import Reply, ScriptedModel

PACE = 0.03
# Chats say this and summaries repeat it, since a note that its chat does not bear out is dropped.
FACT = "A note begins and ends here with the ferry that carries bicycles, apples and timber."


def halves(question):
    return prose(20, question), f" {prose(60, question[::-1])}"


def answer_to(question):
    return "".join(halves(question))


class Model(ScriptedModel):
    """A question that starts with "Slowly" pauses half-way until `gate` opens, as summaries do.

    `plots` maps a word to how the first request that holds it ends.
    """

    def __init__(self):
        super().__init__(window=8_192)
        self.gate = threading.Event()
        self.plots, self.summary_plots = {}, {}
        self.half_summaries = 0
        self.answer, self.summarise = self._answer, self._summarise
        self._serials = itertools.count()

    def _answer(self, request):
        begun, ended = (
            re.findall(rf"Note (\w+) {word}", request.text) for word in ("begins", "ends")
        )
        self.half_summaries += begun != ended
        question = re.findall(r"[A-Z]\w+ q\w{12}\.", request.question)[-1]
        first, rest = halves(question)
        match _plot(self.plots, question):
            case "silent":
                return Reply(then="hang")
            case "hang" | "drop" as then:
                return Reply(first, then=then)
        if question.startswith("Slowly"):
            return Reply(first, until=self.gate, rest=rest, pace=PACE)
        return Reply(first + rest, pace=PACE / 10)

    def _summarise(self, request):
        # In letters, since a number that the chat does not have would not pass the checks.
        serial = "".join("bcdfghjklm"[int(digit)] for digit in str(next(self._serials)))
        first, rest = f"- Note {serial} begins", f" here. {FACT} Note {serial} ends."
        if then := _plot(self.summary_plots, request.question):
            return Reply(first, then=then)
        secrets = " ".join(re.findall(r"secret\w+", request.question)[:1])
        return Reply(f"{first} {secrets}", until=self.gate, rest=rest, pace=PACE)


def _plot(plots, text):
    return next((plots.pop(word) for word in list(plots) if word in text), None)
