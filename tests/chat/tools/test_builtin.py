import re

import pytest

from chat import connections, recall, tools
from chat.actions import conversations, erasure, files
from chat.context.sizes import schemas_size
from chat.context.values import Preamble, position
from chat.models import Message
from chat.tools import records
from chat.tools.results import Result
from knowledge import tokens
from knowledge.models import File
from tests.support.workshop import add_message, open_turn, run_one

LOG = "\n".join(f"Day {n}: the tide reached {n * 7} centimetres. 潮位 🌊" for n in range(120))


def attach(chat, name, text, **fields):
    message = add_message(chat, "user", "Here is a file.")
    file = chat.knowledge.files.create(
        name=name, text=text, size=len(text), sha256=str(hash(text)), status="ready", **fields
    )
    chat.attachments.create(message=message, file=file, position=position(message.depth))
    return file


def test_the_schemas_cost_little(chat):
    offered = tools.schemas(chat, connections.resolve(chat))
    assert [schema.name for schema in offered] == ["search_chat", "read_file", "read_message"]
    assert schemas_size(Preamble(tools=offered)) <= 210


def test_a_file_is_read_to_its_end_by_following_the_notes(chat):
    file = attach(chat, "Tides.txt", LOG)
    reply, read, start = open_turn(chat), "", 0
    while start is not None:
        call = run_one(reply, "read_file", room=400, name="tides.txt", start=start)
        assert tokens.count(call.sent) == call.sent_tokens <= 400
        assert list(call.files.all()) == [file]
        text, _, note = call.sent.partition("\n[Clipped at ")
        read += text
        start = int(re.search(r'"Tides.txt", start=(\d+)', note)[1]) if note else None
    assert read == LOG


def test_a_message_is_read_to_its_end_by_following_the_notes(chat):
    message = add_message(chat, "user", LOG)
    reply, read, start = open_turn(chat), "", 0
    while start is not None:
        call = run_one(reply, "read_message", room=400, number=message.depth + 1, start=start)
        assert call.sent_tokens <= 400
        assert list(call.messages.all()) == [message]
        text, _, note = call.sent.partition("\n[Clipped at ")
        read += text
        start = int(re.search(r"read_message\(1, start=(\d+)", note)[1]) if note else None
    assert read == LOG


def test_a_message_that_cannot_be_read_gets_the_reason(chat):
    erasure.forget(add_message(chat, "user", LOG))
    reply = open_turn(chat)
    for number, cause in [(1, "erased"), (0, "from 1 to"), (10**30, "from 1 to"), ("x", "whole")]:
        assert cause in run_one(reply, "read_message", number=number).sent


def test_a_pdf_is_read_from_a_page(chat):
    attach(chat, "a.pdf", "First.Second.", places=[[0, "page 1"], [6, "page 2"]])
    reply = open_turn(chat)
    assert run_one(reply, "read_file", name="a.pdf", page=2).sent == "Second."
    assert "no page 3" in run_one(reply, "read_file", name="a.pdf", page=3).sent


def test_of_two_files_with_one_name_the_newer_is_read(chat):
    attach(chat, "plan.txt", "Old plan")
    attach(chat, "plan.txt", "New plan")
    assert run_one(open_turn(chat), "read_file", name="plan.txt").sent == "New plan"


@pytest.mark.parametrize("start", [-1, 99, "soon", [1]])
def test_a_bad_start_is_explained(chat, start):
    attach(chat, "plan.txt", "The plan")
    call = run_one(open_turn(chat), "read_file", name="plan.txt", start=start)
    assert call.status == "failed"
    assert call.sent.startswith("Error: start ")


def test_only_this_branchs_files_that_are_not_excluded_are_read_or_named(chat, owner):
    attach(conversations.start(owner), "elsewhere.txt", "Another chat")
    shown = attach(chat, "shown.txt", "Open")
    attach(chat, "excluded.txt", "Private", excluded=True)
    attach(chat, "edited.txt", "Another branch").attachments.get()
    Message.objects.filter(pk=chat.branch().last().pk).update(on_branch=False)
    reply = open_turn(chat)
    for name in ("excluded.txt", "edited.txt", "elsewhere.txt"):
        call = run_one(reply, "read_file", name=name)
        assert call.sent == "Error: this chat has no file of that name. Its files: shown.txt"
        assert list(call.files.all()) == [shown]


@pytest.mark.parametrize("withdraw", [files.exclude, files.delete])
def test_a_stored_result_cannot_be_paged_once_its_file_is_withdrawn(chat, withdraw):
    file = attach(chat, "code.txt", "The safe opens with 4471.")
    reply = open_turn(chat)
    first = run_one(reply, "read_file", name="code.txt")
    second = run_one(reply, "read_file", name=f"result-{first.position}")
    assert "4471" in second.sent
    withdraw(File.objects.get(pk=file.pk))
    for call in (first, second):
        refused = run_one(reply, "read_file", name=f"result-{call.position}")
        assert refused.sent == "Error: the user has withdrawn what this result quotes."


def test_what_is_erased_while_a_call_reads_it_is_not_stored(chat):
    file = attach(chat, "code.txt", "4471")
    call = run_one(open_turn(chat), "read_file", name="missing")
    chat.tool_calls.update(status="running")
    read = Result(file.text, files=frozenset([file.pk]))
    file.delete()
    records.finish(call, read, 100)
    assert chat.tool_calls.get().result == "Error: what it read was erased meanwhile."


def test_search_quotes_this_branch_and_records_its_sources(chat):
    said = add_message(chat, "user", "The ferry leaves at nine.")
    add_message(chat, "assistant", "The ferry was cancelled.", on_branch=False)
    add_message(chat, "assistant", "Noted.")
    attach(chat, "ferry.txt", "The ferry costs twelve euros.", searched=True, excluded=True)
    searched = attach(chat, "port.txt", "The ferry docks at pier four.", searched=True)
    reply = open_turn(chat, "When is my ferry?")
    recall.index(chat)
    call = run_one(reply, "search_chat", query="ferry")
    assert "leaves at nine" in call.sent
    assert "pier four" in call.sent
    assert not re.search("cancelled|twelve|ferry.txt|When is", call.sent)
    assert said in call.messages.all()
    assert list(call.files.all()) == [searched]


def test_search_says_when_it_has_nothing(reply):
    assert run_one(reply, "search_chat", query="zebra").sent.startswith("Nothing in this chat")
    assert run_one(reply, "search_chat").status == "failed"
