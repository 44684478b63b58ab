"""The promises, on the requests of random chats through many rounds of compaction."""

from dataclasses import replace
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from chat.context import planner, sections, sizes, summaries, turns, wording
from chat.context.budget import Budget, reply_allowance
from chat.context.planner import Step
from chat.context.request import assemble
from chat.context.summaries import choosing, digest
from chat.context.summaries.gists import Gists
from chat.context.summaries.statements import Speaker, Utterance
from chat.context.values import AttachedFile, Entry, Preamble, Round, ToolUse, Transcript, position
from chat.llm.rewrites import with_valid_ids
from chat.llm.values import Call
from knowledge.tokens import count
from tests.scripted.rules import broken_rule

PREAMBLE = Preamble("Answer in plain words.", ("Never book a night ferry.",))
SHARE = st.sampled_from([0, 0.002, 0.01, 0.01, 0.03, 0.08, 0.25])
ROUND = st.tuples(st.sampled_from([0, 0.004]), st.lists(SHARE, min_size=1, max_size=3))
TURN = st.tuples(SHARE, st.lists(SHARE, max_size=2), st.lists(ROUND, max_size=3), SHARE)


class Chat:
    """Plays the product's part: plans before each request and after each reply."""

    def __init__(self, window):
        self.budget = Budget(window, reply_allowance(window))
        self.transcript = Transcript((), PREAMBLE)
        self.all = []
        self.quoted = []

    def text(self, name, share):
        text = f"<{name}>" + " word" * int(share * self.budget.room) if share else ""
        return text, count(text)

    def put(self, entry, is_open):
        self.all[entry.depth :] = [entry]
        entries = tuple(self.all[self.transcript.cutoffs.summary :])
        self.transcript = replace(self.transcript, entries=entries, open=is_open)

    def play(self, asked, files, rounds, answered):
        depth = len(self.all)
        attached = tuple(
            AttachedFile(n, position(depth, n), f"{n}.txt", *self.text(f"file {depth} {n}", share))
            for n, share in enumerate(files)
        )
        text = self.text(f"question {depth}", asked or 0.002)
        day, opens_day = date(2030, 1, 1) + timedelta(depth // 6), depth > 0 and depth % 6 == 0
        self.put(Entry(depth, depth, "user", *text, attached, (), day, opens_day), True)
        reply = Entry(depth + 1, depth + 1, "assistant", "", 0)
        self.put(reply, True)
        yield self.request()
        for said, results in rounds:
            first = sum(len(round_.uses) for round_ in reply.rounds)
            uses = tuple(
                ToolUse(
                    position(reply.depth, n),
                    Call("same id", "look", "{}"),
                    2,
                    *self.text(f"result {depth} {n}", share or 0.001),
                )
                for n, share in enumerate(results, first)
            )
            round_ = Round(*self.text(f"said {depth} {first}", said), uses)
            reply = replace(reply, rounds=(*reply.rounds, round_))
            self.put(reply, True)
            yield self.request()
        text, tokens = self.text(f"answer {depth}", answered)
        self.put(replace(reply, text=text, tokens=tokens), False)
        self.shorten()

    def request(self):
        self.shorten()
        return assemble(self.transcript, self.budget.reply)

    def shorten(self):
        before = self.transcript
        if not self.budget.must_shorten(sections.size(before)):
            return
        if not (plan := planner.plan(before, self.budget)):
            return
        summary = before.summary
        if plan.summary_room:
            covered = self.all[before.cutoffs.summary : plan.cutoffs.summary]
            asked = [e for e in covered if e.role == "user"]
            said = [Utterance(Speaker.USER, e.text[:200], 0, e.depth, e.depth) for e in asked]
            quotes = [*self.quoted, *digest.quotes(said, Gists())]
            self.quoted = choosing.choose(quotes, plan.summary_room, Gists()).lines
            summary = summaries.render(self.quoted)
            assert summary.tokens <= self.budget.summary
        entries = tuple(self.all[plan.cutoffs.summary :])
        self.transcript = replace(before, entries=entries, cutoffs=plan.cutoffs, summary=summary)
        check_plan(before, plan, self.transcript, self.budget)
        self.budget = self.budget.recalling() if summary else self.budget


def check_plan(before, plan, after, budget):
    size = sections.size(after)
    assert size <= plan.after < plan.before
    assert plan.summary_room or size == plan.after
    for mark in ("files", "results", "activity", "summary"):
        assert getattr(plan.cutoffs, mark) >= getattr(before.cutoffs, mark)

    whole = turns.whole(before)
    tail = whole[len(turns.before_tail(whole, before.cutoffs, budget.tail)) :]
    current = before.entries[turns.question_index(before) :]
    for kept in (tail, whole[-1:]):
        protected = [*(entry for turn in kept for entry in turn), *current]
        needed = sizes.preamble_size(PREAMBLE) + turns.size(protected, before.cutoffs)
        if protected and needed + sizes.DATE_LINE + budget.summary <= budget.room:
            assert protected[0].depth >= plan.cutoffs.summary
            assert turns.size(protected, plan.cutoffs) == turns.size(protected, before.cutoffs)
            assert plan.last_covered < protected[0].depth

    older = [entry for turn in whole[: len(whole) - len(tail)] for entry in turn]
    if older and plan.last_covered <= older[-1].depth:
        end = position(older[-1].depth + 1)
        shrunk = replace(before.cutoffs, files=end, results=end)
        for step, cutoffs in ((Step.DROP, shrunk), (Step.SUMMARISE, replace(shrunk, activity=end))):
            if sections.size(replace(before, cutoffs=cutoffs)) <= budget.target:
                assert step not in plan.freed


def real_size(request):
    said = sum(sizes.FRAME + count(message.text) for message in request.messages)
    calls = (call for message in request.messages for call in message.calls)
    return said + sum(sizes.FRAME + count(call.name) + count(call.arguments) for call in calls)


def as_sent(request):
    return [
        {
            "role": message.role,
            "content": message.text,
            "tool_call_id": message.answers and message.answers.id,
            "tool_calls": [
                {"id": call.id, "function": {"arguments": call.arguments}} for call in message.calls
            ],
        }
        for message in with_valid_ids(request.messages)
    ]


@settings(max_examples=50)
@given(st.sampled_from([2_048, 4_096, 8_192]), st.lists(TURN, min_size=15, max_size=40))
def test_every_request_keeps_the_promises(window, script):
    chat = Chat(window)
    for turn in script:
        for request in chat.play(*turn):
            text = "\n".join(message.text for message in request.messages)
            question, cutoffs = chat.all[-2], chat.transcript.cutoffs

            assert real_size(request) <= sections.size(chat.transcript) <= chat.budget.room
            assert real_size(request) + request.max_tokens <= window
            assert broken_rule(as_sent(request)) is None
            assert request.messages[0].text == wording.system_text(PREAMBLE)
            assert all(part.text in text for part in (question, *question.files))
            assert all(entry.text in text for entry in chat.all[cutoffs.summary :])
            assert not cutoffs.summary or request.messages[1].text.startswith(summaries.OPENING)


@settings(max_examples=30)
@given(st.lists(TURN, min_size=10, max_size=25))
def test_between_compactions_a_request_begins_with_the_one_before(script):
    chat = Chat(8_192)
    earlier, cutoffs = (), None
    for turn in script:
        for request in chat.play(*turn):
            if chat.transcript.cutoffs == cutoffs:
                *same, last = request.messages[: len(earlier)]
                assert tuple(same) == earlier[:-1]
                assert last.text.startswith(earlier[-1].text)  # After no answer, the next joins it.
            earlier, cutoffs = request.messages, chat.transcript.cutoffs
