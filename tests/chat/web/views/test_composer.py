from uuid import uuid4

import pytest
from pytest_django.asserts import assertContains

from tests.support.histories import fill, numbered


@pytest.fixture
def send(client, chat, model):
    def send(text):
        data = {"text": text, "send_id": uuid4().hex}
        return client.post(f"/chat/{chat.pk}/send/", data, headers={"HX-Request": "true"})

    return send


@pytest.mark.parametrize(
    "text", ["/usr/bin is full", " /compact", "/ or \\", "/2 of it", "a\n/help"]
)
def test_what_only_looks_like_a_command_is_sent(send, chat, model, text):
    assert send(text).status_code == 204
    model.wait_for(lambda: model.titles)
    assert chat.branch().first().text == text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("/compcat", "There is no command /compcat."),
        ("/clear my doubts", "Send /clear by itself"),
        ("/Compact", "There is nothing to shorten"),
        (" \n", "Write a message or attach a file first."),
        ("x" * 1_000_001, "1,000,000 characters"),
    ],
    ids=["unknown", "clear with text", "nothing to compact", "empty", "too long"],
)
def test_bad_input_is_refused_with_its_cause(send, chat, text, reason):
    response = send(text)
    assertContains(response, reason, status_code=422)
    assert response["HX-Retarget"] == "#notices"
    assert not chat.messages.exists()


def test_compact_passes_its_focus_to_the_summariser(send, chat, model):
    fill(chat, numbered(8, "We walked along the river to the mill. " * 8))
    send("/COMPACT the ferry times")
    model.wait_for(chat.compactions.exists)
    assert "the ferry times" in model.summaries[0].text


def test_clear_erases_nothing_until_it_is_confirmed(send, chat):
    fill(chat, numbered(1))
    assert "clear" in send("/clear")["HX-Trigger"]
    assert chat.messages.count() == 2
