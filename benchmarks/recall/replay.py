"""Replays real chats turn by turn, and counts the tokens that a server would have to read anew."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from os.path import commonprefix
from statistics import mean, median, quantiles

from django.test import override_settings

from benchmarks.recall import trials
from benchmarks.recall.datasets import Chat, Said
from chat import recall
from chat.actions.compactions import compact_and_wait
from knowledge import tokens
from tests.support.talking import ask

TURNS = 60  # the last ones of each chat
REMEMBERED = 4  # No request shares more with one before these.


def report(model, name: str, chats: Sequence[Chat], window: int) -> None:
    model.counter = tokens.count
    with override_settings(WINDOW=window):
        fresh = [count for chat in chats for count in _replay(model, chat)]
    figures = median(fresh), mean(fresh), quantiles(fresh, n=10)[-1]
    print(
        f"| {name}, window {window:,} | {len(fresh)} |",
        *(f"{n:,.0f} |" for n in figures),
        flush=True,
    )


def _replay(model, chat: Chat) -> Iterator[int]:
    """The fresh tokens of each turn but the first, which finds the cache empty."""
    sides = [_merged(list(said)) for _, said in groupby(chat.messages, lambda each: each.role)]
    last = max(n for n, said in enumerate(sides) if said.role == "assistant")
    start = last + 1 - 2 * TURNS
    conversation = trials.imported(Chat(f"Replay of {chat.name}", tuple(sides[:start]), ()))
    compact_and_wait(conversation, sure=True)
    seen: deque[str] = deque(maxlen=REMEMBERED)
    for question, answer in zip(sides[start:last:2], sides[start + 1 :: 2], strict=False):
        model.answer = answer.text
        assert ask(conversation, question.text).status == "done"
        recall.index(conversation)
        text = "".join(
            f"{each['role']}: {each['content']}\n" for each in model.requests[-1].messages
        )
        if seen:
            shared = max(len(commonprefix([text, earlier])) for earlier in seen)  # noqa: RUF071
            yield max(tokens.count(text[shared:]) - tokens.count(question.text), 0)
        seen.append(f"{text}assistant: {answer.text}\n")


def _merged(said: list[Said]) -> Said:
    return replace(said[0], text="\n".join(each.text for each in said))
