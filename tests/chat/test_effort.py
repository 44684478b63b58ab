"""What users do all day costs the database the same in a chat that is ten times as long."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from chat import recall
from chat.actions import compactions, conversations, erasure, messages
from chat.models import Message
from chat.replies import requests, upkeep
from chat.web.pages.tab import Tab
from tests.support.histories import fill, numbered
from tests.support.talking import ask


@dataclass
class Effort:
    """A query that reads the whole chat shows only in `steps`, which only SQLite counts."""

    queries: int = 0
    steps: int = 0

    def step(self):
        self.steps += 1


@contextmanager
def effort():
    spent = Effort()
    watch = getattr(connection.connection, "set_progress_handler", lambda *_: None)
    watch(spent.step, 1)
    try:
        with CaptureQueriesContext(connection) as queries:
            yield spent
    finally:
        watch(None, 1)
    spent.queries = len(queries)


def compacted(owner, turns):
    chat = conversations.start(owner)
    facts = ["The spare key is under the pot.", "Noted.", "The gate code is 7391.", "Noted."]
    fill(chat, [*facts, *numbered(turns, "The ferry leaves at nine.")])
    compactions.compact_and_wait(chat)
    recall.index(chat)
    ask(chat, "Where is the spare key?")
    return chat


def efforts(client, chat):
    def visit(method, name, *arguments, **form):
        with effort() as spent:
            assert method(reverse(name, args=arguments), form).status_code in (200, 204)
        return spent

    def call(action, *arguments):
        with effort() as spent:
            action(*arguments)
        return spent

    reply = chat.branch().last()
    yield "open", visit(client.get, "chat", chat.pk)
    yield "scroll back", visit(client.get, "older", chat.pk, 40)
    yield "jump", visit(client.get, "message", chat.pk, 40)
    yield "marker", visit(client.get, "marker", chat.markers().last().pk)
    yield "receipt", visit(client.get, "receipt", reply.pk)
    yield "panel", call(Tab(chat.pk).context)
    yield "upkeep", call(upkeep.after_reply, str(chat.pk), "en")
    with patch("chat.replies.runner.start") as start:
        yield (
            "send",
            visit(client.post, "send", chat.pk, text="And the gate code?", send_id=uuid4()),
        )
        asked = start.call_args.args[0]
        yield "request", call(requests.prepare, asked, requests.Terms(), None)
        yield "new messages", call(Tab(chat.pk).messages, [asked.parent_id, asked.pk])
        yield "stop", visit(client.post, "stop", chat.pk)
        yield "regenerate", visit(client.post, "regenerate", asked.pk)
        messages.stop(chat)
    yield "switch branch", visit(client.post, "switch-branch", asked.pk)


def test_everyday_actions_cost_the_same_in_a_chat_ten_times_as_long(client, owner, model):
    short = dict(efforts(client, compacted(owner, 150)))
    long = dict(efforts(client, compacted(owner, 1_500)))
    grown = {
        name: (short[name], spent)
        for name, spent in long.items()
        if spent.queries != short[name].queries or spent.steps > short[name].steps + 3_000
    }
    assert not grown


def test_few_queries_stand_before_the_first_word(client, owner, model):
    spent = dict(efforts(client, compacted(owner, 150)))
    assert sum(spent[name].queries for name in ("send", "request", "new messages")) <= 49


def test_clearing_takes_the_same_queries_in_a_chat_ten_times_as_long(owner):
    def queries(turns):
        chat = conversations.start(owner)
        fill(chat, numbered(turns))
        with effort() as spent:
            erasure.clear(chat)
        assert not chat.messages.exists()
        return spent.queries

    assert queries(600) == queries(60)


def test_the_copies_in_a_continued_chat_are_erased_together(owner, model):
    chat = compacted(owner, 150)
    fill(chat, numbered(60))
    copies = conversations.continue_in_new_chat(chat).messages
    with effort() as spent:
        erasure.clear(chat)
    assert not copies.exclude(status=Message.Status.FORGOTTEN).exists()
    assert spent.queries < copies.count()


def test_a_continued_chat_is_copied_together(owner, model):
    chat = compacted(owner, 150)
    fill(chat, numbered(60))
    with effort() as spent:
        copies = list(conversations.continue_in_new_chat(chat).branch())
    assert [each.parent_id for each in copies] == [None, *(each.pk for each in copies[:-1])]
    assert spent.queries < len(copies)
