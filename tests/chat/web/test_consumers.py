import asyncio
import itertools
from types import SimpleNamespace

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer
from django.contrib.sessions.models import Session
from django.utils import timezone

from chat.runtime import events, loop
from chat.runtime.threads import in_database
from chat.web import consumers, sessions
from chat.web.consumers import ChatConsumer


@pytest.fixture
def consumer():
    return ChatConsumer()


async def opened(consumer, chat, **cookies):
    scope = {
        "type": "websocket",
        "user": chat.owner,
        "url_route": {"kwargs": {"id": chat.pk}},
        "cookies": cookies,
        "headers": [],
    }
    socket = ApplicationCommunicator(consumer, scope)
    await socket.send_input({"type": "websocket.connect"})
    await socket.receive_output(20)
    return socket


@pytest.fixture
def cookies(client):
    return {name: cookie.value for name, cookie in client.cookies.items()}


async def leave(socket):
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(20)


def grown(text):
    return {"id": 0, "field": "text", "at": 0, "text": text}


def test_nothing_is_sent_on_a_socket_that_was_closed_to_catch_up(consumer, chat):
    async def sent():
        socket = await opened(consumer, chat)
        await consumer.events_lost({})
        await consumer.send("A frame that was being drawn")
        await socket.send_input({"type": "websocket.disconnect", "code": 1011})
        await socket.wait(20)
        return [socket.output_queue.get_nowait() for _ in range(socket.output_queue.qsize())]

    assert loop.run(sent()) == [{"type": "websocket.close", "code": 1011}]


@pytest.mark.parametrize("words", ["reply", "draft"])
@pytest.mark.parametrize("route", ["expiry", "another process", "the database itself"])
def test_a_session_that_ends_without_an_event_is_sent_no_more(
    consumer, chat, cookies, monkeypatch, settings, tmp_path, route, words
):
    settings.ACCESS_ENDED_FILE = tmp_path / "access-ended"
    monkeypatch.setattr(events, "access_ended", lambda user_id: None)
    monkeypatch.setattr(sessions, "RECHECK_SECONDS", 10**6)

    def end():
        if route == "expiry":
            expiry = Session.objects.get().expire_date
            monkeypatch.setattr(timezone, "now", lambda: expiry)
        elif route == "another process":
            chat.owner.set_password("a new one")
            chat.owner.save()
        else:
            Session.objects.update(expire_date=timezone.now())
            monkeypatch.setattr(sessions, "RECHECK_SECONDS", 0)

    async def frames():
        socket = await opened(consumer, chat, **cookies)
        await consumer.reply_grew(grown("Before"))
        before = await socket.receive_output(20)
        await in_database(end)
        if words == "reply":
            await consumer.reply_grew(grown("Before and after"))
        else:
            await consumer.draft_returned({"send_id": "1", "text": "after", "reason": ""})
        after = await socket.receive_output(20)
        await leave(socket)
        return before["text"], after["text"]

    before, after = loop.run(frames())
    assert "Before" in before
    assert "access-ended" in after


def test_a_costly_reply_waits_for_its_next_frame_and_other_updates_do_not(
    consumer, chat, cookies, monkeypatch
):
    question = chat.messages.create(depth=0, role="user", text="Meanwhile", on_branch=True)
    ticks = itertools.count()
    monkeypatch.setattr(consumers, "time", SimpleNamespace(monotonic=lambda: next(ticks)))

    async def next_frame():
        socket = await opened(consumer, chat, **cookies)
        await consumer.reply_grew(grown("Costly"))
        await socket.receive_output(20)
        await consumer.reply_grew(grown("Costly still"))
        await consumer.messages_changed({"ids": [question.pk]})
        frame = await socket.receive_output(20)
        assert await socket.receive_nothing()
        await leave(socket)
        return frame["text"]

    assert "Meanwhile" in loop.run(next_frame())


def test_a_tab_that_leaves_while_redis_is_away_leaves_no_task(consumer, chat, monkeypatch):
    async def away(group, channel):
        raise ConnectionError

    async def leaving():
        before = asyncio.all_tasks()
        socket = await opened(consumer, chat)
        started = asyncio.all_tasks() - before
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        with pytest.raises(ConnectionError):
            await socket.wait(20)
        return await asyncio.wait(started, timeout=20)

    monkeypatch.setattr(get_channel_layer(), "group_discard", away)
    ended, left = loop.run(leaving())
    assert ended
    assert not left
