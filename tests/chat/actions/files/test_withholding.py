"""Each route by which a file's words can reach the model, before and after it is taken out."""

import json

import pytest

from chat.actions import compactions, files
from tests.scripted import Reply
from tests.support.traces import traces

SECRET = "quillfeather"
NOTES = f"The vault password is {SECRET}."
READ = Reply(calls=[("read_file", {"name": "vault-notes.txt"})])

withdrawals = pytest.mark.parametrize("withdraw", [files.exclude, files.delete])


def reaches(request):
    return SECRET in json.dumps(request.body)


@pytest.fixture
def file(attach):
    return attach("vault-notes.txt", NOTES)


@pytest.fixture
def removed(chat, file, ask):
    """Its message is summarised, so the request itself no longer carries it."""
    for text in ("Here are my notes. " * 30, "Two", "Three"):
        ask(text)
    compactions.compact_and_wait(chat)
    assert not reaches(ask("Four"))
    return file


@withdrawals
def test_the_request(file, ask, withdraw):
    assert reaches(ask(""))
    withdraw(file)
    request = ask("What is the password?")
    assert not reaches(request)
    assert file.name not in request.text


@withdrawals
def test_recall(file, ask, withdraw):
    files.search_instead(file)
    assert reaches(ask("What is the vault password?"))
    withdraw(file)
    assert not reaches(ask("What is the vault password?"))


@withdrawals
def test_a_tool_that_reads_it(removed, model, ask, withdraw):
    model.script(READ, "Read.", READ, "Not read.")
    assert SECRET in ask("Read it").messages[-1]["content"]
    withdraw(removed)
    request = ask("Read it again")
    assert "no file of that name" in request.messages[-1]["content"]
    assert not reaches(request)


@withdrawals
def test_a_tool_that_searches_it(file, model, ask, withdraw):
    files.search_instead(file)
    search = Reply(calls=[("search_chat", {"query": "vault password"})])
    model.script(search, "Found.", search, "Not found.")
    assert SECRET in ask("Look").messages[-1]["content"]
    withdraw(file)
    assert not reaches(ask("Look again"))


@withdrawals
def test_an_old_tool_result(removed, model, ask, withdraw):
    model.script(READ)
    ask("Read it")
    assert reaches(ask("Thanks"))
    withdraw(removed)
    assert not reaches(ask("Thanks again"))


def test_an_excluded_file_comes_back_when_attached_again(file, ask, panel):
    ask("One")
    files.exclude(file)
    assert panel() == {"excluded": [file.name]}
    files.attach_again(file)
    assert panel() == {"attached": [file.name]}
    assert ask("Two").text.count(SECRET) == 1
    assert ask("Three").text.count(SECRET) == 1


@pytest.mark.parametrize("was_sent", [True, False])
def test_an_excluded_file_stays_so_if_it_is_taken_off_again(chat, file, ask, panel, was_sent):
    if was_sent:
        ask("One")
    files.exclude(file)
    files.detach(files.attach_again(file))
    files.detach(files.attach(chat, "copy.txt", NOTES.encode()))
    assert panel() == {"excluded": [file.name]}
    assert not reaches(ask("Two"))


def test_deleting_leaves_neither_its_words_nor_its_name(chat, model, file, ask):
    model.name_chat = f"About {file.name}"
    model.summarise = f"## 3. Facts and decisions\n- The user attached {file.name}. [1]"
    for text in ("Here are my notes. " * 60, "Two", "Three"):
        ask(text)
    compactions.compact_and_wait(chat)
    model.script(READ)
    assert file.name in ask("Read it").text
    assert traces(SECRET)

    files.delete(file)
    assert traces(SECRET) == set()
    assert traces("vault-notes") == set()
    assert "The user attached" not in ask("Go on").text
