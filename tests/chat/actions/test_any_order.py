"""Whatever a user does, in whatever order, each request keeps the promises."""

import itertools
import re
from collections import Counter

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from chat.actions import branches, compactions, conversations, erasure, files, messages, pins
from chat.context import summaries
from chat.models import LanguageModel, Message
from chat.replies import receipts
from chat.runtime.errors import Refusal
from chat.state import transcripts
from knowledge.tokens import count
from tests.scripted import Error, Reply, count_by_script, count_by_words
from tests.scripted.script import summarise
from tests.support.histories import prose
from tests.support.talking import settle

WINDOWS = st.sampled_from([2_048, 1_500, 4_096])
WORDS = st.sampled_from([150, 5, 60, 500])
PICK = st.integers(-4, 4)  # from either end of the branch
SUMMARISERS = st.sampled_from([summarise, "They spoke of ferries.", Error(400, "No.")])
TOO_LARGE = "too large|too long|do not fit|does not fit"
# Each action, and the only refusals that it may meet.
REFUSALS = {
    messages.send: TOO_LARGE,
    messages.edit: TOO_LARGE,
    messages.regenerate: "no question before",
    branches.switch_to: None,
    compactions.compact: "nothing to shorten",
    compactions.lift: "still needs",
    compactions.undo: "shortened again at once",
    pins.pin_message: "(?i)pins",
    erasure.forget: None,
}
ASKING = {messages.send, messages.edit, messages.regenerate}


class Chatting(RuleBasedStateMachine):
    def __init__(self, model, owner, done):
        super().__init__()
        self.done = done
        LanguageModel.objects.update(calibration={}, learned_at=None)
        self.model, self.chat = model, conversations.start(owner)
        self.numbers = itertools.count()
        self.erased = set()

    def words(self, length):
        """Its first word is in no other text, so that it can be traced."""
        number = next(self.numbers)
        return f"Tag{number}x {prose(length, number)}"

    def pick(self, back, **filters):
        found = list(self.chat.branch().filter(**filters).exclude(text="").reverse())
        return found[back % len(found)] if found else None

    def act(self, action, subject, *arguments, **options):
        """Run an action, then check what the model was sent because of it."""
        if subject is None:
            return
        self.model.requests.clear()
        self.model.summaries.clear()
        try:
            action(subject, *arguments, **options)
        except Refusal as refusal:
            if not (REFUSALS[action] and re.search(REFUSALS[action], str(refusal))):
                raise
            assert not self.model.requests
            return
        settle()
        self.done[action] += 1
        if action in ASKING:
            assert self.model.requests or self.chat.branch().last().status == "failed"
        for request in [*self.model.requests, *self.model.summaries]:
            assert not [tag for tag in self.erased if tag in request.text]
        if self.model.requests:
            self.check(self.model.requests[-1])

    def check(self, request):
        *earlier, question, reply = self.chat.branch()
        if reply.status == Message.Status.FAILED:
            return
        assert (request.status, reply.status) == (200, Message.Status.DONE)
        assert request.question.endswith(question.text)
        assert all(pin.text in request.system for pin in self.chat.pins.holding())
        covered = reply.receipt["reach"]["summary"]
        self.done["a request with a summary" if covered else "a whole request"] += 1
        assert (summaries.OPENING in request.text) == bool(covered)
        assert all(message.text in request.text for message in earlier[covered:])
        shown = "".join(line.text for part in receipts.rebuild(reply) for line in part.lines)
        assert all(message.text in shown for message in [*earlier[covered:], question])

    @initialize(
        window=WINDOWS,
        counter=st.sampled_from([count_by_script, count_by_words]),
        usage=st.booleans(),
        roles=st.sampled_from(["ua" * 8, "", "auuaaua" * 6, "uau"]),
    )
    def imported(self, window, counter, usage, roles):
        self.model.resize(window)
        self.model.counter, self.model.reports_usage = counter, usage
        self.model.summarise, self.model.answer = summarise, lambda request: self.words(40)
        last = None
        for depth, role in enumerate(roles):
            text, role = self.words(60), "user" if role == "u" else "assistant"
            last = self.chat.messages.create(
                parent=last, depth=depth, role=role, text=text, tokens=count(text)
            )
        self.act(compactions.compact, self.chat)

    @rule(asked=WORDS, answered=WORDS, searches=st.booleans())
    def send(self, asked, answered, searches):
        search = Reply("Looking.", calls=[("search_chat", {"query": "ferry"})])
        answer = self.words(min(answered, 200))
        self.model.answer = lambda request: (
            search if searches and request.messages[-1]["role"] == "user" else answer
        )
        self.act(messages.send, self.chat, self.words(asked))
        self.model.answer = lambda request: self.words(40)

    @rule(length=WORDS)
    def send_a_file(self, length):
        files.attach(self.chat, f"{next(self.numbers)}.txt", self.words(length).encode())
        self.act(messages.send, self.chat, self.words(5))

    @rule(back=PICK, length=WORDS)
    def edit(self, back, length):
        self.act(messages.edit, self.pick(back, role="user"), self.words(length))

    @rule(back=PICK)
    def regenerate(self, back):
        self.act(messages.regenerate, self.pick(back, role="assistant"))

    @rule(back=PICK)
    def switch(self, back):
        aside = list(self.chat.messages.filter(on_branch=False).order_by("pk"))
        self.act(branches.switch_to, aside[back % len(aside)] if aside else None)

    @rule(back=st.none() | PICK, summariser=SUMMARISERS)
    def compact(self, back, summariser):
        self.model.summarise = summariser
        self.act(compactions.compact, self.chat, up_to=back and self.pick(back))

    @rule(lifts=st.booleans())
    def undo(self, lifts):
        if lifts:
            self.act(compactions.lift, self.chat)
        else:
            self.act(compactions.undo, self.chat.markers().last())

    @rule(back=PICK)
    def pin(self, back):
        self.act(pins.pin_message, self.pick(back))

    @rule(back=PICK, role=st.sampled_from(["user", "assistant"]))
    def forget(self, back, role):
        if message := self.pick(back, role=role):
            self.erased |= {each.text.split()[0] for each in message.versions().exclude(text="")}
            self.act(erasure.forget, message)

    @rule(window=WINDOWS)
    def resize(self, window):
        LanguageModel.objects.update(learned_at=None)
        self.model.resize(window)

    @invariant()
    def a_summary_stands_for_all_that_is_not_sent(self):
        if compaction := transcripts.in_force(self.chat):
            assert (compaction.summary.end if compaction.summary else 0) == compaction.summary_reach
            assert sum(compaction.freed.values()) > 0
            assert compaction.through.on_branch

    @invariant()
    def no_reply_fails_that_could_fit(self):
        failed = self.chat.messages.filter(status=Message.Status.FAILED)
        assert not [reply.error for reply in failed if "too large" not in reply.error]

    @invariant()
    def nothing_keeps_erased_words(self):
        kept = self.chat.summaries, self.chat.pieces, self.chat.pins, self.chat.tool_calls
        stored = str([list(rows.values()) for rows in kept])
        assert not [tag for tag in self.erased if tag in stored]


def test_any_order_of_actions_keeps_the_promises(model, owner):
    done = Counter()
    run_state_machine_as_test(
        lambda: Chatting(model, owner, done),
        settings=settings(
            max_examples=10,
            stateful_step_count=20,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert min(done[messages.send], done["a request with a summary"], done["a whole request"]) > 5


def test_each_rule_can_take_effect(model, owner):
    """Chance may leave a rule out of the runs above, so here each has its turn."""
    machine = Chatting(model, owner, done := Counter())
    machine.imported(4_096, count_by_words, True, "ua" * 8)
    machine.undo(lifts=False)
    machine.send(60, 60, searches=True)
    machine.send_a_file(60)
    machine.edit(0, 5)
    machine.regenerate(0)
    machine.switch(0)
    machine.pin(1)
    machine.compact(None, summarise)
    machine.forget(-1, "user")
    machine.resize(32_768)
    machine.undo(lifts=True)
    assert set(done) >= set(REFUSALS)
