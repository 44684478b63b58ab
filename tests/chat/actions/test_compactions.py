import pytest

from chat.actions import branches, compactions, conversations, erasure, messages, pins
from chat.runtime.errors import Refusal
from chat.state import transcripts
from tests.support.histories import history, prose
from tests.support.talking import ask, settle, summary_sent

NOTES = "- The ferry leaves at nine [0]\n- The cabin costs 80 euros [2]"


@pytest.fixture
def compacted(model, chat):
    model.script_summaries(NOTES)
    history(chat, [("Our ferry leaves at nine.", "Noted."), ("A cabin costs 80 euros.", "Yes.")])
    history(chat, 9)
    return compactions.compact_and_wait(chat)


def sent(model, chat):
    ask(chat, "?")
    return model.requests[-1].text


def test_compact_works_at_any_fill_and_keeps_the_newest_turn(model, chat):
    history(chat, 3, words=40)
    assert compactions.compact_and_wait(chat).summary_reach == 4
    assert chat.branch()[4].text in sent(model, chat)


@pytest.mark.parametrize("turns", [0, 1])
def test_compact_says_when_there_is_nothing_to_shorten(model, chat, turns):
    history(chat, turns)
    with pytest.raises(Refusal, match="nothing to shorten"):
        compactions.compact(chat)


def test_compact_twice_has_nothing_left_to_shorten(chat, compacted):
    with pytest.raises(Refusal, match="nothing to shorten"):
        compactions.compact(chat)


def test_compact_up_to_a_message_covers_its_whole_turn(model, chat):
    history(chat, 10)
    compactions.compact(chat, up_to=chat.branch()[4])
    assert chat.markers().get().summary_reach == 6


def test_the_opened_marker_tells_what_happened_and_links_to_sources(client, model, chat, compacted):
    page = client.get(f"/compactions/{compacted.pk}/").text
    assert f"{compacted.tokens_before:,} → {compacted.tokens_after:,} tokens" in page
    assert "Older messages were summarised" in page
    assert "The cabin costs 80 euros" in page
    assert ">#3</a>" in page
    assert f"scripted · {model.summaries[0].tokens:,} tokens in" in page


def test_what_the_summary_left_out_can_be_pinned(client, model, chat):
    history(chat, [(f"Berth {n} has code QX-{n}71.", prose(40, n)) for n in range(40)])
    compacted = compactions.compact_and_wait(chat)
    n = max(n for n in range(20) if f"QX-{n}71" not in compacted.summary.text)
    url = f"/summaries/{compacted.summary_id}/omissions/{2 * n + 1}/"
    assert f"<mark>QX-{n}71</mark>" in client.get(url).text

    client.post(f"/chat/{chat.pk}/pin/{2 * n}/", {"sentence": chat.branch()[2 * n].text})
    assert f"QX-{n}71" not in client.get(url).text
    ask(chat, "?")
    assert f"Berth {n} has code QX-{n}71." in model.requests[-1].system


def test_a_pin_past_the_share_is_refused(model, chat):
    with pytest.raises(Refusal, match=r"pins \(\d+\)"):
        pins.pin(chat, prose(600))
    assert not chat.pins.exists()


def test_a_struck_statement_does_not_come_back_with_the_next_summary(model, chat, compacted):
    compactions.strike(chat, compacted.summary_id, 1)
    assert "cabin costs" not in summary_sent(model, chat)
    history(chat, 10)
    compactions.compact_and_wait(chat)
    text = summary_sent(model, chat)
    assert "The ferry leaves at nine" in text
    assert "cabin costs" not in text


def test_a_rewritten_statement_becomes_a_pin(client, model, chat, compacted):
    client.post(
        f"/summaries/{compacted.summary_id}/0/rewrite/", {"text": "The ferry leaves at ten"}
    )
    assert "at nine" not in summary_sent(model, chat)
    assert "The ferry leaves at ten" in model.requests[-1].system


def test_undo_sends_the_messages_again(model, chat, compacted):
    compactions.undo(compacted)
    text = sent(model, chat)
    assert all(message.text in text for message in list(chat.branch())[:-1])
    assert "The ferry leaves" not in text


def test_undo_says_why_where_the_chat_would_be_too_full(model, chat, compacted):
    history(chat, 8)
    with pytest.raises(Refusal, match=r"would be \d+% full"):
        compactions.undo(compacted)


def test_a_larger_window_offers_to_lift_what_it_does_not_need(client, model, chat, compacted):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    assert "Send them again" not in client.get(chat.get_absolute_url()).text
    model.resize(32_768)
    assert "Send them again" in client.get(chat.get_absolute_url()).text

    client.post(f"/chat/{chat.pk}/lift/")
    assert transcripts.in_force(chat) is None
    assert "Question 2." in sent(model, chat)


def test_a_branch_from_before_the_cut_never_sees_the_summary(model, chat, compacted):
    original = chat.branch()[2]
    messages.edit(original, "Another way")
    settle()
    assert [m["content"] for m in model.requests[-1].messages][1:] == ["Noted.", "Another way"]

    branches.switch_to(original)
    assert chat.branch().count() == 22
    assert "The cabin costs 80 euros" in sent(model, chat)


def test_a_branch_from_after_the_cut_keeps_the_summary_and_its_marker(model, chat, compacted):
    messages.regenerate(chat.branch().last())
    settle()
    assert "The cabin costs 80 euros" in model.requests[-1].text
    assert chat.markers().get().shown_after == 20


def test_a_send_goes_to_the_branch_that_its_tab_showed(model, chat):
    shown = history(chat, 2)
    messages.edit(chat.branch()[2], "Another way")
    settle()
    ask(chat, "From the old tab", parent_id=shown.pk)
    assert "Answer 1." in model.requests[-1].text
    assert "Another way" not in model.requests[-1].text


def test_a_continued_chat_starts_from_the_summary_the_tail_and_the_pins(model, chat, compacted):
    pins.pin(chat, "Never book a night ferry.")
    new = conversations.continue_in_new_chat(chat)
    text = sent(model, new)
    assert "The ferry leaves at nine" in text
    assert chat.branch().last().text in text
    assert "Never book a night ferry." in model.requests[-1].system
    assert "Answer 2." not in text


def test_a_struck_statement_does_not_come_back_with_an_earlier_summary(model, chat, compacted):
    history(chat, 3)
    latest = compactions.compact_and_wait(chat)
    texts = [statement.text for statement in latest.summary.statements]
    compactions.strike(chat, latest.summary_id, texts.index("The cabin costs 80 euros"))
    compactions.undo(latest)
    text = summary_sent(model, chat)
    assert "The ferry leaves at nine" in text
    assert "cabin costs" not in text


def test_undo_is_refused_alike_after_the_earlier_summary_was_erased(model, chat, compacted):
    history(chat, 11)
    latest = compactions.compact_and_wait(chat)
    with pytest.raises(Refusal, match="would be"):
        compactions.undo(latest)
    erasure.forget(chat.branch()[1])
    with pytest.raises(Refusal, match="would be"):
        compactions.undo(latest)
