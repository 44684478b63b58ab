"""On a server that reads slowly, recall has a price, and the cache is warmed between turns."""

import threading

import pytest
from django.db import connection

from chat import connections, llm, recall
from chat.actions import compactions, messages
from chat.compaction import summary_jobs, warming
from chat.compaction.shortening import shorten
from chat.llm.values import ChatMessage, Request
from chat.models import Compaction, Conversation, LanguageModel
from chat.replies import waiting
from chat.runtime import loop
from knowledge import tokens
from tests.scripted import Error, Reply
from tests.support.histories import history
from tests.support.processes import eventually
from tests.support.talking import ask, settle

LOOK_BACK = "Remind me, what did I say about the harbour ferry?"


def on_llama_cpp(model, chat, speed):
    model.llama_cpp, model.read_speed = True, speed
    loop.run(connections.detect(connections.resolve(chat)))


@pytest.fixture
def long_chat(model, chat):
    model.resize(16_000)
    model.counter = tokens.count
    history(chat, 90)
    compactions.compact_and_wait(chat)
    recall.index(chat)
    return chat


def recalled(request):
    return tokens.count(request.question.partition("</recalled>")[0])


def page(client, chat):
    return client.get(chat.get_absolute_url()).text


def test_a_fast_server_gets_all_the_recall(model, long_chat, client):
    on_llama_cpp(model, long_chat, speed=5_000)
    ask(long_chat, "Thanks!")
    ask(long_chat, LOOK_BACK)
    assert recalled(model.requests[-1]) > 3_000
    assert "cut short" not in page(client, long_chat)


@pytest.mark.parametrize(("speed", "most"), [(20, 1_200), (120, 1_800)])
def test_a_slow_one_gets_less_and_the_reply_says_so(model, long_chat, client, speed, most):
    on_llama_cpp(model, long_chat, speed)
    ask(long_chat, "Thanks!")
    reply = ask(long_chat, LOOK_BACK)
    assert most - 200 < recalled(model.requests[-1]) <= most + 50
    assert "Recall was cut short" in page(client, long_chat)

    client.post(f"/messages/{reply.pk}/further/")
    settle()
    assert recalled(model.requests[-1]) > 7_000
    assert "cut short" not in page(client, long_chat)


def test_without_timings_the_speed_is_learned_from_the_wait(model, long_chat):
    model.script(Reply("Noted.", delay=0.3))
    ask(long_chat, "Thanks!")
    assert 0 < LanguageModel.objects.get().reading_speed <= model.requests[-1].tokens / 0.3


def test_a_reply_shows_the_tokens_that_came_from_the_cache(model, long_chat, client):
    ask(long_chat, "Thanks!")
    ask(long_chat, "Bye!")
    assert f"{model.requests[-1].cached:,} from the cache" in page(client, long_chat)


def test_while_a_long_request_is_read_the_page_gives_its_size(
    model, long_chat, client, monkeypatch
):
    monkeypatch.setattr(waiting, "CHECKS", 500)
    model.script(Reply(until=(go_on := threading.Event()), rest="Noted."))
    messages.send(long_chat, "Thanks!")
    eventually(lambda: "The model is reading" in page(client, long_chat))
    go_on.set()
    settle()
    assert "The model is reading" not in page(client, long_chat)


def test_after_a_compaction_a_local_server_reads_ahead(model, long_chat):
    on_llama_cpp(model, long_chat, speed=20)
    warming.warm_cache(str(long_chat.pk))
    ask(long_chat, "Thanks!")
    ahead, turn = model.requests
    assert (ahead.max_tokens, ahead.messages[:-1]) == (1, turn.messages[:-1])
    assert turn.tokens - turn.cached < 50


def test_a_server_that_may_bill_reads_nothing_ahead(model, long_chat):
    warming.warm_cache(str(long_chat.pk))
    assert not model.requests


def test_a_reply_goes_before_reading_ahead(model, long_chat):
    on_llama_cpp(model, long_chat, speed=20)
    model.script(Reply(then="hang"), Reply(until=(go_on := threading.Event()), rest="Noted."))
    ahead = threading.Thread(target=warming.warm_cache, args=[str(long_chat.pk)])
    ahead.start()
    model.wait_for(lambda: model.requests)
    messages.send(long_chat, "Thanks!")
    model.wait_for(lambda: model.requests[0].abandoned)
    go_on.set()
    ahead.join()
    settle()
    assert long_chat.branch().last().text == "Noted."


def test_reading_ahead_goes_before_a_summary_that_is_under_way(model, chat):
    def write():
        summary_jobs.request_job(Conversation.objects.get(pk=chat.pk), end=10)
        connection.close()

    on_llama_cpp(model, chat, speed=20)
    history(chat, 10)
    model.script_summaries(Reply("- Question 1", then="hang"), " was put first.")
    (writer := threading.Thread(target=write)).start()
    model.wait_for(lambda: model.summaries)
    shorten(chat, Compaction.Trigger.USER, up_to=10)
    writer.join()

    [ahead] = model.requests
    assert ahead.max_tokens == 1
    assert "Summary of the earlier chat" in ahead.text
    assert model.summaries[0].abandoned
    assert model.summaries[1].messages[-1]["content"] == "- Question 1"
    assert "Question 1 was put first." in chat.markers().get().summary.text


def test_a_server_that_will_not_go_on_with_a_summary_starts_it_again(model, chat):
    on_llama_cpp(model, chat, speed=20)
    model.script(Error(400, "Assistant response prefill is incompatible with it."), "All of it.")
    request = Request((ChatMessage("user", "Sum it up."),), 100)
    answer = loop.run(llm.complete(connections.resolve(chat).endpoint, request, ["Half"]))
    assert answer.text == "All of it."
