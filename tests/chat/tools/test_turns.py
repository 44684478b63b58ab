"""Whole turns, judged by what the strict scripted model is sent."""

import pytest

from chat import tools
from chat.actions import messages
from chat.actions import tools as actions
from chat.context.wording import RESULT_REMOVED
from tests.scripted import Error, Reply
from tests.support.processes import eventually
from tests.support.workshop import asking


def ended(chat):
    eventually(lambda: not chat.messages.filter(lease__isnull=False).exists())
    return chat.branch().last()


def results(request):
    return [message["content"] for message in request.messages if message["role"] == "tool"]


def test_repeated_ids_errors_and_malformed_arguments_leave_valid_pairs(chat, model, connect, url):
    connect(url=url)
    calls = [("shop__add", {"a": 1, "b": 2}), ("shop__fail", {}), ("shop__add", '{"a": ')]
    round_ = Reply("Working.", calls=[(*call, "call_1") for call in calls])
    model.script(round_, round_, "It is 3.")
    messages.send(chat, "Add them.")
    assert ended(chat).text == "It is 3."
    sent = results(model.requests[-1])
    assert sent[:3] == sent[3:]
    assert sent[0] == "3"
    assert "the shelf is empty" in sent[1]
    assert "one JSON object" in sent[2]


def test_a_turn_whose_own_results_outgrow_the_window_goes_on(chat, model, connect, url):
    model.resize(8_192)
    connect(url=url)
    model.script(*[Reply(calls=[("shop__report", {"lines": 2_000})])] * 12, "All steady.")
    messages.send(chat, "Check every gauge.")
    assert ended(chat).text == "All steady."
    assert {request.status for request in model.requests} == {200}
    *older, newest = results(model.requests[-1])
    assert RESULT_REMOVED in older
    assert newest.startswith("Gauge 1 is steady.")
    assert model.requests[-1].question == "Check every gauge."


def test_rounds_are_bounded(chat, model, monkeypatch):
    monkeypatch.setattr(tools, "MAX_ROUNDS", 3)
    model.answer = Reply(calls=[("search_chat", {"query": "more"})])
    messages.send(chat, "Never stop.")
    assert "after 3 rounds" in ended(chat).error
    assert len(model.requests) == 3


def test_retry_does_not_run_a_finished_call_again(chat, model, connect, url, tmp_path):
    connect(url=url)
    ledger = tmp_path / "ledger"
    model.script(Reply(calls=[("shop__order", {"ledger": str(ledger)})]), Error(400), "Ordered.")
    messages.send(chat, "Order it.")
    messages.retry(ended(chat))
    assert ended(chat).text == "Ordered."
    assert results(model.requests[-1]) == ["ordered"]
    assert ledger.read_text() == "ordered\n"


@pytest.mark.parametrize(
    "again",
    [
        messages.retry,
        messages.continue_reply,
        messages.regenerate,
        lambda reply: messages.edit(reply.parent, "Order it, please."),
        lambda reply: messages.send(reply.conversation, "Order it."),
    ],
    ids=["retry", "continue", "regenerate", "edit", "resend"],
)
def test_nothing_repeats_a_stopped_call_unasked(chat, model, connect, url, tmp_path, again):
    connect(url=url)
    ledger = tmp_path / "ledger"
    order = Reply(calls=[("shop__order", {"ledger": str(ledger), "hang": True})])
    model.script(order, order, "I left it.")
    messages.send(chat, "Order it.")
    eventually(ledger.exists)
    messages.stop(chat)
    again(ended(chat))
    actions.decline(asking(chat)[0])
    assert ended(chat).text == "I left it."
    assert ledger.read_text() == "ordered\n"
