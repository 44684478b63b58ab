"""Asks the summarising model, holding the job's lease and making way for replies meanwhile."""

import time
from collections.abc import Coroutine
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from chat import connections, llm
from chat.compaction import warming
from chat.connections import ModelProfile
from chat.context.budget import Budget
from chat.context.summaries import notes, prompts
from chat.context.values import Cutoffs
from chat.llm.values import Completion, Request
from chat.models import Conversation, Message, SummaryJob
from chat.runtime import loop
from chat.state import transcripts
from knowledge.tokens import count

T = TypeVar("T")

# Models overlook more of a longer text, and a shorter call is cheaper to lose.
LONGEST_READ = 32_000
SHORTEST_READ = 200
MODEST_REPLY = 1_024
SMALL_WINDOW = 8_192
# A summarising model may never have answered a chat, which is how counts get corrected.
FILL = 0.85
# How often to look for a reply that waits: with one slot, it waits from the start.
WATCH_SECONDS, WATCH_ONE_SLOT_SECONDS = 1.0, 0.1
RENEW_SECONDS = 1
# A reply that has been silent this long, on a local server, is probably behind the summary.
PATIENCE = timedelta(seconds=2)


class LeaseLost(Exception):
    """The job was cancelled, or something that it read has been erased."""


class _MadeWay(Exception):
    pass


@dataclass
class Spent:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0


class Summariser:
    profile: ModelProfile
    budget: Budget
    room: int  # for the sources of one request
    interval = WATCH_SECONDS

    def __init__(self, job: SummaryJob) -> None:
        self.job = job
        self.renewed = time.monotonic()
        self.spent = Spent()
        self.read_ahead_for = Cutoffs()
        self.chat_profile = connections.resolve(job.conversation)
        self._fit(self._ready())

    @property
    def small(self) -> bool:
        """Whether to give it a small task. A short window on a local server suggests so."""
        return not self.profile.hosted and self.profile.window <= SMALL_WINDOW

    def ask(self, task: prompts.Task) -> notes.Notes:
        """Have notes written, and check them."""
        request = prompts.request(task, self.budget.reply, focus=self.job.focus, small=self.small)
        started = time.monotonic()
        answer = self._complete(request)
        self.spent.seconds += time.monotonic() - started
        if answer.usage:
            self.spent.prompt_tokens += answer.usage.prompt
            self.spent.completion_tokens += answer.usage.completion
        return notes.read(answer, task)

    def read_less(self, error: llm.TooLong, than: int) -> bool:
        """Make later requests smaller, after a refusal. False if no less would be of use."""
        if error.is_window and error.limit and error.limit < self.profile.window:
            connections.learn_window(self.profile, error.limit)
            self.chat_profile = connections.resolve(self.job.conversation)
            self._fit(connections.summariser(self.chat_profile))
            if self.room < than:
                return True
        if not error.limit and self.budget.reply > MODEST_REPLY:  # It may be the cause.
            self.budget = replace(self.budget, reply=max(self.budget.reply // 4, MODEST_REPLY))
        self.room = min(self.room, than) // 2
        return self.room >= SHORTEST_READ

    def _fit(self, profile: ModelProfile) -> None:
        self.profile, self.budget = profile, transcripts.budget(self.job.conversation, profile)
        self.interval = WATCH_ONE_SLOT_SECONDS if profile.slots == 1 else WATCH_SECONDS
        free = int(self.budget.room * FILL) - prompts.PROMPT_TOKENS - count(self.job.focus)
        self.room = max(min(free, LONGEST_READ), SHORTEST_READ)

    def _ready(self) -> ModelProfile:
        if not self.chat_profile.ready:
            self._watch(connections.prepare(self.chat_profile), makes_way=False)
            self.chat_profile = connections.resolve(self.job.conversation)
        if not (profile := connections.summariser(self.chat_profile)).ready:
            self._watch(connections.prepare(profile), makes_way=False)
        return connections.summariser(self.chat_profile)

    def _complete(self, request: Request) -> Completion:
        may_block = not self.profile.hosted  # Several slots still share one processor.
        written: list[str] = []
        while True:
            try:
                self._read_ahead()
                return self._watch(llm.complete(self.profile.endpoint, request, written), may_block)
            except _MadeWay:
                while self._blocked().exists():
                    self._renew()
                    time.sleep(self.interval)

    def _read_ahead(self) -> None:
        """Have the chat's new beginning read first: the next turn needs that, and not a summary."""
        if not self._chat_was_shortened():
            return
        self.read_ahead_for = transcripts.cutoffs(self.job.conversation)
        if request := warming.new_beginning(Conversation.load(self.job.pk)):
            with suppress(llm.ModelError):
                self._watch(llm.prefill(self.chat_profile.endpoint, request), makes_way=True)

    def _chat_was_shortened(self) -> bool:
        """Whether there is a new beginning, for a server that will keep it beside the summary."""
        if self.job.asked or not self.chat_profile.endpoint.preset.keeps_prompts:
            return False
        return transcripts.cutoffs(self.job.conversation) != self.read_ahead_for

    def _watch(self, work: Coroutine[Any, Any, T], makes_way: bool) -> T:
        future = loop.submit(work)
        try:
            while not futures.wait([future], self.interval).done:
                self._renew()
                if makes_way and (self._blocked().exists() or self._chat_was_shortened()):
                    raise _MadeWay
            return future.result()
        finally:
            future.cancel()

    def _renew(self) -> None:
        if time.monotonic() - self.renewed > RENEW_SECONDS:
            self.renewed = time.monotonic()
            if not self.job.renew():
                raise LeaseLost

    def _replies(self) -> QuerySet[Message]:
        """The replies that are asking the same server now."""
        return Message.objects.asking(self.job.conversation, self.profile.connection_id)

    def _blocked(self) -> QuerySet[Message]:
        if self.profile.slots == 1:
            return self._replies()
        asked = timezone.now() - PATIENCE
        return self._replies().filter(text="", reasoning="", tool_calls=None, created_at__lt=asked)
