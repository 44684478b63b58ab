import asyncio
import threading
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import DatabaseError, OperationalError
from django.utils import timezone

from chat import tasks
from chat.actions import compactions, messages
from chat.models import Conversation, Message, Piece, SummaryJob
from chat.replies import live, records, runner, waiting
from chat.runtime import events, loop, threads
from chat.tools import builtin
from chat.tools import records as calls
from chat.transfer import exporting
from tests.scripted import Reply
from tests.support.histories import history
from tests.support.talking import ask, settle


def fail_once(monkeypatch, owner, name):
    def away(*args, **kwargs):
        if errors:
            raise errors.pop()
        return real(*args, **kwargs)

    real, errors = getattr(owner, name), [OperationalError("database or disk is full")]
    monkeypatch.setattr(owner, name, away)


@pytest.mark.parametrize("write", ["account", "finish"])
def test_a_reply_is_stored_whole_once_the_database_is_back(model, chat, monkeypatch, write):
    monkeypatch.setattr(threads, "RETRY_SECONDS", 0)
    fail_once(monkeypatch, records, write)
    model.script("At nine.")
    reply = ask(chat, "When?")
    assert (reply.status, reply.text, len(model.requests)) == ("done", "At nine.", 1)


@pytest.mark.parametrize(
    ("sweep", "status"),
    [(tasks.sweep, "done"), (records.fail_abandoned, "failed")],
    ids=["here", "elsewhere"],
)
def test_a_reply_that_is_late_with_its_lease_keeps_its_words(
    model, chat, monkeypatch, sweep, status
):
    monkeypatch.setattr(live, "SAVE_SECONDS", 60)
    go_on = threading.Event()
    model.script(Reply("At", until=go_on, rest=" nine."))
    messages.send(chat, "When?")
    model.wait_for(lambda: model.requests)
    Message.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep()
    go_on.set()
    settle()
    reply = chat.branch().last()
    assert (reply.status, reply.text) == (status, "At nine.")


def test_a_reply_ends_even_if_a_push_swallows_its_cancellation(model, chat, monkeypatch):
    async def stubborn(*event):
        with suppress(asyncio.CancelledError):
            pushing.set()
            await asyncio.Future()

    pushing = threading.Event()
    monkeypatch.setattr(events, "reply_grew", stubborn)
    monkeypatch.setattr(runner, "ENDING_SECONDS", 0.01)
    model.script(Reply("At nine.", until=pushing))
    assert ask(chat, "When?").status == "done"


def test_a_summary_that_lost_its_database_is_taken_up_again(model, chat, monkeypatch):
    history(chat, 10)
    fail_once(monkeypatch, Piece, "save")
    with pytest.raises(OperationalError):
        compactions.compact(chat)
    SummaryJob.objects.update(lease_until=timezone.now())
    tasks.sweep()
    assert chat.markers().get().summary.written


def test_the_page_says_that_a_model_is_silent_and_offers_a_way_on(model, chat, client, monkeypatch):
    def page():
        return client.get(chat.get_absolute_url()).text

    monkeypatch.setattr(waiting, "SILENT_SECONDS", 0.05)
    model.script(Reply(then="hang"), "At nine.")
    messages.send(chat, "When?")
    model.wait_for(lambda: model.requests and "The model has not answered yet" in page())
    messages.stop(chat)
    settle()
    retry = f"/messages/{chat.branch().last().pk}/retry/"
    assert retry in page()
    client.post(retry)
    settle()
    assert "At nine." in page()


@pytest.mark.parametrize(
    ("owner_of_step", "step"),
    [(live.Live, "_store"), (calls, "begin"), (builtin, "run"), (calls, "finish")],
)
def test_a_tool_round_waits_out_an_outage(model, chat, monkeypatch, owner_of_step, step):
    monkeypatch.setattr(threads, "RETRY_SECONDS", 0)
    model.resize(16_384)
    fail_once(monkeypatch, owner_of_step, step)
    model.script(Reply("Looking.", calls=[("read_file", {"name": "times.txt"})]), "At nine.")
    reply = ask(chat, "When?")
    assert (reply.status, reply.text) == ("done", "At nine.")
    call = reply.tool_calls.get()
    assert "no file" in call.sent
    assert model.requests[-1].messages[-1]["content"] == call.sent


def test_an_export_that_loses_its_database_fails_and_does_not_end_early(client, chat, monkeypatch):
    async def read(response):
        return [part async for part in response]

    Conversation.objects.update(active_at=timezone.now())
    fail_once(monkeypatch, exporting, "snapshot")
    with pytest.raises(DatabaseError, match="export lost its database"):
        loop.run(read(client.get("/export.json")))
