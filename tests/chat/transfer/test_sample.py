from uuid import uuid4

import pytest
from django.utils import translation

from chat.state import transcripts
from chat.transfer import sample
from chat.web.pages import files
from tests.support.drafting import found, text_of
from tests.support.talking import ask


@pytest.mark.parametrize(
    ("window", "steps"),
    [
        (2_048, {"shrink", "drop", "summarise"}),
        (4_096, {"shrink", "drop", "summarise"}),
        (32_768, {"shrink", "drop", "summarise"}),
        (200_000, {"shrink", "drop", "summarise"}),
        (1_000_000, {"shrink"}),
    ],
)
def test_the_sample_outgrows_any_window_and_shows_each_file_group(owner, model, window, steps):
    model.resize(window)
    chat = sample.create(owner)
    state = transcripts.context_state(chat)
    assert set(chat.markers().get().freed) == steps
    assert state.size < state.budget.prepare_at
    groups = files.groups(chat, state.transcript.cutoffs)
    names = dict(chat.knowledge.files.values_list("pk", "name"))
    assert [
        [names[listed.file_id] for listed in group]
        for group in (groups.attached, groups.removed, groups.excluded)
    ] == [["shopping-list.md"], ["rain-gauge.csv"], ["old-quote.txt"]]
    assert (model.requests, model.summaries, model.titles) == ([], [], [])


@pytest.mark.parametrize("language", ["en", "fr", "es"])
@pytest.mark.parametrize("window", [2_048, 8_192])
def test_the_suggested_questions_bring_back_the_correction_the_revocation_and_the_letter(
    owner, model, window, language
):
    model.resize(window)
    with translation.override(language):
        chat = sample.create(owner)
        (letter,) = found(chat).values()
        assert len(letter.versions) == 2
        assert letter.current.depth < transcripts.cutoffs(chat).summary
        lines = chat.markers().get().summary.statements
        (revocation,) = [line for line in lines if line.amends]
        wanted = ["120 cm", revocation.text.strip("“”"), text_of(letter.current)]
        for question, words in zip(sample.suggestions(chat), wanted, strict=True):
            ask(chat, question, send_id=uuid4())
            assert words in model.requests[-1].text
        assert not sample.suggestions(chat)


def test_the_model_is_told_of_the_letter_by_the_name_that_the_page_shows(owner, model):
    chat = sample.create(owner)
    ask(chat, "Thanks.")
    (name,) = found(chat)
    assert f"“{name}”, v2" in model.requests[-1].text
