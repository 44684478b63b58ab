import threading

import pytest

from chat.actions import conversations, messages
from chat.runtime.errors import Refusal
from tests.scripted import Error, Reply
from tests.support.talking import ask, settle


@pytest.fixture
def occupy(model, owner, settings):
    """Starts as many replies as the owner may have at once, and returns their chats."""
    settings.MAX_REPLIES_AT_ONCE = 2
    release = threading.Event()

    def occupy():
        model.answer = Reply("Half", until=release)
        chats = [conversations.start(owner) for _ in range(2)]
        for each in chats:
            messages.send(each, "Take your time")
        return chats

    yield occupy
    release.set()
    settle()


@pytest.mark.parametrize(
    "action",
    [
        lambda reply: messages.send(reply.conversation, "One more"),
        lambda reply: messages.edit(reply.parent, "In other words"),
        messages.regenerate,
        messages.continue_reply,
        messages.retry,
    ],
    ids=["send", "edit", "regenerate", "continue", "retry"],
)
def test_no_action_starts_a_reply_past_the_limit(model, chat, occupy, action):
    model.script(Error(400, "No."))
    failed = ask(chat, "Hello")
    occupy()
    with pytest.raises(Refusal, match="2 of your replies are being written"):
        action(failed)
    assert list(chat.messages.order_by("pk").values_list("status", "on_branch")) == [
        ("done", True),
        ("failed", True),
    ]


def test_stopping_a_reply_makes_room_for_another(model, chat, occupy):
    messages.stop(occupy()[0])
    messages.send(chat, "My turn")
    model.wait_for(lambda: any(each.question == "My turn" for each in model.requests))


def test_the_limit_is_each_persons_own(model, member, occupy):
    occupy()
    messages.send(conversations.start(member), "My turn")
    model.wait_for(lambda: any(each.question == "My turn" for each in model.requests))
