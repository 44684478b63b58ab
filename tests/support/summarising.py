"""Summaries of chats that are given as plain lists, the user first."""

from chat.context.summaries import choosing, digest, layout, notes
from chat.context.summaries.gists import Gists
from chat.context.summaries.prompts import Task
from chat.context.summaries.statements import Speaker, Utterance
from chat.llm.values import Completion

DAY = "2025-03-04"


def said(*texts, start=0):
    """Each counts as long, so that notes on it are never too large."""
    speakers = Speaker.USER, Speaker.ASSISTANT
    return [Utterance(speakers[n % 2], text, 400, n, n, DAY) for n, text in enumerate(texts, start)]


def read(answer, sources, standing=(), cut_off=False):
    return notes.read(Completion(answer, cut_off, None), Task(sources, 200, standing))


def summary(sources, answer="", tokens=300):
    """The text that the model gets. Without an `answer` it is the digest."""
    written = read(answer, sources) if answer else notes.Notes()
    lines = [*written.statements, *digest.quotes(sources, Gists())]
    lines = [line for line in lines if line.key not in written.retired]
    return layout.render(choosing.choose(lines, tokens, Gists()).lines).text
