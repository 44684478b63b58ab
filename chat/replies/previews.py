"""The request that a question would make, for the `context` command."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from chat import connections, llm, recall
from chat.compaction import shortening
from chat.context import values
from chat.context.values import Entry, FileUse, position
from chat.models import Conversation
from chat.replies.requests import build
from chat.runtime import loop
from chat.state import admission, transcripts
from chat.state.entries import with_contents
from chat.state.transcripts import ContextState
from knowledge import tokens


def preview(conversation: Conversation, questions: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The body that each question, asked alone, would send. Nothing is stored."""
    loop.run(connections.prepare(connections.resolve(conversation)))
    recall.index(conversation)  # A reply would not wait for this, but a preview shows it all.
    base = transcripts.context_state(conversation, words=True)
    room = admission.question_room(conversation)
    for text in questions:
        count = tokens.count(text)
        admission.check(room, count, base.sendable_staged_files)
        state = _asking(base, text, count)
        if state.due and (plan := shortening.plan_for(conversation, state)):
            summary = shortening.summary_for(conversation, state, plan)
            shortened = shortening.applied(state.transcript, plan.cutoffs, summary)
            budget = state.budget.recalling() if summary else state.budget
            state = replace(state, transcript=shortened, budget=budget)
        yield llm.body(state.profile.endpoint, build(conversation, state).request)


def _asking(base: ContextState, text: str, count: int) -> ContextState:
    """`base`, as it would be with one more question and the staged files."""
    entries = base.transcript.entries
    depth = entries[-1].depth + 1 if entries else base.transcript.cutoffs.summary
    sendable_staged_files = base.sendable_staged_files
    files = [
        values.AttachedFile(
            file.pk,
            position(depth, index),
            file.name,
            "",
            file.tokens,
            FileUse.SEARCHED if file.searched else FileUse.WHOLE,
        )
        for index, file in enumerate(base.staged)
        if file.searched or file in sendable_staged_files
    ]
    whole = {file.id: file for file in with_contents([f for f in files if f.use is FileUse.WHOLE])}
    if whole:
        entries = tuple(replace(entry, files=_moved(entry.files, whole)) for entry in entries)
    question = Entry(0, depth, "user", text, count, tuple(whole.get(f.id, f) for f in files))
    return replace(
        base, transcript=replace(base.transcript, entries=(*entries, question), open=True)
    )


def _moved(
    files: tuple[values.AttachedFile, ...], again: dict[int, values.AttachedFile]
) -> tuple[values.AttachedFile, ...]:
    return tuple(replace(file, use=FileUse.MOVED) if file.id in again else file for file in files)
