from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from chat.actions import compactions, erasure
from chat.state import transcripts
from chat.web.pages import outline
from tests.support.drafting import revise
from tests.support.histories import fill, history, numbered

START = datetime(2024, 1, 30, 22, tzinfo=UTC)


def spread(chat, per_day, step=1):
    """Date the messages so that `per_day` fall on every `step`th day."""
    for day, first in enumerate(range(0, chat.branch().count(), per_day)):
        own = chat.messages.filter(depth__range=(first, first + per_day - 1))
        own.update(created_at=START + timedelta(days=day * step))


def whole(chat):
    return outline.of(chat, 0, chat.branch().count(), transcripts.cutoffs(chat).summary)


def reached(chat, first, end):
    """The depths that can be jumped to by unfolding everything."""
    found = outline.of(chat, first, end, 0)
    depths = {each.first for each in found.subjects}
    for part in [*found.periods, *(each for each in found.subjects if each.divisible)]:
        assert len(part) < end - first
        depths |= reached(chat, part.first, part.end)
    return depths


@pytest.mark.parametrize(
    ("per_day", "step", "unit"), [(300, 1, "day"), (6, 1, "month"), (6, 40, "year")]
)
def test_unfolding_reaches_every_question(chat, per_day, step, unit):
    fill(chat, numbered(150, "The ferry leaves at nine."))
    spread(chat, per_day, step)
    assert whole(chat).unit == unit
    assert reached(chat, 0, 300) == set(range(0, 300, 2))


@pytest.mark.parametrize(("zone", "february"), [("UTC", 12), ("Asia/Tokyo", 6)])
def test_a_month_begins_at_its_first_message_in_the_readers_zone(chat, zone, february):
    fill(chat, numbered(150))
    spread(chat, 6)
    with timezone.override(zone):
        periods = whole(chat).periods
    assert [(each.day.month, each.first) for each in periods] == [
        (1, 0),
        (2, february),
        (3, february + 29 * 6),
    ]


def test_dates_out_of_order_leave_no_message_out(chat):
    fill(chat, numbered(60))
    for message in chat.branch():
        chat.messages.filter(pk=message.pk).update(
            created_at=START + timedelta(days=message.depth * 37 % 101)
        )
    depths = reached(chat, 0, 120)
    # A day may open with the reply before its first question.
    assert all({depth - 1, depth} & depths for depth in range(0, 120, 2))


def test_a_subject_begins_where_the_questions_turn(chat):
    things = ["boiler pressure valve", "wedding seating plan", "sourdough starter flour"]
    for thing in things:
        follow_ups = [f"And the {thing}, once more?", "Thanks.", "ok"] * 15
        history(chat, [(text, "Noted.") for text in [f"Help with my {thing}.", *follow_ups]])
    titles = [each.title for each in whole(chat).subjects]
    assert [each for each in titles if "Help" in each] == [f"Help with my {x}." for x in things]
    assert not {"Thanks.", "ok"} & set(titles)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "## Plan the **ferry** trip for all of us in May\n\n| a | b |",
            "Plan the ferry trip for all of us in May",
        ),
        ("Hi!\n\nWhere is the key?", "Hi! Where is the key?"),
        ("harbour " * 30, "harbour " * 8 + "harbour…"),
        ("港" * 200, "港" * 71 + "…"),
    ],
)
def test_a_subject_is_named_by_its_opening_words(chat, text, title):
    fill(chat, [text, "Noted."])
    assert [each.title for each in whole(chat).subjects] == [title]


def test_it_marks_versions_and_the_cut_and_calls_no_model(client, chat, model):
    revise(chat, 1, 2)
    history(chat, 30)
    compactions.compact_and_wait(chat)
    model.summaries.clear()
    subjects = whole(chat).subjects
    versions = [(each.name, each.number) for subject in subjects for each in subject.versions]
    assert versions == [("tides.py", 1), ("tides.py", 2)]
    assert transcripts.cutoffs(chat).summary in [each.first for each in subjects]
    assertContains(client.get(reverse("outline", args=[chat.pk])), "word for word below", count=1)
    assert not model.requests + model.summaries


def test_it_shows_words_as_text_and_nothing_that_was_forgotten(client, chat):
    secret, *_ = fill(chat, ["The code is 4417x", "Noted.", "<b>Bold</b> plans", "Noted."])
    erasure.forget(secret)
    response = client.get(reverse("outline", args=[chat.pk]))
    assertNotContains(response, "4417x")
    assertContains(response, "&lt;b&gt;Bold&lt;/b&gt; plans")


@pytest.mark.parametrize("stretch", [(), (0, 0), (5, 2), (1, 10**30), (10**30, 10**31)])
@pytest.mark.parametrize("turns", [0, 2])
def test_any_stretch_has_an_outline(client, chat, turns, stretch):
    fill(chat, numbered(turns))
    assert client.get(reverse("outline", args=[chat.pk, *stretch])).status_code == 200
