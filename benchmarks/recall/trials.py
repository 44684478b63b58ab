"""Asks each question of an imported chat, through the product's own request builder."""

import io
import json
from collections.abc import Iterator

from benchmarks.recall.datasets import Chat
from benchmarks.recall.scoring import Outcome, judge
from chat import recall
from chat.actions.previews import preview
from chat.compaction.shortening import shorten
from chat.context import planner, turns
from chat.models import Compaction, Conversation, Summary
from chat.state import transcripts
from chat.transfer.importing import Import
from knowledge import tokens
from project.accounts.actions import owner

FILL = 0.85


def imported(chat: Chat) -> Conversation:
    messages = [
        {"role": said.role, "content": said.text, "created_at": said.at.isoformat()}
        for said in chat.messages
    ]
    plain = json.dumps({"title": chat.name, "messages": messages})
    [conversation] = Import(owner(), io.BytesIO(plain.encode())).chats()
    recall.index(conversation)
    return conversation


def stored(chat: Chat) -> Conversation:
    """The chat, imported and indexed, unless an earlier run has kept it."""
    return Conversation.objects.filter(title=chat.name).first() or imported(chat)


def newest_messages(chat: Chat, window: int) -> Iterator[Outcome]:
    """The baseline: the most that a chat with a summary and a tail can keep word for word."""
    kept: list[str] = []
    for said in reversed(chat.messages):
        if (window := window - tokens.count(said.text)) < 0:
            break
        kept.insert(0, said.text)
    return (judge(probe, kept) for probe in chat.probes)


def just_compacted(chat: Chat, conversation: Conversation) -> Iterator[Outcome]:
    state = _uncompacted(conversation)
    _compact(conversation, planner.manual_cut(state.transcript, state.budget))
    _pad_summary(conversation, state.budget.summary)
    return _ask(chat, conversation)


def nearly_full(chat: Chat, conversation: Conversation) -> Iterator[Outcome]:
    """As many whole turns as fit in 85% of the budget. The summary takes up the remainder."""
    state = _uncompacted(conversation)
    goal = int(FILL * state.budget.recalling().total)
    tail = (
        goal - state.budget.summary - (state.size - state.transcript.unread - _size_of_turns(state))
    )
    older = turns.before_tail(turns.whole(state.transcript), state.transcript.cutoffs, tail)
    _compact(conversation, turns.end(older[-1]))
    _pad_summary(conversation, 0)
    rest = transcripts.context_state(conversation).size
    _pad_summary(conversation, max(goal - rest, state.budget.summary))
    return _ask(chat, conversation)


def _size_of_turns(state: transcripts.ContextState) -> int:
    return turns.size(state.transcript.entries, state.transcript.cutoffs)


def _uncompacted(conversation: Conversation) -> transcripts.ContextState:
    conversation.compactions.all().delete()
    conversation.summaries.all().delete()
    return transcripts.context_state(conversation)


def _compact(conversation: Conversation, depth: int) -> None:
    shorten(conversation, Compaction.Trigger.USER, up_to=depth)


def _pad_summary(conversation: Conversation, size: int) -> None:
    """It takes its room and holds no evidence, which a digest of quotations might."""
    Summary.objects.filter(conversation=conversation).update(text=" note" * size, tokens=size)


def _ask(chat: Chat, conversation: Conversation) -> Iterator[Outcome]:
    budget = transcripts.context_state(conversation).budget
    bodies = preview(conversation, [probe.question for probe in chat.probes])
    for probe, body in zip(chat.probes, bodies, strict=True):
        texts = [message["content"] for message in body["messages"]]
        size = sum(map(tokens.count, [*texts, json.dumps(body.get("tools", ""))]))
        yield judge(probe, texts, fits=size + budget.reply <= budget.window)
