import pytest
import regex
from django.urls import reverse
from pytest_django.asserts import assertContains

from chat import recall
from chat.actions import conversations, erasure, files
from chat.models import Conversation
from chat.web.pages import find
from tests.support.histories import fill, numbered, prose


def written(chat, *texts):
    said = fill(chat, texts)
    recall.index(chat, embeds=False)
    return said


def match(chat, query, number=1):
    return find.match(Conversation.objects.get(pk=chat.pk), query, number)


def test_matches_go_round_from_the_newest_message_to_the_files(chat):
    written(chat, "A red kite", "Noted.", "The kite is red", "A blue kite")
    file = files.attach(chat, "notes.txt", f"A kite. {prose(80)} One red kite.".encode()).file
    file.refresh_from_db()
    found = [match(chat, "red kite", number) for number in range(5)]
    assert [(each.number, each.total, each.depth) for each in found] == [
        (3, 3, None),
        (1, 3, 2),
        (2, 3, 0),
        (3, 3, None),
        (1, 3, 2),
    ]
    assert file.text[found[0].span[0] - 4 :].startswith("red kite.")


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("Le CAFÉ est là", "cafe", ["CAFÉ"]),
        ("Le cafe\u0301 est là", "café LA", ["cafe\u0301", "là"]),
        ("Un Œuf, die Straße, ein ﬁlter", "oeuf strasse filter", ["Œuf", "Straße", "ﬁlter"]),
        ("The harbourmaster", "harb", ["harb"]),
        ("Raised ERR_4012 twice", "4012", ["4012"]),
        ("Это МОСКВА", "москва", ["МОСКВА"]),
        ("我住在北京市用Python", "北京 python", ["北京", "Python"]),
        ("It costs $5.50 (net)", "$5.50 (", ["5", "50"]),
        ("A concatenation", "cat", []),
        ("Cats and dogs", "cat dogs", []),
    ],
)
def test_the_index_new_messages_and_files_all_find_and_mark_the_same(chat, text, query, marked):
    written(chat, text, "-")
    files.attach(chat, "notes.txt", text.encode())
    fill(chat, [text])
    found = match(chat, query)
    assert (found.total - found.in_files, bool(found.in_files)) == (
        (2, True) if marked else (0, False)
    )
    assert not marked or regex.findall(found.pattern, text) == marked


def test_other_chats_other_branches_and_erased_words_are_not_found(chat, owner):
    written(conversations.start(owner), "A zebra")
    first, *_ = written(chat, "A zebra", "Noted.", "One more zebra", "Noted.")
    chat.messages.create(parent=first, depth=1, role="assistant", text="Zebra", on_branch=False)
    file = files.attach(chat, "notes.txt", b"zebra").file
    recall.index(chat, embeds=False)
    assert match(chat, "zebra").total == 3
    erasure.forget(first)
    files.delete(file)
    assert match(chat, "zebra").total == 1


def test_it_says_when_the_count_is_not_whole(client, chat):
    files.attach(chat, "log.txt", b"zebra crossing\n" * (find.MOST_IN_A_FILE + 1))
    fill(chat, numbered(30))
    response = client.get(reverse("find", args=[chat.pk]), {"q": "zebra"})
    assertContains(response, f"1 of {find.MOST_IN_A_FILE}+")
    assertContains(response, "Still indexing")


@pytest.mark.parametrize(
    "query", ["", '"*', "\0", "_", "a OR NOT b", "'&|!:*", "e " * 5_000, "\u0301", "ǅ ½ ª"]
)
def test_no_query_is_read_as_syntax(client, chat, query):
    written(chat, "The ferry", "Noted.")
    response = client.get(reverse("find", args=[chat.pk]), {"q": query, "number": -(10**30)})
    assert response.text.strip() == "" or "No match" in response.text
