import pytest

from chat.state import transcripts
from chat.transfer import sample
from chat.web.pages import files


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
