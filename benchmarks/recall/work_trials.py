"""Asks the work set's questions through the product's import, compaction and preview."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from django.test import override_settings

from benchmarks.recall import trials, work_set
from benchmarks.recall.datasets import Chat
from benchmarks.recall.work_set import Question, WorkChat, words
from chat import recall
from chat.actions.compactions import compact_and_wait
from chat.actions.previews import preview
from chat.models import Conversation
from chat.state import transcripts
from knowledge import tokens

ROWS = {
    "document": "The current version whole, and no older one",
    "version": "An older version, when asked for",
    "correction": "The correction is sent",
    "not misled": "The model is not misled",
    "date": "A relative date",
    "unrelated": "Small talk recalls nothing",
}


def report(
    chats: Sequence[WorkChat], windows: Sequence[int], kinds: Collection[str], misses: bool
) -> None:
    hits: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for each in chats:
        questions = [question for question in each.questions if question.kind in kinds]
        for window in windows:
            with override_settings(WINDOW=window):
                for question, row, faults in _ask(_stored(each.chat), questions):
                    hits[row][window].append(not faults)
                    if faults and misses:
                        print(
                            f"{each.chat.name}, {window}, {row}: {question.ask}",
                            *faults,
                            sep="\n    ",
                        )
    print(f"\n| Work set | Questions | {' | '.join(f'Window {each:,}' for each in windows)} |")
    print("|---" * (2 + len(windows)) + "|")
    for row, label in ROWS.items():
        if columns := list(hits[row].values()):
            shares = " | ".join(f"{sum(column) / len(column):.0%}" for column in columns)
            print(f"| {label} | {len(columns[0])} | {shares} |")


def _stored(chat: Chat) -> Conversation:
    """The chat, imported and indexed. One kept by an earlier run that day is used again."""
    kept = Conversation.objects.filter(title=chat.name).first()
    if kept and kept.branch().last().created_at.date() == chat.messages[-1].at.date():
        recall.index(kept)
        return kept
    if kept:
        raise SystemExit("The kept chats are dated from another day. Keep them in a new folder.")
    return trials.imported(chat)


def _ask(
    conversation: Conversation, questions: Sequence[Question]
) -> Iterator[tuple[Question, str, list[str]]]:
    for earlier in (conversation.compactions, conversation.summaries, conversation.pieces):
        earlier.all().delete()
    summary = compact_and_wait(conversation, sure=True).summary
    budget = transcripts.context_state(conversation).budget
    texts = list(conversation.branch().values_list("text", flat=True))
    kept = words(" ".join(texts[summary.end :]))
    openings = {each for each in map(work_set.opening, texts[: summary.end]) if each not in kept}
    bodies = preview(conversation, [question.ask for question in questions])
    for question, body in zip(questions, bodies, strict=True):
        contents = [message["content"] for message in body["messages"]]
        size = sum(map(tokens.count, [*contents, json.dumps(body.get("tools", ""))]))
        over = ["is over the window"] if size + budget.reply > budget.window else []
        sent = words(" ".join(contents))
        outside = sent.replace(words(summary.text), " ")
        quoted = (opening for opening in openings if opening in outside)
        for row, faults in work_set.faults(question, sent, quoted).items():
            yield question, row, faults + over
