"""Between compactions a request only grows at its end, so a server reads little anew."""

from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from chat import recall
from chat.actions import compactions, conversations, documents, erasure, files, messages
from chat.replies import receipts
from chat.state import transcripts
from knowledge import tokens
from tests.scripted import Reply
from tests.support import drafting
from tests.support.histories import history, say
from tests.support.talking import ask, settle

CODE, KEY = "The booking code is QX-4471.", "The spare key is under the blue pot."


@pytest.fixture
def chat(model, chat):
    model.resize(16_000)
    history(chat, [(CODE, "Noted.")])
    history(chat, 20)
    history(chat, [(KEY, "Noted.")])
    history(chat, 30)
    compactions.compact_and_wait(chat)
    recall.index(chat)
    return chat


def grows(earlier, later):
    return later.messages[: len(earlier.messages)] == earlier.messages


def test_what_was_recalled_stays_with_its_turn(model, chat):
    for text in (
        "What is the booking code?",
        "Thanks!",
        "Where is the spare key?",
        "And the code?",
    ):
        ask(chat, text)
    assert all(grows(*pair) for pair in pairwise(model.requests))
    assert [model.requests[-1].text.count(f"User: {fact}") for fact in (CODE, KEY)] == [1, 1]


def test_a_tool_loop_keeps_the_cache(model, chat):
    model.script(Reply(calls=[("read_file", {"name": "none.txt"})]), "Done.")
    ask(chat, "What is the booking code?")
    ask(chat, "Thanks!")
    assert len(model.requests) == 3
    assert all(grows(*pair) for pair in pairwise(model.requests))


def test_regenerating_sends_the_same_request(model, chat):
    ask(chat, "What is the booking code?")
    messages.regenerate(ask(chat, "Where is the spare key?"))
    settle()
    assert model.requests[-1].messages == model.requests[-2].messages


def test_it_has_a_share_of_the_meter_and_is_in_later_receipts(model, chat):
    ask(chat, "What is the booking code?")
    reply = ask(chat, "Thanks!")
    meter = transcripts.context_state(chat).meter
    shares = {share.title: share.tokens for share in meter.shares}
    assert shares.pop("Recalled") > 0
    assert sum(shares.values()) == pytest.approx(meter.used, abs=len(shares))
    [recalled] = [part for part in receipts.rebuild(reply) if part.title == "Recalled"]
    assert recalled.lines[0].text in model.requests[-1].text


def test_when_room_runs_short_it_goes_all_at_once_and_sets_off_no_compaction(model, chat):
    for text in ("What is the booking code?", "Remind me, what did I say about the harbour?"):
        ask(chat, text)
    assert model.requests[-1].text.count("<recalled>") == 2
    ask(chat, "la " * 2_000)
    assert "<recalled>" not in model.requests[-1].text
    assert chat.compactions.count() == 1


@pytest.mark.parametrize("depth", [0, -2], ids=["its source", "its question"])
def test_forgetting_outranks_the_cache(model, chat, depth):
    ask(chat, "What is the booking code?")
    erasure.forget(list(chat.branch())[depth])
    ask(chat, "Thanks!")
    assert f"User: {CODE}" not in model.requests[-1].text


def test_excluding_outranks_the_cache(model, chat):
    files.attach(chat, "pump.txt", b"The impeller is bronze.")
    files.search_instead(chat.knowledge.files.get())
    ask(chat, "What is the impeller made of?")
    assert "bronze" in model.requests[-1].text
    files.exclude(chat.knowledge.files.get())
    assert not transcripts.context_state(chat).transcript.recollections
    ask(chat, "Thanks!")
    assert "bronze" not in model.requests[-1].text


def test_each_day_opens_with_its_date_and_the_last_is_today_where_the_user_is(model, owner):
    chat, now = conversations.start(owner), timezone.now()
    say(chat, "First.", "Yes.", "Second.", "Yes.", created_at=now - timedelta(days=3))
    # At any hour, one of these two has another date than UTC.
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        with timezone.override(zone):
            ask(chat, "Third.")
            today = timezone.localdate()
        said = [each["content"] for each in model.requests[-1].messages if each["role"] == "user"]
        assert said[:3] == [
            f"[Today is {today - timedelta(days=3):%A, %Y-%m-%d}.]\n\nFirst.",
            "Second.",
            f"[Today is {today:%A, %Y-%m-%d}.]\n\nThird.",
        ]
        assert said[3:] in ([], ["Third."])


def test_a_version_that_is_no_longer_current_leaves_the_request(model, owner):
    model.resize(16_000)
    chat = conversations.start(owner)
    drafting.revise(chat, 1, 2)
    drafting.bury(chat)
    ask(chat, "Show me tides.py")
    assert drafting.script(2) in model.requests[-1].text
    documents.mark_current(drafting.found(chat)["tides.py"].versions[0])
    ask(chat, "Add a docstring to tides.py")
    assert drafting.script(1) in model.requests[-1].text
    assert drafting.script(2) not in model.requests[-1].text


def test_a_turn_keeps_its_document_when_a_tool_result_crowds_out_what_is_carried(model, owner):
    model.resize(16_000)
    chat = conversations.start(owner)
    drafting.revise(chat, 1)
    history(chat, [("And the log?", "la " * 1_500)])
    manual = history(chat, [("And the manual?", "do " * 3_000)])
    history(chat, 40)
    drafting.bury(chat)
    ask(chat, "Show me tides.py")
    documents.stage_message(manual)
    ask(chat, "Thanks!")
    model.script(*[Reply(calls=[("read_message", {"number": 4})])] * 5, "Done.")
    model.requests.clear()
    ask(chat, "Add a docstring to tides.py")
    assert "do do do" in model.requests[0].text
    assert "do do do" not in model.requests[-1].text
    assert [request.text.count(drafting.script(1)) for request in model.requests] == [1] * 6


def test_the_model_is_told_that_a_message_was_sent_along(model, chat):
    documents.stage_message(chat.branch()[0])
    ask(chat, "Thanks!")
    assert f"(message 1, which the user sends along)\nUser: {CODE}" in model.requests[-1].question


def test_a_kept_document_takes_nothing_from_a_look_back(model, owner):
    model.resize(16_000)
    chat = conversations.start(owner)
    drafting.revise(chat, 1)
    history(chat, 40)
    drafting.bury(chat)
    documents.keep(chat.documents.get())
    ask(chat, "Remind me what I said about the orchard and the lantern")
    assert tokens.count(model.requests[-1].question) > 3_000
