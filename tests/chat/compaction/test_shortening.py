import threading

import pytest

from chat.actions import compactions, conversations, files, messages, pins
from chat.context import summaries, wording
from chat.replies import upkeep
from chat.runtime.errors import Refusal
from chat.state import transcripts
from tests.scripted import Reply
from tests.support.histories import history, prose
from tests.support.talking import ask, settle


def talk_until_shortened(chat, words=120):
    before = chat.compactions.count()
    for n in range(100):
        assert ask(chat, f"Turn {n}. {prose(words, 1000 + n)}").status == "done"
        if chat.compactions.count() > before:
            return chat.compactions.last()
    pytest.fail("The chat never shortened itself.")


def test_a_file_goes_first_and_no_summary_is_written_if_that_is_enough(model, chat):
    files.attach(chat, "log.txt", prose(1_300).encode())
    ask(chat, "Here is the log.")
    compaction = talk_until_shortened(chat)
    ask(chat, "Go on")

    assert list(compaction.freed) == ["shrink"]
    assert compaction.removed_files == [0]
    assert not model.summaries
    sent = model.requests[-1].text
    assert '[File "log.txt" was removed to save space. Its text is no longer available.]' in sent
    assert prose(1_300)[:100] not in sent
    assert "Here is the log." in sent


def test_tool_activity_goes_next_and_the_words_around_it_stay(model, chat):
    calls = [("search_chat", {"query": prose(300, n)}) for n in range(4)]
    model.script(Reply("Let me look.", calls=calls), "I found nothing.")
    ask(chat, "Look for it.")
    compaction = talk_until_shortened(chat)
    ask(chat, "Go on")

    assert "drop" in compaction.freed
    assert "summarise" not in compaction.freed
    assert len(compaction.removed_results) == 4
    kept = f"Let me look.\n\n{wording.ACTIVITY_REMOVED}\n\nI found nothing."
    assert model.requests[-1].messages[1]["content"] == kept


def test_the_meter_agrees_with_the_marker_and_the_request(model, chat):
    model.answer = prose(200)
    compaction = talk_until_shortened(chat, words=0)
    compaction.refresh_from_db()
    state = transcripts.context_state(chat)

    assert compaction.tokens_after == pytest.approx(state.meter.used, abs=2)
    assert state.meter.percent <= 60
    assert sum(compaction.freed.values()) == compaction.tokens_before - compaction.tokens_after
    ask(chat, "?")
    request = model.requests[-1]
    recalled = model.counter(request.question)
    assert request.tokens - recalled == pytest.approx(state.meter.used, abs=model.window // 40)


def test_the_nudge_comes_before_the_threshold(model, chat):
    nudged = []
    while not chat.compactions.exists():
        meter = transcripts.context_state(chat).meter
        nudged.append((meter.percent, meter.nudge))
        ask(chat, prose(60, len(nudged)))
    assert all(nudge == (percent >= 80) for percent, nudge in nudged)
    assert nudged[-1][1]
    assert not transcripts.context_state(chat).meter.nudge


def test_over_many_compactions_nothing_vanishes_and_the_preamble_stays(model, chat):
    model.resize(2_048)
    conversations.configure(chat, instructions="Be brief.", threshold=90, shortens_itself=True)
    pins.pin(chat, "Never book a night ferry.")
    for n in range(30):
        ask(chat, f"Turn {n}. {prose(90, n)}")
        request, cutoffs = model.requests[-1], chat.branch().last().receipt["reach"]["summary"]
        assert request.status == 200
        assert request.system.startswith("Be brief.")
        assert request.system.endswith("Never book a night ferry.")
        assert all(m.text in request.text for m in list(chat.branch())[cutoffs:-1])
        assert request.messages[1]["content"].startswith(summaries.OPENING) == bool(cutoffs)
    assert 3 < chat.compactions.count() < 14
    assert chat.branch().count() == 60


def test_a_chat_far_past_the_window_is_answered_on_the_digest_and_summarised_after(model, chat):
    history(chat, [("Always give prices in euros.", "I will.")])
    history(chat, 150)
    summaries_before_the_answer = []
    model.script(lambda request: summaries_before_the_answer.extend(model.summaries) or "Yes.")
    ask(chat, "Still there?")

    assert not summaries_before_the_answer
    assert "“Always give prices in euros.”" in model.requests[0].messages[0]["content"]
    compaction = chat.markers().get()
    assert compaction.tokens_before > 20_000
    assert compaction.summary.written
    ask(chat, "And now?")
    assert compaction.summary.text in model.requests[-1].text


def test_a_message_too_large_is_refused_and_nothing_is_shortened_for_it(model, chat):
    history(chat, 10)
    with pytest.raises(
        Refusal, match=r"too large: it takes 4,\d{3} tokens, and there is room for 2,"
    ):
        messages.send(chat, prose(3_700))
    assert (chat.messages.count(), chat.compactions.count()) == (20, 0)


def test_instructions_past_their_share_are_refused_by_name(model, chat):
    with pytest.raises(Refusal, match=r"The instructions \(\d+ tokens\), pins \(0\) and tools"):
        conversations.configure(chat, instructions=prose(700), threshold=90, shortens_itself=True)
    chat.refresh_from_db()
    assert chat.instructions == ""


def test_instructions_too_big_for_a_smaller_model_stop_the_reply_without_a_loop(model, chat):
    model.resize(32_768)
    conversations.configure(chat, instructions=prose(1_000), threshold=90, shortens_itself=True)
    history(chat, 10)
    model.resize(2_048)
    assert "The instructions" in ask(chat, "Hello").error
    assert not model.requests
    assert not chat.compactions.exists()


def test_a_switch_to_a_smaller_model_squeezes_the_summary_into_its_share(model, chat):
    model.resize(16_384)
    model.summarise = "\n".join(f"- {prose(12, n)}" for n in range(70))
    history(chat, 80)
    ask(chat, "Hello")
    model.resize(2_048)
    assert ask(chat, "Hello again").status == "done"
    state = transcripts.context_state(chat)
    assert state.transcript.summary.tokens <= state.budget.summary
    assert {request.status for request in [*model.requests, *model.summaries]} == {200}


def test_a_lower_threshold_shortens_sooner(model, chat):
    conversations.configure(chat, instructions="", threshold=50, shortens_itself=True)
    assert talk_until_shortened(chat, words=60).tokens_before < 1_700


def test_with_automatic_shortening_off_a_message_is_held_until_compact_now(model, chat, client):
    conversations.configure(chat, instructions="", threshold=90, shortens_itself=False)
    history(chat, 25)
    assert ask(chat, "Does this fit?").status == "held"
    assert not model.requests
    assert not chat.compactions.exists()

    client.post(f"/chat/{chat.pk}/compact/")
    settle()
    assert chat.branch().last().status == "done"
    assert model.requests[0].question.endswith("Does this fit?")
    assert chat.markers().get().summary.written


def test_a_large_last_turn_does_not_set_off_a_compaction_that_gains_next_to_nothing(model, chat):
    history(chat, 1)
    files.attach(chat, "log.txt", prose(1_450).encode())
    ask(chat, "Here is the log.")
    assert transcripts.context_state(chat).meter.percent >= 90
    assert not chat.compactions.exists()


def test_a_last_turn_that_cannot_fit_at_all_is_summarised_too(model, chat):
    history(chat, [("Tell me everything.", prose(5_000))])
    upkeep.schedule(chat)
    assert chat.markers().get().summary.written
    assert ask(chat, "Shorter, please.").status == "done"


def test_a_held_message_does_not_hide_those_that_were_queued_behind_it(model, chat):
    conversations.configure(chat, instructions="", threshold=90, shortens_itself=False)
    history(chat, 15)
    release = threading.Event()
    model.script(Reply("Well.", until=release, rest=prose(700)))
    messages.send(chat, "First")
    model.wait_for(lambda: model.requests)
    messages.send(chat, "Second")
    messages.send(chat, "Third")
    release.set()
    settle()
    assert [reply.status for reply in chat.branch().filter(role="assistant")][-2:] == [
        "stopped",
        "held",
    ]

    compactions.compact(chat)
    settle()
    assert model.requests[-1].question.endswith("Second\n\nThird")
    ask(chat, "Fourth")
    assert model.requests[-1].question.endswith("Fourth")
