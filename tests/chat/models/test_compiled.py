from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from chat.actions import conversations
from chat.models import Conversation, Message
from chat.models.compiled import compiled
from tests.support.histories import fill, numbered


def messages(chat, first, text, depths, *, role):
    found = Message.objects.filter(conversation=chat, depth__gte=first, depth__in=depths, role=role)
    return found.exclude(text=text).select_related("conversation").order_by("depth")


def whole(rows):
    return [
        [getattr(each, field.attname) for field in each._meta.concrete_fields]
        for row in rows
        for each in (row, row.conversation)
    ]


@pytest.fixture
def chats(owner):
    chats = [conversations.start(owner) for _ in range(2)]
    for chat in chats:
        fill(chat, numbered(3))
    return chats


def test_each_call_gives_the_rows_of_its_own_queryset(chats):
    rows, counts = compiled(messages), set()
    for chat in chats:
        for first, text in [(0, "'; %s --"), (2, chat.branch().last().text)]:
            for depths in [(), (4,), (5, 0, 1), (2, 3, 4)]:
                for role in Message.Role:
                    arguments = chat.pk, first, text, depths
                    expected = whole(messages(*arguments, role=role))
                    assert whole(rows(*arguments, role=role)) == expected
                    counts.add(len(expected) // 2)
    assert counts == {0, 1, 2}


def test_it_is_built_once_and_read_each_time(chats):
    built = []

    @compiled
    def title(chat):
        built.append(chat)
        return Conversation.objects.filter(pk=chat).values_list("title", flat=True)

    for chat in chats:
        for name in (f"Before {chat.pk}", f"After {chat.pk}"):
            conversations.rename(chat, name)
            assert title(chat.pk) == [name]
    assert len(built) == 1


def test_threads_get_their_own_rows_from_their_own_connections(chats):
    def loaded(chat):
        try:
            return {Conversation.load(chat.pk).pk for _ in range(200)}
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(loaded, chats)) == [{chat.pk} for chat in chats]
