"""`longthread context` prints what a send would, and stores nothing."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chat.actions import compactions, conversations, files, pins
from chat.actions.previews import preview
from chat.runtime.errors import Refusal
from tests.support.histories import history, prose
from tests.support.talking import ask

QUESTION = "What did I say about the harbour ferry?"


def attach(chat, number):
    return files.attach(chat, f"{number}.txt", prose(120, number).encode()).file


def sent(chat, number):
    file = attach(chat, number)
    ask(chat, "Here is a file.")
    return chat.knowledge.files.get(pk=file.pk)


def excluded_and_staged(chat, number):
    files.exclude(file := sent(chat, number))
    files.attach_again(file)


def compacted(chat, number):
    history(chat, 6)
    compactions.compact_and_wait(chat)


def shortens_itself(chat, on):
    conversations.configure(chat, instructions="", threshold=90, shortens_itself=on)


STEPS = [
    lambda chat, number: history(chat, 5),
    lambda chat, number: ask(chat, f"And the orchard, number {number}?"),
    lambda chat, number: pins.pin(chat, f"Rule {number}."),
    lambda chat, number: files.search_instead(sent(chat, number)),
    lambda chat, number: files.exclude(sent(chat, number)),
    attach,
    sent,
    excluded_and_staged,
    compacted,
]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 40), st.lists(st.sampled_from(STEPS), max_size=4), st.booleans())
def test_the_preview_is_the_request(model, owner, turns, steps, automatic):
    chat = conversations.start(owner)
    conversations.rename(chat, "Named, so that no title is asked for")
    history(chat, turns)
    for number, step in enumerate(steps):
        step(chat, number)
    shortens_itself(chat, automatic)
    try:
        [body] = preview(chat, [QUESTION])
    except Refusal:
        assert ask(chat, QUESTION).status == "held"
    else:
        model.requests.clear()
        ask(chat, QUESTION)
        assert body == model.requests[0].body


def test_with_automatic_shortening_off_it_shortens_nothing(model, chat):
    shortens_itself(chat, False)
    with pytest.raises(Refusal, match="automatic shortening is off"):  # noqa: PT012
        for turns in range(1, 100):
            history(chat, 1)
            [body] = preview(chat, [QUESTION])
            assert len(body["messages"]) == 2 * turns + 1


def test_it_stores_nothing_and_calls_no_model(model, chat):
    history(chat, 60)
    attach(chat, 1)
    [first, second] = preview(chat, [QUESTION, QUESTION])
    assert first == second
    assert "Summary of the earlier chat" in first["messages"][0]["content"]
    assert (chat.messages.count(), chat.compactions.count()) == (120, 0)
    assert chat.attachments.get().message is None
    assert not model.requests
