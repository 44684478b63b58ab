from contextlib import closing

import pytest
from django.db import connection

from chat import tasks
from chat.actions import compactions, conversations, erasure, files, messages, pins
from chat.models import Conversation, Message
from chat.runtime.errors import Refusal
from tests.scripted import Error, Reply
from tests.support.histories import history
from tests.support.talking import ask, settle
from tests.support.traces import traces

SECRET = "zanzibarquokka"


@pytest.fixture
def question(model, chat):
    """A secret that has spread everywhere it can."""
    model.name_chat = f"About {SECRET}"
    files.attach(chat, f"{SECRET}.txt", f"{SECRET} in a file".encode())
    first = ask(chat, f"The password is {SECRET}, version one.").parent
    question = messages.edit(
        first, f"The password is {SECRET}. Our gate 42 is in Bergen, by {SECRET}."
    )
    settle()
    model.script(Reply(calls=[("search_chat", {"query": f"password {SECRET}"})]), "Found it.")
    ask(chat, "Search for the password.")
    pins.pin_message(question)
    history(chat, 10)
    model.script_summaries(
        f"- The password is {SECRET} [0]\n- Gate 42 is in Bergen, by {SECRET} [0]"
    )
    compaction = compactions.compact_and_wait(chat)
    compactions.strike(chat, compaction.summary_id, 0, rewritten=f"Really {SECRET}")
    ask(conversations.continue_in_new_chat(chat), "Go on")
    ask(chat, "What is the password?")
    assert traces(SECRET) >= {
        "CarriedSummary",
        "Conversation",
        "File",
        "Message",
        "Piece",
        "Pin",
        "Strike",
        "Summary",
        "ToolCall",
    }
    return question


def test_forget_erases_every_version_and_all_that_was_derived(model, chat, question):
    depths = list(chat.branch().values_list("depth", flat=True))
    erasure.forget(question)

    assert traces(SECRET) == set()
    assert list(chat.branch().values_list("depth", flat=True)) == depths
    assert chat.markers().get().summary.written
    for each in Conversation.objects.all():
        assert ask(each, "What is the password?").status == "done"
        assert SECRET not in str(model.requests[-1].body)


def test_clear_erases_everything_but_the_settings(model, chat, question):
    conversations.configure(chat, instructions="Be brief.", threshold=80, shortens_itself=True)
    erasure.clear(chat)

    assert traces(SECRET) == set()
    ask(chat, "Hello")
    assert [m["role"] for m in model.requests[-1].messages] == ["system", "user"]
    assert model.requests[-1].system == "Be brief."


def test_delete_leaves_no_trace(chat, question):
    erasure.delete(chat)
    assert traces(SECRET) == set()
    assert not Conversation.objects.filter(pk=chat.pk).exists()


@pytest.mark.parametrize("erase", ["forget", "clear", "delete"])
def test_erasure_reaches_what_a_continued_chat_searched_for(model, chat, erase):
    question = ask(chat, f"The key is under the {SECRET} tank.").parent
    history(chat, 10)
    compactions.compact_and_wait(chat)
    continued = conversations.continue_in_new_chat(chat)
    model.script(Reply(calls=[("search_chat", {"query": "key tank"})]), "Found it.")
    ask(continued, "Search for it.")
    assert SECRET in model.requests[-1].messages[-1]["content"]

    getattr(erasure, erase)(question if erase == "forget" else chat)

    assert traces(SECRET) == set()
    ask(continued, "Where is the key?")
    assert SECRET not in str(model.requests[-1].body)


def test_what_a_reader_kept_on_the_disk_goes_with_the_next_sweep(model, chat):
    ask(chat, SECRET)
    with closing(connection.copy()) as reader, reader.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT count(*) FROM chat_message")
        erasure.clear(chat)
        cursor.execute("ROLLBACK")
    tasks.sweep()
    assert traces(SECRET) == set()


def test_a_title_that_the_user_gave_stays(model, chat):
    ask(chat, "Hello")
    conversations.rename(chat, "Ferries")
    erasure.clear(chat)
    chat.refresh_from_db()
    assert chat.title == "Ferries"


@pytest.mark.parametrize("erase", [erasure.forget, lambda reply: erasure.clear(reply.conversation)])
def test_a_reply_erased_while_it_streams_stays_erased(model, chat, erase):
    model.script(Reply(SECRET, then="hang"))
    messages.send(chat, "Go")
    model.wait_for(lambda: chat.branch().last().text)
    erase(Message.objects.get(role="assistant"))
    settle()
    assert traces(SECRET) == set()


def test_forgetting_a_question_stops_its_reply(model, chat):
    model.script(Reply("So you say", then="hang"))
    question = messages.send(chat, SECRET)
    model.wait_for(lambda: chat.branch().last().text)
    erasure.forget(question)
    assert chat.branch().last().status == "stopped"


def test_a_reply_to_a_forgotten_question_is_not_tried_again(model, chat):
    history(chat, 1)
    model.script(Error(400))
    failed = ask(chat, SECRET)
    erasure.forget(failed.parent)
    with pytest.raises(Refusal, match="no question"):
        messages.retry(failed)
