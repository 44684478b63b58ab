import json
import re

import pytest

from chat import tools
from chat.actions import erasure
from chat.actions import tools as actions
from chat.models import Message, ToolServer
from chat.runtime.errors import Refusal
from chat.tools import records, results, rounds
from tests.support.processes import eventually
from tests.support.workshop import asking, open_turn, run, run_one, start_round

ADD = "shop__add", {"a": 2, "b": 3}


@pytest.fixture
def ledger(tmp_path):
    return tmp_path / "ledger"


def interrupt(reply, ledger):
    """Stop a call after it has had its effect."""
    call = "shop__order", {"ledger": str(ledger), "hang": True}
    running = start_round(reply, call)
    eventually(ledger.exists)
    assert reply.tool_calls.last().status == "running"
    running.cancel()
    eventually(lambda: reply.tool_calls.last().status == "unknown")
    return call


def test_the_text_before_a_round_moves_to_its_first_call(reply):
    reply.held().update(text="Let me look.")
    run(reply, ("read_file", {}), ("read_file", {}), said="Let me look.")
    run(reply, ("read_file", {}))
    calls = reply.tool_calls.values_list("position", "round", "said")
    assert list(calls) == [(100_000, 0, "Let me look."), (100_001, 0, ""), (100_002, 1, "")]
    assert Message.objects.get(pk=reply.pk).text == ""


@pytest.mark.parametrize("ended", [{"lease": None}, {"status": "stopped"}], ids=str)
def test_a_reply_that_has_ended_calls_nothing(reply, ended):
    reply.held().update(text="Kept", **ended)
    assert run(reply, ("read_file", {})) == []
    assert Message.objects.get(pk=reply.pk).text == "Kept"


@pytest.mark.parametrize("given", ['{"query": "fer', "[1]", '{"a": NaN}', "[" * 5_000], ids=len)
def test_malformed_arguments_are_kept_as_an_object_and_explained(reply, given):
    [call] = run(reply, ("search_chat", given))
    assert json.loads(call.arguments) == {"malformed": given}
    assert call.sent == "Error: the arguments must be one JSON object. Call the tool again."


def test_an_invented_tool_fails_alone(reply, connect, url):
    connect(url=url)
    assert [call.sent for call in run(reply, ("teleport", {}), ADD)] == [
        "Error: there is no tool of this name.",
        "5",
    ]


def test_calls_of_a_round_run_side_by_side(reply, connect, url):
    connect(url=url)
    assert [call.sent for call in run(reply, *[("shop__meet", "")] * 2)] == ["met", "met"]


def test_calls_past_the_limit_get_a_result_without_running(reply, connect, url, monkeypatch):
    monkeypatch.setattr(records, "MAX_CALLS", 2)
    connect(url=url)
    assert [call.status for call in run(reply, ADD, ADD, ADD)] == ["done", "done", "failed"]


def test_large_results_are_stored_whole_sent_clipped_and_paged(reply, connect, url):
    connect(url=url)
    calls = run(reply, *[("shop__report", {"lines": 60_000})] * 2, room=600)
    assert 500 < sum(call.sent_tokens for call in calls) <= 600
    assert calls[1].whole.endswith("Gauge 60000 is steady.")
    name, start = re.search(r'read_file\("(.+)", start=(\d+)\)', calls[1].sent).groups()
    page = run_one(reply, "read_file", name=name, start=start)
    assert page.sent[:500] == calls[1].whole[int(start) :][:500]


def test_forgetting_a_reply_erases_the_pages_of_its_results(chat, reply, connect, url):
    connect(url=url)
    stored = run_one(reply, "shop__report", room=50, lines=500)
    page = run_one(open_turn(chat), "read_file", name=results.handle(stored.position))
    assert "Gauge 1 " in page.sent
    erasure.forget(reply)
    assert "Gauge" not in str(list(chat.tool_calls.values()))


def test_a_result_past_the_stored_limit_says_so(reply, connect, url, monkeypatch):
    monkeypatch.setattr(results, "MAX_CHARACTERS", 7)
    connect(url=url)
    call = run_one(reply, "shop__report", lines=9)
    assert call.result == "Gauge 1\n[Only the first 7 characters were kept.]"


def test_an_outside_tool_runs_only_once_allowed(chat, reply, connect, url, ledger):
    connect(url=url, asks=True)
    running = start_round(reply, *[("shop__order", {"ledger": str(ledger)})] * 2)
    first, second = asking(chat)
    assert not ledger.exists()
    actions.allow(first)
    actions.decline(second)
    running.result(30)
    assert [call.sent for call in reply.tool_calls.all()] == ["ordered", results.DECLINED.text]
    assert ledger.read_text() == "ordered\n"
    with pytest.raises(Refusal, match="no longer waiting"):
        actions.allow(second)


def test_always_allow_holds_for_that_tool_until_taken_back(chat, reply, connect, url):
    server = connect(url=url, asks=True)
    running = start_round(reply, ADD, ADD, ("shop__pid", {}))
    actions.allow(asking(chat)[0], always=True)
    [other] = asking(chat)
    assert other.name == "shop__pid"
    actions.decline(other)
    running.result(30)
    assert run(open_turn(chat), ADD)[0].sent == "5"
    actions.ask_again(chat, server)
    running = start_round(open_turn(chat), ADD)
    actions.decline(asking(chat)[0])
    running.result(30)


def test_a_call_that_nobody_answers_is_not_run(reply, connect, url, monkeypatch):
    monkeypatch.setattr(rounds, "APPROVAL_SECONDS", 0.03)
    connect(url=url, asks=True)
    [call] = run(reply, ADD)
    assert (call.status, call.sent) == ("declined", results.UNANSWERED.text)


def test_a_server_switched_off_while_its_call_waits_is_not_called(chat, reply, connect, url):
    server = connect(url=url, asks=True)
    running = start_round(reply, ADD)
    [call] = asking(chat)
    actions.switch_off(chat, server)
    actions.allow(call, always=True)
    running.result(30)
    assert "switched off" in reply.tool_calls.get().sent


@pytest.mark.parametrize("always", [False, True])
def test_an_approval_does_not_pass_to_a_server_of_the_same_name(
    chat, reply, connect, url, ledger, always
):
    first = connect(url=url, asks=True)
    second = ToolServer.objects.create(owner=chat.owner, name="shop", url=url, tools=first.tools)
    actions.switch_on(chat, second)
    round_ = start_round(reply, ("shop__order", {"ledger": str(ledger)}))
    (call,) = asking(chat)
    actions.switch_off(chat, first)
    actions.allow(call, always=always)
    round_.result(30)
    assert "not run" in reply.tool_calls.get().sent
    assert not ledger.exists()
    assert second.switches.get().allowed == []


def test_an_approval_does_not_follow_a_server_to_another_address(chat, reply, connect, url):
    server = connect(url=url, asks=True)
    round_ = start_round(reply, ("shop__add", {"a": 1, "b": 2}))
    (call,) = asking(chat)
    server.url += "?other"
    actions.save_server(server)
    actions.allow(call)
    round_.result(30)
    assert "not run" in reply.tool_calls.get().sent


def test_after_a_crash_unfinished_calls_say_what_is_known(chat, reply, connect, url):
    connect(url=url, asks=True)
    running = start_round(reply, ADD, ADD)
    rows = asking(chat)
    running.cancel()
    eventually(lambda: not chat.tool_calls.filter(status="asking"))
    chat.tool_calls.update(status="asking")  # As a killed process would have left them.
    actions.allow(rows[0])
    tools.abandon(reply.pk)
    assert list(chat.tool_calls.values_list("status", "sent")) == [
        ("unknown", results.INTERRUPTED.text),
        ("declined", results.UNANSWERED.text),
    ]


def test_an_interrupted_call_is_not_repeated_unasked(chat, reply, connect, url, ledger):
    connect(url=url)
    name, given = interrupt(reply, ledger)
    reordered = dict(reversed(given.items()))
    for later in (lambda: reply, lambda: open_turn(chat)):
        running = start_round(later(), (name, reordered), ADD)
        [again] = asking(chat)
        assert again.repeats
        actions.decline(again)
        running.result(30)
    assert ledger.read_text() == "ordered\n"


def test_the_doubt_ends_after_a_turn_in_which_the_call_was_seen_through(chat, reply, connect, url):
    connect(url=url)
    run(reply, ADD)
    chat.tool_calls.update(status="unknown")
    for _ in range(2):
        running = start_round(reply, ADD)
        actions.allow(asking(chat)[0])
        running.result(30)
    assert run(open_turn(chat), ADD)[0].sent == "5"
