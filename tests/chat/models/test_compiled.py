import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.db.models import Model
from django.utils import timezone

from chat import connections, recall
from chat.actions import compactions, conversations, files, pins
from chat.actions import messages as sending
from chat.models import Conversation, Message, ToolServer
from chat.models.compiled import compiled
from chat.web.pages.tab import Tab
from tests.scripted import Reply
from tests.support.histories import fill, numbered
from tests.support.processes import eventually
from tests.support.talking import ask, settle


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


def test_it_is_built_at_first_use_and_read_each_time(chats):
    built = []

    @compiled
    def title(chat):
        built.append(chat)
        return Conversation.objects.filter(pk=chat).values_list("title", flat=True)

    for chat in chats:
        for name in (f"Before {chat.pk}", f"After {chat.pk}"):
            conversations.rename(chat, name)
            assert title(chat.pk) == [name]
    assert len(built) == 2  # The second time shows that nothing in it changes.


def test_threads_get_their_own_rows_from_their_own_connections(chats):
    def ids(chat):
        try:
            return {Conversation.load(chat.pk).pk for _ in range(200)}
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(ids, chats)) == [{chat.pk} for chat in chats]


@pytest.mark.parametrize(
    "build",
    [
        lambda depth: Message.objects.filter(depth__lt=depth) if depth else Message.objects.all(),
        lambda depth: Message.objects.none() if depth == 0 else Message.objects.all(),
        lambda depth: Message.objects.filter(text=f"Number {depth}"),
        lambda depth: Message.objects.filter(depth=depth, created_at__lt=timezone.now()),
    ],
    ids=["tested", "compared", "formatted", "with the time"],
)
def test_a_misuse_raises(db, build):
    with pytest.raises(TypeError, match="A compiled query"):
        compiled(build)(4)


@pytest.mark.parametrize("value", [None, True, [4]])
def test_an_argument_of_another_type_raises(db, value):
    with pytest.raises(TypeError, match="A compiled query takes no positional"):
        compiled(lambda depth: Message.objects.filter(depth=depth))(value)


def loaded(row):
    """All that a row brought from the database, with its related rows."""
    if not isinstance(row, Model):
        return row
    related = [field for field in row._meta.concrete_fields if field.is_relation]
    values = {name: value for name, value in vars(row).items() if not name.startswith("_")}
    return values, [loaded(getattr(row, f.name)) for f in related if f.is_cached(row)]


def use_every_part_of(chat, model):
    """Leaves a reply running and another waiting for it, until the event is set."""
    model.resize(16_384)
    fill(chat, numbered(150))
    compactions.compact_and_wait(chat)
    conversations.switch_model(chat, connections.startup_model())
    server = ToolServer.objects.create(owner=chat.owner, name="Shop", url=model.root, tools=[])
    chat.tool_switches.create(server=server)
    pins.pin(chat, "The ferry leaves at nine.")
    files.attach(chat, "times.txt", b"Nine and noon.")
    script = "\n".join(f"print('Ferry {number} leaves at', {number} + 8)" for number in range(30))
    model.script(Reply(calls=[("read_file", {"name": "times.txt"})]), f"```python\n{script}\n```")
    reply = ask(chat, "Write a script.")
    recall.index(chat)
    Tab(chat.pk).messages([reply.parent_id, reply.pk])
    model.script(Reply(until=(go_on := threading.Event()), rest="Yes."))
    send_id = uuid4()
    for _ in range(2):
        sending.send(chat, "Is it right?", send_id=send_id)
    sending.send(chat, "And short?")
    eventually(chat.messages.filter(waits_for="turn").exists)
    files.attach(chat, "fares.txt", b"Four crowns.")
    chat.enclosures.create(message=reply)
    return go_on


def test_each_of_the_products_queries_gives_what_its_plain_form_does(
    client, chat, model, monkeypatch
):
    def recorded(query, *values, **choices):
        calls.add((query, values, tuple(choices.items())))
        return run(query, *values, **choices)

    calls, run, with_rows = set(), compiled.__call__, set()
    monkeypatch.setattr(compiled, "__call__", recorded)
    go_on = use_every_part_of(chat, model)
    client.get(chat.get_absolute_url())
    for query, values, choices in calls.copy():
        if plain := list(map(loaded, query.build(*values, **dict(choices)))):
            with_rows.add(query)
        assert list(map(loaded, run(query, *values, **dict(choices)))) == plain
    go_on.set()
    settle()
    modules = [module for name, module in sys.modules.items() if name.startswith("chat.")]
    every = {each for module in modules for each in vars(module).values() if type(each) is compiled}
    assert [query.build for query in every - with_rows] == []
