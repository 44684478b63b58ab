"""Strikes, rewrites and pins last, and the marker offers only what can work."""

import json

import pytest

from chat.actions import branches, compactions, erasure, messages, pins
from chat.compaction import summary_jobs
from chat.runtime.errors import Refusal
from chat.transfer import exporting
from tests.scripted import Error, Reply
from tests.support.exports import bring_one
from tests.support.histories import history
from tests.support.talking import ask, settle, summary_sent
from tests.support.traces import traces

NOTES = "- The sofa budget is 900 euros.\n- The van comes on Friday."
OTHER_WORDS = "- Up to €900 may go on a sofa.\n- The van comes on Friday."


@pytest.fixture
def talk(model, chat):
    model.summarise = NOTES
    history(chat, [("I can spend 900 euros on the sofa.", "So 900 euros for the sofa.")])
    history(chat, [("The van comes on Friday.", "Noted.")])
    history(chat, 8)


def strike(chat, words, rewritten=""):
    summary = chat.markers().last().summary
    index = next(n for n, line in enumerate(summary.statements) if words in line.text)
    compactions.strike(chat, summary.pk, index, rewritten)


def undo_and_focus(chat):
    compactions.undo(chat.markers().get())
    compactions.compact_and_wait(chat, "money")
    return chat


def forget_another(chat):
    erasure.forget(chat.branch()[7])
    return chat


def forget_its_echo(chat):
    erasure.forget(chat.branch()[1])
    return chat


def try_again(chat):
    summary_jobs.retry(chat)
    return chat


def export_and_import(chat):
    export, owner = json.loads("".join(exporting.export(chat, "json"))), chat.owner
    erasure.delete(chat)
    return undo_and_focus(bring_one(owner, export))


@pytest.mark.parametrize("first", [NOTES, Error(400, "No.")], ids=["written", "digest"])
@pytest.mark.parametrize(
    "route", [undo_and_focus, forget_another, forget_its_echo, try_again, export_and_import]
)
def test_a_struck_line_stays_gone_in_other_words_too(model, chat, talk, first, route):
    model.summarise = first
    compactions.compact_and_wait(chat)
    strike(chat, "900", rewritten="The sofa budget is 450 euros.")
    model.summarise = OTHER_WORDS
    model.summaries.clear()

    text = summary_sent(model, route(chat))

    assert "The van comes on Friday." in text
    assert "900" not in text
    assert "450" in model.requests[-1].system
    assert not any("900" in request.question for request in model.summaries)


def test_what_the_user_says_after_a_strike_stands(model, chat, talk):
    compactions.compact_and_wait(chat)
    strike(chat, "900")
    history(chat, [("The sofa budget is 900 euros after all.", "Noted.")])
    history(chat, 8)
    compactions.compact_and_wait(chat)
    assert "900" in summary_sent(model, chat)


def test_a_strike_is_erased_with_the_words_that_it_holds(chat, talk):
    compactions.compact_and_wait(chat)
    strike(chat, "900")
    erasure.forget(chat.branch()[0])
    erasure.forget(chat.branch()[1])
    assert not traces("sofa")


def test_the_marker_tells_checked_from_quoted_and_why_lines_are_missing(client, model, chat, talk):
    model.summarise = f"{NOTES}\n- The van costs 75 euros."
    compaction = compactions.compact_and_wait(chat)
    strike(chat, "900", rewritten="The sofa budget is 450 euros.")
    page = " ".join(client.get(f"/compactions/{compaction.pk}/").text.split())
    assert "checked</span>" in page.partition("The van comes on Friday.")[2].partition("</li>")[0]
    assert "quoted</span>" in page.partition("“Question 2.”")[2].partition("</li>")[0]
    assert 'does not bear out</span> <span class="muted">1<' in page
    assert 'You struck it</span> <span class="muted">1<' in page
    summary = chat.markers().get().summary
    assert "900" not in client.get(f"/summaries/{summary.pk}/omissions/{summary.end}/").text


def test_a_pin_holds_on_the_branches_that_have_its_message(model, chat, talk):
    original = chat.branch()[0]
    pins.pin_message(original)
    pins.pin(chat, "Be brief.")
    messages.edit(original, "I can spend 450 euros.")
    settle()
    assert "900" not in model.requests[-1].text
    assert "Be brief." in model.requests[-1].system
    branches.switch_to(original)
    ask(chat, "Go on")
    assert "900" in model.requests[-1].system


def test_a_pinned_reply_has_its_words_before_a_tool_call(model, chat):
    model.script(Reply("I will look.", calls=[("search_chat", {"query": "sofa"})]), "Not found.")
    pins.pin_message(ask(chat, "Search for the sofa."))
    assert chat.pins.get().text == "I will look.\n\nNot found."


def test_another_try_keeps_the_focus_and_the_next_summary_does_not(model, chat, talk):
    model.script_summaries(Error(400, "No."))
    compactions.compact_and_wait(chat, "the van")
    summary_jobs.retry(chat)
    assert "focus on: the van" in model.summaries[1].question
    assert not summary_jobs.job_of(chat).focus


def test_undo_is_offered_only_where_it_can_work(client, chat, talk):
    url = f"/compactions/{compactions.compact_and_wait(chat).pk}/"
    assert "Undo" in client.get(url).text
    history(chat, 10)
    assert "Undo" not in client.get(url).text


def test_compacting_up_to_a_covered_message_says_that_it_is_summarised(chat, talk):
    compactions.compact_and_wait(chat)
    with pytest.raises(Refusal, match="Already summarised"):
        compactions.compact(chat, up_to=chat.branch()[2])


def test_a_marker_returns_to_where_it_happened(chat, talk):
    compactions.compact_and_wait(chat)
    question, reply = list(chat.branch())[-2:]
    messages.regenerate(reply)
    settle()
    other_reply = chat.branch().last()
    messages.edit(question, "Another way")
    settle()
    places = [chat.markers().get().shown_after]
    for message in other_reply, reply:
        branches.switch_to(message)
        places.append(chat.markers().get().shown_after)
    assert places == [17, 18, 19]
