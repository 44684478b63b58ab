from datetime import UTC, datetime

import pytest

from chat.models import Conversation
from knowledge import tokens
from tests.support.exports import NOON, asking, bring, bring_one, plain, result, texts


def test_system_messages_become_the_instructions(owner):
    chat = bring_one(owner, plain({"role": "system", "content": "Be brief."}, "Hello"))
    assert (chat.title, chat.instructions, texts(chat)) == ("Bread", "Be brief.", ["Hello"])


def test_neighbours_of_one_role_stay_apart(owner):
    roles = ["assistant", "assistant", "user", "user"]
    chat = bring_one(owner, [{"role": role, "content": "Again"} for role in roles])
    assert [message.role for message in chat.branch()] == roles


def test_tool_rounds_fold_into_one_reply_though_their_ids_repeat(owner):
    chat = bring_one(
        owner,
        plain(
            "Weigh it",
            asking("a", "b", said="Weighing."),
            result("b", "200 g"),
            result("a", "100 g"),
            asking("a"),
            result("a", [{"type": "text", "text": "300 g"}]),
            {"role": "assistant", "content": "600 g in all."},
        ),
    )
    assert texts(chat) == ["Weigh it", "600 g in all."]
    assert list(chat.branch().last().tool_calls.values_list("round", "said", "sent")) == [
        (0, "Weighing.", "100 g"),
        (0, "", "200 g"),
        (1, "", "300 g"),
    ]


def test_a_call_without_a_result_is_unknown_and_a_stray_result_is_reported(owner):
    (chat,), report = bring(owner, plain("Weigh it", asking("a"), result("z", "1 g")))
    call = chat.tool_calls.get()
    assert call.status == "unknown"
    assert call.sent.startswith("Outcome unknown")
    assert report.skips() == [("Tool results without a call", 1)]


def test_content_may_be_parts_and_no_address_is_fetched(owner):
    parts = [
        {"type": "text", "text": "See"},
        {"type": "image_url", "image_url": {"url": "https://example.com/loaf.png"}},
        {"type": "file", "file": {"filename": "a.txt", "file_data": "data:text/plain;base64,cnll"}},
    ]
    chat = bring_one(owner, plain({"role": "user", "content": parts}))
    assert texts(chat) == ["See\n\n[Not in the export: image]"]
    assert chat.attachments.get().file.text == "rye"


def test_text_that_no_database_takes_is_stored_and_counted(owner):
    chat = bring_one(owner, plain("a\0b \udc00 <|endoftext|>"))
    message = chat.branch().get()
    assert message.text == "ab ? <|endoftext|>"
    assert message.tokens == tokens.count(message.text)


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-15T12:00:00Z",
        "2024-03-15 13:00:00+01:00",
        "2024/03/15 12:00",
        "15/03/2024 12:00",
        "March 15, 2024 12:00 PM",
        "Fri, 15 Mar 2024 12:00:00 GMT",
        NOON,
        NOON * 1000,
        str(NOON),
    ],
)
def test_dates_are_read_however_they_are_spelled(owner, written):
    chat = bring_one(owner, plain({"role": " User", "content": "Hi", "created_at": written}))
    assert chat.branch().get().created_at == chat.active_at == datetime(2024, 3, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"role": "narrator", "content": "Hi"}, "Its role is “narrator”"),
        ({"role": "user", "text": "Hi"}, "It has no “content”"),
        ({"role": "user", "content": "Hi", "created_at": "01/02/2024"}, "“01/02/2024” is not"),
        ({"role": "user", "content": "Hi", "created_at": "March"}, "“March” is not"),
        ({"role": "assistant", "tool_calls": [{"id": "a"}]}, "Each of its “tool_calls”"),
        (7, "It must be an object"),
    ],
)
def test_a_bad_message_is_named_and_spoils_only_its_chat(owner, message, cause):
    (chat,), report = bring(owner, [plain("Hello", message), plain("Sound")])
    assert report.faults[0].startswith(f"Chat 1: Message 2: {cause}")
    assert list(Conversation.objects.all()) == [chat]
