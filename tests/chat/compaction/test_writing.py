import re
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection

from chat import connections
from chat.actions import compactions, conversations, erasure, files, messages
from chat.compaction import summary_jobs
from chat.llm import timeouts
from chat.replies import upkeep
from chat.runtime.errors import Refusal
from chat.state import transcripts
from tests.scripted import Error, Reply
from tests.scripted.script import summarise
from tests.support.histories import history, prose
from tests.support.talking import ask, settle


@pytest.fixture
def writing(model):
    """Starts /compact in a thread, with a summary that stays half written until it is ended."""
    release, threads = threading.Event(), []

    def start(chat, action=compactions.compact):
        def compact():
            action(type(chat).objects.get(pk=chat.pk))
            connection.close()

        model.script_summaries(Reply("- Question 1", until=release, rest=" was put first."))
        threads.append(threading.Thread(target=compact))
        threads[0].start()
        model.wait_for(lambda: model.summaries)
        return finish

    def finish():
        release.set()
        for thread in threads:
            thread.join()

    yield start
    finish()


def test_the_summary_is_written_from_70_percent_and_held_until_due(model, chat):
    while not model.summaries:
        fill = transcripts.context_state(chat).meter.percent
        ask(chat, prose(60, fill))
    assert fill < 70 <= transcripts.context_state(chat).meter.percent
    assert not chat.compactions.exists()

    while not chat.compactions.exists():
        ask(chat, prose(60, chat.version))
    assert chat.markers().get().summary.written
    assert len(model.summaries) == 1
    assert chat.summaries.count() == 1


def test_the_summariser_gets_one_quoted_transcript_and_no_files_results_or_tools(model, chat):
    conversations.configure(
        chat, instructions="Talk like a pirate.", threshold=90, shortens_itself=True
    )
    files.attach(chat, "plan.txt", b"The vault code is 7731.")
    model.script(Reply(calls=[("read_file", {"name": "plan.txt"})]), "I have read it.")
    ask(chat, "Read the plan.")
    history(chat, 10)
    compactions.compact_and_wait(chat, "the timetable")

    [request] = model.summaries
    assert [message["role"] for message in request.messages] == ["system", "user"]
    assert not request.tools
    assert "[0] User: [attached the file plan.txt]\n\nRead the plan." in request.question
    assert "[used the tool read_file]" in request.question
    assert "7731" not in request.text
    assert "pirate" not in request.text
    task = request.question.partition("</chat>")[2]
    assert "focus on: the timetable" in task
    assert "in the language of the chat" in task


def test_headings_go_to_the_model_in_the_chats_language(model, chat):
    history(chat, [("O nosso barco parte às nove.", "Certo.")])
    history(chat, 10)
    model.summarise = "## 3. Factos e decisões\n- O barco parte às nove [2]"
    compactions.compact_and_wait(chat)
    ask(chat, "E depois?")
    assert re.search(r"Factos e decisões:\n[\d-]+:\n- O barco parte", model.requests[-1].text)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Error(400, "The upstream broke."), "The upstream broke."),
        (Reply("- The upstream broke and", cut_off=True), "cut off"),
        (Reply("", reasoning="The upstream broke, I think"), "empty"),
        (Reply("- The upstream broke", then="drop"), ""),
        ("Error: The upstream broke.", "an error"),
    ],
)
def test_after_a_failure_the_digest_stands_in_and_another_try_replaces_it(
    model, chat, answer, reason
):
    model.resize(8192)  # so that the next summary is not due yet
    model.resize(8_192)
    history(chat, 14)
    model.summarise = answer
    compaction = compactions.compact_and_wait(chat)
    assert compaction.failure
    assert reason in compaction.failure
    tries = len(model.summaries)
    ask(chat, "Go on")
    assert "Quoted from the user's earlier messages" in model.requests[-1].text
    assert "upstream" not in model.requests[-1].text
    assert len(model.summaries) == tries

    model.summarise = "- They discussed the ferry."
    summary_jobs.retry(chat)
    ask(chat, "Go on")
    assert "- They discussed the ferry." in model.requests[-1].text
    assert chat.markers().get().failure == ""


def test_a_piece_that_the_server_refuses_is_split_again(model, chat):
    history(chat, 16)
    model.window = 2_600
    assert compactions.compact_and_wait(chat).summary.written
    assert model.summaries[0].status == 400


def test_one_message_longer_than_the_window_is_read_in_parts(model, chat):
    history(chat, [(f"{prose(6_000)} The very end.", "Noted.")])
    history(chat, 5)
    assert compactions.compact_and_wait(chat).summary.written
    read = [request.text for request in model.summaries if request.status == 200]
    assert sum("[0] User: " in text for text in read) >= 3
    assert any("The very end." in text for text in read)


def test_each_original_is_read_once_and_the_summary_keeps_to_its_share(model, chat):
    model.resize(32_768)

    def as_long_as_asked(request):
        words = int(request.question.rpartition("at most ")[2].split()[0])
        return "\n".join(f"- {prose(12, request.tokens + n)}" for n in range(words // 12))

    model.summarise, share = as_long_as_asked, 0
    for n in range(60):
        history(chat, 4, words=200)
        ask(chat, f"Turn {n}")
        state = transcripts.context_state(chat)
        share = max(share, state.budget.summary)  # It moves with each corrected count.
        assert not state.transcript.summary or state.transcript.summary.tokens <= share

    assert chat.pieces.filter(merged=True).exists()
    read = "".join(request.question for request in model.summaries)
    assert {read.count(f"User: Question {n}.") for n in range(0, 200, 5)} == {1}
    whole = sum(model.counter(text) for text in chat.branch().values_list("text", flat=True))
    assert sum(request.tokens for request in model.summaries) <= 1.3 * whole


def test_a_standing_instruction_survives_every_merge(model, chat):
    model.resize(2_048)
    history(chat, [("Always give prices in euros.", "I will.")])
    model.script_summaries('## 2. Standing instructions\n- "Always give prices in euros." [0]')
    history(chat, 120)
    summary = compactions.compact_and_wait(chat).summary
    assert chat.pieces.filter(merged=True).count() > 3
    assert "“Always give prices in euros.”" in summary.text


def test_a_message_sent_during_compact_is_answered_without_waiting(model, chat, writing):
    model.slots = 4
    history(chat, 10)
    finish = writing(chat)
    assert ask(chat, "Meanwhile?").status == "done"
    assert not chat.compactions.exists()
    finish()
    assert "Question 1 was put first." in chat.markers().get().summary.text
    assert chat.branch().count() == 22


@pytest.mark.parametrize("slots", [1, 4])
def test_on_a_local_server_the_summary_makes_way_for_a_reply_that_waits(
    model, chat, writing, monkeypatch, slots
):
    model.slots = 1  # whatever it says of itself
    monkeypatch.setattr("chat.compaction.summariser.PATIENCE", timedelta(0))
    resolve = connections.resolve
    monkeypatch.setattr(connections, "resolve", lambda chat: replace(resolve(chat), slots=slots))
    history(chat, 10)
    finish = writing(chat)
    assert ask(chat, "Meanwhile?").status == "done"
    finish()
    assert model.summaries[0].abandoned
    assert chat.markers().get().summary.written


def test_a_cancelled_summary_is_never_used(model, chat, writing):
    history(chat, 10)
    finish = writing(chat)
    summary_jobs.cancel(chat)
    finish()
    assert not chat.pieces.exists()
    assert not chat.compactions.exists()


def test_a_summary_under_way_does_not_survive_an_edit_of_what_it_covers(model, chat, writing):
    model.slots = 4
    history(chat, 10)
    finish = writing(chat)
    messages.edit(chat.branch()[2], "Something else")
    settle()
    finish()
    ask(chat, "Go on")
    assert "put first" not in model.requests[-1].text
    assert not chat.markers().exists()


def test_a_summary_under_way_does_not_survive_forgetting_what_it_covers(model, chat, writing):
    history(chat, 10)
    finish = writing(chat)
    erasure.forget(chat.branch()[2])
    finish()
    assert "put first" not in str(list(chat.pieces.values("lines")))
    assert "Question 1." not in model.summaries[-1].text


@pytest.fixture
def hosted(monkeypatch):
    monkeypatch.setattr("chat.llm.providers.is_hosted", lambda *arguments: True)


def test_a_large_job_on_a_hosted_model_asks_first_and_gives_the_size(model, chat, client, hosted):
    history(chat, 100)
    assert ask(chat, "Hello").status == "done"
    assert not model.summaries
    page = client.get(chat.get_absolute_url()).text
    assert f"sending about {summary_jobs.job_of(chat).tokens:,} tokens" in page

    client.post(f"/chat/{chat.pk}/summary/consent/")
    assert chat.markers().get().summary.written


def test_declining_leaves_the_digest_and_later_stretches_are_summarised(
    model, chat, client, hosted
):
    history(chat, 100)
    ask(chat, "Hello")
    client.post(f"/chat/{chat.pk}/summary/cancel/")
    history(chat, 12)
    ask(chat, "Hello again")
    assert model.summaries
    assert not any("Question 5." in request.text for request in model.summaries)


def test_the_command_asks_too(model, chat, hosted):
    history(chat, 100)
    with pytest.raises(Refusal, match=r"about 1\d,\d{3} tokens to a hosted model"):
        compactions.compact_and_wait(chat)
    assert compactions.compact_and_wait(chat, sure=True).summary.written


def test_compact_outlasts_a_new_version_of_a_reply_that_it_does_not_cover(model, chat, writing):
    model.slots = 4
    history(chat, 10)
    finish = writing(chat)
    messages.regenerate(chat.branch().last())
    settle()
    finish()
    assert "Question 1 was put first." in chat.markers().get().summary.text


def test_a_stretch_that_the_model_always_refuses_does_not_hold_up_the_rest(model, chat):
    history(chat, 5)
    history(chat, [("How do I pick lock 7?", "Carefully.")])
    history(chat, 40)
    model.summarise = lambda r: "I'm sorry, I can't." if "lock 7" in r.text else summarise(r)
    compaction = compactions.compact_and_wait(chat)
    assert "a refusal" in compaction.failure
    assert {line["section"] for line in compaction.summary.lines} == {"facts", "quoted"}
    assert chat.pieces.filter(end=compaction.summary_reach).exists()


def test_a_model_that_fails_at_everything_is_not_sent_the_whole_chat(model, chat):
    history(chat, 100)
    model.summarise = "I'm sorry, I can't."
    assert compactions.compact_and_wait(chat).failure
    assert sum(request.status == 200 for request in model.summaries) == 2


@pytest.mark.parametrize(
    "paragraph",
    [
        "".join(f"第{n}天，用户从卑尔根乘渡轮出发，预订了{n * 7}号舱位。" for n in range(12)),
        " ".join(f"Le jour {n}, cabine n° {n * 7}, à {n}9,50 €." for n in range(10)),
    ],
    ids=["Chinese", "French"],
)
def test_a_paragraph_larger_than_its_share_is_cut_down_and_not_lost(model, chat, paragraph):
    model.resize(2_048)
    history(chat, [("The days?", f"{paragraph} {prose(60)}"), *[("Go on.", prose(90))] * 4])
    model.summarise = paragraph
    written = compactions.compact_and_wait(chat).summary.statements
    assert any(line.text in paragraph for line in written)


def test_cancelling_one_summary_leaves_the_earlier_ones_in_care(model, chat, writing):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    history(chat, 4)
    model.summaries.clear()
    finish = writing(chat)
    summary_jobs.cancel(chat)
    finish()
    erasure.forget(chat.branch()[2])
    assert chat.markers().get().summary.written


def test_after_a_switch_of_model_the_old_one_gets_no_more_of_the_chat(model, chat, writing):
    model.counter = lambda text: len(text.split())  # so that no piece is refused
    history(chat, 60)
    finish = writing(chat, upkeep.schedule)
    other = connections.startup_model().connection.language_models.create(name="other")
    conversations.switch_model(chat, other)
    finish()
    assert len(model.summaries) == 1
    ask(chat, "Go on")
    assert {request.body["model"] for request in model.summaries[1:]} == {"other"}


def test_the_question_lapses_once_no_summary_is_needed(model, chat, client, hosted):
    history(chat, 100)
    ask(chat, "Hello")
    model.resize(131_072)
    compactions.lift(chat)
    assert "sending about" not in client.get(chat.get_absolute_url()).text
    assert not model.summaries


def test_the_summariser_learns_the_window_and_compact_then_cuts_for_it(model, chat, settings):
    settings.WINDOW, model.reports_window = None, False
    model.counter = lambda text: len(text.split())
    history(chat, 100)
    compaction = compactions.compact_and_wait(chat)
    assert sum(request.status == 400 for request in model.summaries) == 1
    assert compaction.summary.written
    assert not transcripts.context_state(chat).due
    assert connections.resolve(chat).window == 4_096


def test_a_summary_fails_when_the_model_falls_silent(model, chat, monkeypatch):
    monkeypatch.setattr(timeouts, "BETWEEN_TOKENS", 0.05)
    model.summarise = Reply("- Half", then="hang")
    history(chat, 5)
    assert "silent" in compactions.compact_and_wait(chat).failure


def test_compact_never_makes_a_chat_larger(model, chat):
    history(chat, 4, words=20)
    model.summarise = prose(400)
    before = transcripts.context_state(chat).size
    assert "no shorter" in compactions.compact_and_wait(chat).failure
    assert transcripts.context_state(chat).size < before


def test_a_refusal_without_figures_lowers_the_summarisers_allowance_too(model, chat):
    model.resize(32_768)
    history(chat, 40)
    too_long = Error(400, "The prompt is too long.")
    model.summarise = lambda r: too_long if r.tokens + r.max_tokens > 4_096 else summarise(r)
    assert compactions.compact_and_wait(chat).summary.written
