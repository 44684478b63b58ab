import asyncio

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer
from django.contrib.sessions.models import Session
from django.utils import timezone

from chat.runtime import loop
from chat.web import sessions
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


def test_nothing_is_sent_on_a_socket_that_was_closed_to_catch_up(consumer, chat):
    async def sent():
        socket = await opened(consumer, chat)
        await consumer.events_lost({})
        await consumer.send("A frame that was being drawn")
        await socket.send_input({"type": "websocket.disconnect", "code": 1011})
        await socket.wait(20)
        return [socket.output_queue.get_nowait() for _ in range(socket.output_queue.qsize())]

    assert loop.run(sent()) == [{"type": "websocket.close", "code": 1011}]


def test_a_session_that_ends_without_an_event_is_sent_no_more(chat, client, monkeypatch):
    async def first_frame():
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        socket = await opened(ChatConsumer(), chat, **cookies)
        await socket.send_input({"type": "websocket.receive", "text": '{"version": null}'})
        frame = await socket.receive_output(20)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(20)
        return frame["text"]

    monkeypatch.setattr(sessions, "RECHECK_SECONDS", 0)
    assert "access-ended" not in loop.run(first_frame())
    Session.objects.update(expire_date=timezone.now())
    assert "access-ended" in loop.run(first_frame())


def test_a_tab_that_leaves_while_redis_is_away_leaves_no_task(consumer, chat, monkeypatch):
    async def away(group, channel):
        raise ConnectionError

    async def leave():
        before = asyncio.all_tasks()
        socket = await opened(consumer, chat)
        started = asyncio.all_tasks() - before
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        with pytest.raises(ConnectionError):
            await socket.wait(20)
        return await asyncio.wait(started, timeout=20)

    monkeypatch.setattr(get_channel_layer(), "group_discard", away)
    ended, left = loop.run(leave())
    assert ended
    assert not left
