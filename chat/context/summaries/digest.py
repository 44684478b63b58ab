"""What stands in for a written summary: the user's own most telling sentences, quoted."""

import re
from collections import Counter
from collections.abc import Iterable

from chat.context.summaries import layout, sentences
from chat.context.summaries.statements import Statement, Topic

_RULE = re.compile(
    r"\b(always|never|must|remember|from now on|don[’']t|do not|prefer|decided|my name"
    r"|toujours|jamais|désormais|siempre|nunca|recuerda|immer|niemals)\b|总是|不要|必须|记住",
    re.IGNORECASE,
)
PER_MESSAGE = 12


def quotes(depth: int, text: str) -> list[Statement]:
    return [
        Statement(Topic.QUOTED, f"“{sentence}”", depth, depth)
        for sentence in sentences.split(text)[:PER_MESSAGE]
        if not sentence.startswith("|")  # A table's row says nothing without its heading.
    ]


def choose(candidates: Iterable[Statement], tokens: int) -> list[Statement]:
    """The best of `candidates` that `tokens` can hold, spread over their messages, in order."""
    unique = list({statement.text: statement for statement in candidates}.values())
    newest = max((statement.last for statement in unique), default=0) + 1
    worth = {s: _worth(s) * (1 + s.last / newest / 2) for s in unique}
    taken: Counter[int] = Counter()
    for statement in sorted(unique, key=worth.__getitem__, reverse=True):
        worth[statement] /= 1 + taken[statement.last] / 2
        taken[statement.last] += 1
    # A sentence is seldom under eight tokens, and counting the hopeless ones would be waste.
    ranked = sorted(unique, key=worth.__getitem__, reverse=True)[: tokens // 8 + 10]
    chosen = set(layout.fill(ranked, tokens))
    return [statement for statement in unique if statement in chosen]


def _worth(statement: Statement) -> float:
    text = statement.text
    points = 1 + min(len(sentences.details(text)), 3) + 3 * bool(_RULE.search(text))
    points += 3 * (statement.first == 0)  # A chat's opening usually says what it is for.
    # A question that was answered long ago invites the model to answer it again.
    weight = 0.5 if text[-2] in "?？" else 1.0
    return weight * points * min(len(text.encode()) / 30, 1) / (1 + len(text) / 200)
