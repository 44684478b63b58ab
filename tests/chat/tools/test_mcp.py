import os
import signal

from chat.actions import conversations
from chat.actions import tools as actions
from chat.tools import sessions
from tests.support.processes import eventually, free_port
from tests.support.workshop import COMMAND, open_turn, run_one, serving


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_a_command_is_kept_running_and_started_again_after_it_dies(reply, connect):
    connect(command=COMMAND)
    first = run_one(reply, "shop__pid").sent
    assert run_one(reply, "shop__pid").sent == first

    crashed = run_one(reply, "shop__crash")
    assert crashed.status == "unknown"
    assert crashed.sent.startswith("Outcome unknown: the tool's server broke off")
    second = run_one(reply, "shop__pid").sent

    os.kill(int(second), signal.SIGKILL)
    third = run_one(reply, "shop__pid")
    assert third.status == "done"
    assert len({first, second, third.sent}) == 3


def test_a_command_gets_its_own_secrets_and_none_of_longthreads(reply, connect, monkeypatch):
    monkeypatch.setenv("LONGTHREAD_API_KEY", "not for tools")
    connect(command=COMMAND, secrets={"TOKEN": "sesame"})
    assert run_one(reply, "shop__setting", name="TOKEN").sent == "sesame"
    assert run_one(reply, "shop__setting", name="LONGTHREAD_API_KEY").sent == "unset"


def test_each_user_has_a_process_which_ends_when_idle_or_removed(
    reply, connect, member, monkeypatch
):
    server = connect(command=COMMAND)
    actions.share(server, True)
    theirs = conversations.start(member)
    theirs.tool_switches.create(server=server, allowed=["pid"])
    kept = int(run_one(reply, "shop__pid").sent)
    monkeypatch.setattr(sessions, "IDLE_SECONDS", 0)
    other = int(run_one(open_turn(theirs), "shop__pid").sent)
    eventually(lambda: is_gone(other))
    assert not is_gone(kept)
    actions.remove_server(server)
    eventually(lambda: is_gone(kept))


def test_an_address_gets_its_headers(reply, connect, url):
    connect(url=url, secrets={"Authorization": "Bearer sesame"})
    assert run_one(reply, "shop__setting", name="authorization").sent == "Bearer sesame"


def test_an_address_that_is_down_fails_the_call_and_works_again_when_back(reply, connect):
    port = free_port()
    with serving(port) as url:
        connect(url=url)
        assert run_one(reply, "shop__add", a=1, b=1).sent == "2"
    down = run_one(reply, "shop__add", a=1, b=1)
    assert down.status == "failed"
    assert down.sent.startswith("Error: not run, as the tool's server cannot be reached.")
    with serving(port):
        assert run_one(reply, "shop__add", a=1, b=1).sent == "2"


def test_errors_reach_the_model_with_their_cause(reply, connect, url):
    connect(url=url)
    failed, mistyped = run_one(reply, "shop__fail"), run_one(reply, "shop__add", a="x")
    assert failed.status == mistyped.status == "failed"
    assert "the shelf is empty" in failed.sent
    assert "integer" in mistyped.sent


def test_a_call_that_times_out_has_an_unknown_outcome(reply, connect, url, tmp_path):
    server = connect(url=url)
    type(server).objects.update(timeout=1)
    call = run_one(reply, "shop__order", ledger=str(tmp_path / "ledger"), hang=True)
    assert call.status == "unknown"
    assert call.sent.startswith("Outcome unknown: the tool did not answer within 1 seconds.")


def test_a_result_without_text_still_says_something(reply, connect, url):
    connect(url=url)
    assert run_one(reply, "shop__photo").sent == "[image left out: only text is passed on]"
    assert run_one(reply, "shop__report", lines=0).sent == "[No output.]"
