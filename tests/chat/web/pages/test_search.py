import subprocess
from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from chat import recall
from chat.actions import conversations, erasure
from chat.web.pages.search import MOST_MESSAGES
from tests.support.recalling import attach, say, small_talk


def search(client, query):
    return client.get(reverse("search"), {"q": query}).text


def indexed(chat, *texts):
    said = say(chat, *texts)
    recall.index(chat)
    return said


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("ferry", "<mark>Ferry</mark>"),
        ("oban fer", "<mark>Fer</mark>ry"),
        ("creme", "<mark>crème</mark>"),
        ("STRASSE", "<mark>Straße</mark>"),
        ("护照", "我的<mark>护照</mark>"),
        ("err_4012", "<mark>ERR_4012</mark>"),
        ('"ferry" * -(oban): \'', "<mark>Oban</mark>"),
    ],
)
def test_a_search_links_to_the_message_and_marks_the_words(client, chat, query, marked):
    indexed(chat, "Hello.", "Ferry to Oban, crème, Straße, 我的护照, ERR_4012")
    page = search(client, query)
    assert marked in page
    assert page.count("<li>") == 1
    assert reverse("message", args=[chat.pk, 1]) in page


@pytest.mark.parametrize("query", ["ferry bus", "&|!", "\0", "ferry " + "x" * 5000])
def test_a_search_says_when_no_message_has_all_the_words(client, chat, query):
    indexed(chat, "The ferry.", "The bus.")
    assert "No message has all of" in search(client, query)


def test_the_snippet_is_taken_from_around_the_match_and_stays_text(client, chat):
    indexed(chat, "Padding here. " * 500 + "The <b>ferry</b> is red. " + "More. " * 500)
    page = search(client, "ferry")
    assert "&lt;b&gt;<mark>ferry</mark>&lt;/b&gt; is red." in page
    assert page.count("Padding") < 5


def test_only_ones_own_chats_are_searched(client, member):
    indexed(conversations.start(member), "The ferry.")
    assert "<li>" not in search(client, "ferry")


def test_a_chat_is_found_by_its_title(client, chat):
    chat.title, chat.active_at = "Été à Oban", timezone.now()
    chat.save()
    assert chat.get_absolute_url() in search(client, "ete oban")


def test_a_common_word_gives_the_newest_and_says_that_there_are_more(client, chat):
    small_talk(chat, MOST_MESSAGES + 1)
    recall.index(chat)
    page = search(client, "garden")
    assert f"Row {MOST_MESSAGES} " in page
    assert "Row 0 " not in page
    assert "More messages match" in page


def test_a_message_on_another_branch_opens_by_switching_to_it(client, chat, model):
    [old] = indexed(chat, "The ferry.")
    chat.messages.update(on_branch=False)
    indexed(chat, "The bus.")
    address = reverse("open-on-branch", args=[old.pk])
    assert address in search(client, "ferry")
    assert client.post(address).url == reverse("message", args=[chat.pk, 0])
    assert list(chat.branch()) == [old]


@pytest.mark.parametrize(
    "erase",
    [
        erasure.forget,
        lambda message: erasure.clear(message.conversation),
        lambda message: erasure.delete(message.conversation),
    ],
)
def test_erased_words_leave_the_index_and_the_disk(client, chat, owner, model, erase):
    other = conversations.start(owner)
    indexed(other, "Apples and zebras stay.")
    [secret] = indexed(chat, "The password is Quokkaberry.")
    attach(secret, "a.txt", ["Quokkaberry again."])
    indexed(chat, "Noted.")
    assert "<li>" in search(client, "quokkaberry")
    erase(secret)
    assert "<li>" not in search(client, "quokkaberry")
    assert "<li>" in search(client, "zebras")
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        # Read by another process: closing the file in this one would drop SQLite's locks on it.
        files = database.parent.glob(f"{database.name}*")
        stored = subprocess.run(["cat", *files], capture_output=True, check=True).stdout.lower()
        assert b"zebras" in stored
        assert b"kkaberry" not in stored
