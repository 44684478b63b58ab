"""When the server finds a request too long after all."""

import pytest

from chat import connections
from chat.actions import compactions, conversations, files
from chat.models import LanguageModel
from chat.state import transcripts
from tests.scripted import Error
from tests.support import samples
from tests.support.histories import history, prose
from tests.support.talking import ask

NO_FIGURES = {"error": {"message": "Please reduce the length.", "code": "context_length_exceeded"}}
PER_MINUTE = {
    "error": {
        "message": "Request too large on tokens per minute (TPM): Limit 2500, Requested 3900.",
        "code": "rate_limit_exceeded",
    }
}


def test_a_smaller_window_than_configured_is_learned_and_the_message_resent(model, chat):
    history(chat, 14)
    model.window = 2_048
    reply = ask(chat, "And now?")

    assert reply.status == "done"
    assert (model.requests[0].status, model.requests[-1].status) == (400, 200)
    assert chat.markers().get().trigger == "refusal"
    assert connections.resolve(chat).window == 2_048
    model.requests.clear()
    for _ in range(5):
        ask(chat, "And the ferry near the harbour?")
    assert {request.status for request in model.requests} == {200}


def test_a_tokenizer_that_counts_twice_as_many_is_corrected_for(model, chat):
    history(chat, 14)
    model.counter = lambda text: int(len(text.split()) * 2.4)
    assert ask(chat, "And now?").status == "done"
    assert connections.resolve(chat).window == 4_096


def test_each_resend_is_strictly_smaller_and_there_are_three_at_most(model, chat):
    model.resize(32_768)
    history(chat, 100)
    model.answer = Error(400, NO_FIGURES)
    reply = ask(chat, "And now?")

    sizes = [request.tokens for request in model.requests]
    assert len(sizes) == 4
    assert sizes == sorted(set(sizes), reverse=True)
    assert reply.status == "failed"
    assert connections.resolve(chat).window == 32_768


def test_a_server_that_names_no_window_teaches_one_by_what_it_accepts(model, chat):
    model.resize(32_768)
    history(chat, 60)
    model.answer = lambda r: Error(400, NO_FIGURES) if r.tokens + r.max_tokens > 8_192 else "Yes."
    assert ask(chat, "And now?").status == "done"
    assert connections.resolve(chat).window <= 8_192


def test_a_limit_per_minute_shrinks_the_request_but_never_passes_for_the_window(model, chat):
    history(chat, 15)
    model.answer = lambda r: Error(413, PER_MINUTE) if r.tokens + r.max_tokens > 2_500 else "Yes."
    assert ask(chat, "And now?").status == "done"
    assert connections.resolve(chat).window == 4_096


@pytest.mark.parametrize("status", [402, 429])
def test_a_spent_quota_shortens_nothing(model, chat, status):
    history(chat, 10)
    model.answer = Error(status, "You exceeded your daily quota: too many tokens. Check billing.")
    assert ask(chat, "And now?").status == "failed"
    assert not chat.compactions.exists()


def test_a_request_of_too_many_bytes_loses_its_old_files_and_is_resent(model, chat):
    files.attach(chat, "scan.txt", prose(900).encode())
    ask(chat, "Here is the scan.")
    history(chat, 2)
    too_large = Error(413, {"error": {"type": "request_too_large", "message": "Too large."}})
    model.answer = lambda request: too_large if "<file" in request.text else "Yes."
    assert ask(chat, "And now?").status == "done"
    assert "Here is the scan." in model.requests[-1].text
    assert connections.resolve(chat).window == 4_096


def test_a_limit_per_minute_is_no_count_of_the_prompt(model, chat):
    history(chat, 8)
    model.reports_usage = False
    model.script(Error(413, PER_MINUTE))
    assert ask(chat, "And now?").status == "done"
    assert transcripts.context_state(chat).budget.calibration.ratio == 1


def test_usage_that_counts_far_more_than_was_sent_does_not_eat_the_window(model, chat):
    """Some servers add what their own searches or hidden prompts took."""

    def inflate(request):
        request.tokens += 5_000
        return "Hello."

    model.answer = inflate
    ask(chat, "Hello")
    assert ask(chat, prose(500)).status == "done"
    assert ask(conversations.start(chat.owner), prose(500)).status == "done"


@pytest.mark.parametrize("turns", [0, 3])
def test_where_the_reply_allowance_may_be_the_cause_it_is_lowered_first(model, chat, turns):
    model.resize(32_768)
    history(chat, turns)
    model.answer = lambda r: Error(400, NO_FIGURES) if r.tokens + r.max_tokens > 4_096 else "Yes."
    assert ask(chat, "Hello").status == "done"
    assert ask(chat, "And now?").status == "done"
    assert [request.max_tokens for request in model.requests] == [8_192, 2_048, 2_048]
    assert not chat.compactions.exists()


def test_old_images_go_when_there_are_too_many_bytes_and_reach_no_summariser(model, chat):
    LanguageModel.objects.filter(pk=connections.startup_model().pk).update(sees_images=True)
    too_large = Error(413, b"<h1>413 Request Entity Too Large</h1>")
    model.answer = lambda r: too_large if sum(m["images"] for m in r.messages) > 1 else "A ferry."
    for colour in ("teal", "red"):
        files.attach(chat, f"{colour}.png", samples.image((750, 400), color=colour))
        assert ask(chat, f"What is this? {prose(60)}").status == "done"
    assert model.requests[-1].messages[-1]["images"] == 1

    history(chat, 5)
    assert compactions.compact_and_wait(chat).summary.written
    assert not any(m["images"] for request in model.summaries for m in request.messages)


def test_a_resend_that_is_still_past_the_lowered_room_goes_without_recall(model, chat):
    model.resize(16_000)
    history(chat, 6)
    model.script(Error(400, NO_FIGURES), "Done.")
    assert ask(chat, prose(2_500)).text == "Done."
