import threading
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from chat import recall, tasks
from chat.actions import compactions, files, messages
from chat.context import wording
from chat.models import Message
from chat.replies.requests import Terms, prepare
from chat.runtime.errors import Refusal
from chat.state import transcripts
from tests.scripted import Error, Reply
from tests.support.histories import history, prose
from tests.support.talking import ask, settle


def said(request):
    today = wording.date_line(timezone.localdate()) + "\n\n"
    return [(each["role"], each["content"].removeprefix(today)) for each in request.messages]


def test_the_model_gets_the_chat_as_written(model, chat):
    chat.instructions = "Be brief."
    chat.save()
    model.script("At nine.", "At five.")
    ask(chat, "When does it leave?")
    reply = ask(chat, "  And <|endoftext|> back?\n")

    assert (reply.status, reply.text) == ("done", "At five.")
    assert said(model.requests[-1]) == [
        ("system", "Be brief."),
        ("user", "When does it leave?"),
        ("assistant", "At nine."),
        ("user", "  And <|endoftext|> back?\n"),
    ]


def test_nul_is_stripped_from_both_sides(model, chat):
    model.script("ni\0ne")
    ask(chat, "wh\0en")
    assert list(chat.branch().values_list("text", flat=True)) == ["when", "nine"]


def test_a_resend_makes_no_copy(model, chat):
    send_id = uuid4()
    ask(chat, "Hello", send_id=send_id)
    ask(chat, "Hello", send_id=send_id)
    assert (chat.messages.count(), len(model.requests)) == (2, 1)


def test_an_empty_message_is_refused(model, chat):
    with pytest.raises(Refusal, match="Write a message or attach a file"):
        messages.send(chat, " \n")


def test_a_message_sent_during_a_reply_is_answered_after_it(model, chat):
    release = threading.Event()
    model.script(Reply("One", until=release, rest=" done"), "Two")
    messages.send(chat, "First")
    model.wait_for(lambda: model.requests)
    messages.send(chat, "Second")
    release.set()
    settle()
    assert said(model.requests[1]) == [
        ("user", "First"),
        ("assistant", "One done"),
        ("user", "Second"),
    ]


def test_stop_keeps_the_words_so_far_and_hangs_up(model, chat):
    model.script(Reply("Half", then="hang"))
    messages.send(chat, "Go")
    model.wait_for(lambda: chat.branch().last().text)
    messages.stop(chat)
    settle()
    reply = chat.branch().last()
    assert (reply.status, reply.text, reply.tokens) == ("stopped", "Half", 1)
    model.wait_for(lambda: model.requests[0].abandoned)


def test_a_failed_reply_names_the_cause_and_can_be_retried(model, chat):
    model.script(Error(401, "Incorrect API key provided."), "Now it works.")
    reply = ask(chat, "Hello")
    assert reply.status == "failed"
    assert "key" in reply.error

    messages.retry(reply)
    settle()
    assert list(chat.messages.values_list("text", flat=True).order_by("pk")) == [
        "Hello",
        "Now it works.",
    ]


def test_the_question_of_a_failed_reply_joins_the_next(model, chat):
    model.script(Error(400, "No."))
    ask(chat, "First")
    ask(chat, "Second")
    assert said(model.requests[-1]) == [("user", "First\n\nSecond")]


@pytest.mark.parametrize("failure", [Error(400, "No."), Reply("Half", then="drop")])
def test_retrying_the_first_of_two_failures_keeps_both_questions(model, chat, failure):
    model.script(failure, failure, "Both answered.")
    first = ask(chat, "When do we sail?")
    ask(chat, "And from where?")
    messages.retry(first)
    settle()
    shown = [message.text for message in chat.branch()]
    assert (shown[::2], shown[-1]) == (["When do we sail?", "And from where?"], "Both answered.")
    assert all(question in model.requests[-1].text for question in shown[::2])


def test_a_dropped_stream_keeps_its_text_and_retry_runs_no_tool_twice(model, chat):
    model.script(
        Reply(calls=[("search_chat", {"query": "ferry"})]), Reply("Half", then="drop"), "Whole"
    )
    reply = ask(chat, "Look it up")
    assert (reply.status, reply.text) == ("failed", "Half")

    messages.retry(reply)
    settle()
    assert [m["role"] for m in model.requests[-1].messages] == ["user", "assistant", "tool"]
    assert [version.text for version in reply.versions()] == ["Half", "Whole"]


def test_an_empty_answer_is_a_failure(model, chat):
    model.script(Reply(""))
    assert ask(chat, "Hello").status == "failed"


def test_a_cut_off_reply_goes_on_where_it_stopped(model, chat):
    model.script(Reply("The ferry lea", cut_off=True), "ves at nine.")
    reply = ask(chat, "When?")
    assert reply.status == "cut_off"
    messages.continue_reply(reply)
    settle()
    assert said(model.requests[-1])[1:] == [
        ("assistant", "The ferry lea"),
        ("user", wording.CONTINUE),
    ]
    assert chat.branch().last().text == "The ferry leaves at nine."


def test_a_reply_whose_process_died_keeps_its_text_and_fails(model, chat):
    reply = history(chat, [("Go", "Half")])
    lapsed = timezone.now() - timedelta(seconds=1)
    Message.objects.filter(pk=reply.pk).update(status="running", lease=uuid4(), lease_until=lapsed)
    tasks.sweep()
    reply.refresh_from_db()
    assert (reply.status, reply.text) == ("failed", "Half")
    assert "interrupted" in reply.error


def test_a_tool_loop_that_outgrows_the_window_goes_on(model, chat):
    files.attach(chat, "log.txt", prose(600).encode())
    reading = Reply(calls=[("read_file", {"name": "log.txt"})])
    model.script(*[reading] * 12, "Done.")
    reply = ask(chat, "Read it again and again")

    assert (reply.status, reply.text) == ("done", "Done.")
    assert {request.status for request in model.requests} == {200}
    last = model.requests[-1]
    assert wording.RESULT_REMOVED in last.text
    assert prose(600) in last.question
    assert prose(600)[:200] in last.messages[-1]["content"]


def test_usage_is_added_up_for_cost_but_not_for_the_meter(model, chat):
    model.script(*[Reply(calls=[("search_chat", {"query": "x"})])] * 3, "Done.")
    reply = ask(chat, prose(300))
    assert reply.prompt_tokens == sum(request.tokens for request in model.requests)
    used = transcripts.context_state(chat).meter.used
    assert used == pytest.approx(model.requests[-1].tokens, rel=0.05)


@pytest.mark.parametrize(
    "sentence",
    [
        "The ferry to the islands leaves early, so we should pack the night before. ",
        "El transbordador hacia las islas sale temprano, así que haremos el equipaje antes. ",
        "开往岛屿的渡轮很早就出发，所以我们应该在前一天晚上收拾好行李。",
        "for (let i = 0; i < rows.length; i++) { total += rows[i].price * 1.25; }\n",
    ],
)
def test_counts_are_within_five_percent_after_three_replies(model, chat, sentence):
    model.resize(16_384)
    model.answer = sentence * 3
    for _ in range(3):
        ask(chat, sentence * 2)
    history(chat, [(sentence * 10, sentence * 20)])
    predicted = transcripts.context_state(chat)
    ask(chat, "?")
    counted = predicted.budget.calibration.predict(predicted.size)
    assert counted == pytest.approx(model.requests[-1].tokens, rel=0.05)


def test_a_turn_makes_the_same_queries_in_a_chat_ten_times_as_long(model, chat):
    counts = []
    history(chat, [("The spare key is under the blue pot.", "Noted.")])
    for turns in (40, 360):
        history(chat, turns)
        compactions.compact_and_wait(chat)
        recall.index(chat)
        ask(chat, "Thanks!")
        reply = history(chat, [("Where is the spare key?", "")])
        Message.objects.filter(pk=reply.pk).update(status="running")
        prepare(reply, Terms(), None)  # Recall's index is loaded once.
        with CaptureQueriesContext(connection) as queries:
            prepare(reply, Terms(), None)
        counts.append(len(queries))
        Message.objects.filter(pk=reply.pk).update(status="stopped")
    assert counts[0] == counts[1]
