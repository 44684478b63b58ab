from contextlib import closing

import pytest
from django.db import connection

from chat import tasks
from chat.actions import compactions, conversations, erasure, files, messages, pins
from chat.models import Conversation, Message
from chat.replies import records
from chat.runtime import events
from chat.runtime.errors import Refusal
from chat.web.pages.tab import Tab
from tests.scripted import Error, Reply
from tests.support import drafting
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


@pytest.fixture
def continued(model, chat):
    """A chat whose opening summary has the secret, from the first message of `chat`."""
    history(chat, [(f"Never move the {SECRET} tank.", "Noted."), ("Never fly at night.", "Noted.")])
    history(chat, 10)
    compactions.compact_and_wait(chat)
    continued = conversations.continue_in_new_chat(chat)
    assert SECRET in continued.branch()[0].text
    return continued


def test_forget_reaches_what_a_tool_read_of_a_carried_summary(model, chat, continued):
    model.script(Reply(calls=[("read_message", {"number": 1})]), "Read it.")
    ask(continued, "Read the summary.")
    assert SECRET in model.requests[-1].messages[-1]["content"]
    erasure.forget(chat.branch()[0])
    ask(continued, "Go on")
    assert SECRET not in str(model.requests[-1].body)
    assert traces(SECRET) == set()


def test_forget_reaches_the_pins_that_took_its_words_from_a_carried_summary(model, chat, continued):
    opening = continued.branch()[0]
    pins.pin(continued, f"Never move the {SECRET} tank.", source=opening)
    pins.pin(continued, "Never fly at night.", source=opening)
    compactions.compact_and_wait(continued)
    newest = conversations.continue_in_new_chat(continued)
    erasure.forget(chat.branch()[0])
    for each in continued, newest:
        ask(each, "Go on")
        assert SECRET not in str(model.requests[-1].body)
        assert "Never fly at night." in model.requests[-1].system
    assert traces(SECRET) == set()


@pytest.mark.parametrize("where", ["earlier", "continued"])
def test_a_pin_goes_with_a_copied_message_in_either_chat(model, chat, where):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    pins.pin_message(history(chat, [("Where is the key?", f"Under the {SECRET} tank.")]))
    continued = conversations.continue_in_new_chat(chat)
    erasure.forget((chat if where == "earlier" else continued).branch().last())
    ask(continued, "Go on")
    assert SECRET not in str(model.requests[-1].body)


def test_a_tab_that_was_offline_learns_of_an_erasure_in_the_earlier_chat(model, chat):
    answer = history(chat, [("Well?", f"The key is under the {SECRET} tank.")])
    history(chat, 10)
    model.script_summaries("- They talked about the harbour [4]")
    compactions.compact_and_wait(chat)
    continued = conversations.continue_in_new_chat(chat)
    model.script(Reply(calls=[("search_chat", {"query": f"{SECRET} tank"})]), "Found it.")
    ask(continued, "Search for it.")
    erasure.forget(answer)
    assert "Found it." in Tab(continued.pk).catch_up(continued.version)


def test_deleting_a_file_has_the_tabs_erase_their_rewritten_statements(model, chat, monkeypatch):
    file = files.attach(chat, "lease.txt", b"The deposit is 7731 crowns.").file
    ask(chat, "Never share lease.txt with anyone.")
    history(chat, 10)
    compactions.compact_and_wait(chat)
    continued = conversations.continue_in_new_chat(chat)
    assert "lease.txt" in continued.branch()[0].text
    told = set()
    monkeypatch.setattr(events, "erased", lambda chat_id, what: told.add(chat_id))
    files.delete(file)
    assert told == {chat.pk, continued.pk}


def test_forget_takes_its_words_out_of_a_strike_that_cites_another_message(model, chat):
    turns = [(f"We call it the {SECRET}.", "Noted."), ("Is the tank full?", "The tank is full.")]
    history(chat, turns)
    history(chat, 10)
    model.script_summaries(f"- The {SECRET} tank is full [3]")
    summary = compactions.compact_and_wait(chat).summary
    [index] = [n for n, line in enumerate(summary.statements) if "tank is full" in line.text]
    assert summary.statements[index].first > 0
    compactions.strike(chat, summary.pk, index)
    erasure.forget(chat.branch()[0])
    assert traces(SECRET) == set()


def test_a_question_that_a_continued_chat_has_copied_is_not_taken_back(model, chat):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    model.script(Reply("So", then="hang"))
    question = messages.send(chat, "Read this.")
    conversations.continue_in_new_chat(chat)
    records.return_to_draft(question.children.get(), "The file is too large.")
    assert "Read this." in Tab(chat.pk).timeline()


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


def test_a_continued_chat_takes_no_document_name_from_another_branch(model, chat):
    drafting.write(chat, "Write a letter to my landlady.", drafting.LETTER)
    asked, titled = drafting.write(
        chat, "Give it a heading.", f"# On {SECRET}\n\n{drafting.LETTER}"
    )
    assert SECRET in chat.documents.get().name
    messages.edit(asked, "Thanks.")
    settle()
    drafting.bury(chat)
    conversations.continue_in_new_chat(chat)
    erasure.forget(titled)
    assert traces(SECRET) == set()
