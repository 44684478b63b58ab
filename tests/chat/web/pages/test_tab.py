import pytest
from django.utils.html import strip_tags

from chat.actions import files
from chat.web.pages.tab import Growth, Tab
from tests.support.histories import fill, numbered

pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def reply(chat):
    reply = fill(chat, ["Count", "One two"])[-1]
    reply.status = "running"
    reply.save()
    return reply


def grown(tab, reply, *events):
    return strip_tags(tab.growth(Growth(reply.pk, "text", *event) for event in events)).strip()


def test_a_tab_that_missed_the_start_of_a_reply_reads_it_from_the_database(chat, reply):
    assert grown(Tab(chat.pk), reply, (7, " three")) == "One two three"


def test_overlapping_events_add_each_word_once_with_no_query(
    chat, reply, django_assert_num_queries
):
    with django_assert_num_queries(0):
        events = (0, "One"), (0, "One two"), (3, " two three")
        assert grown(Tab(chat.pk), reply, *events) == "One two three"


def test_an_event_from_before_a_tool_round_is_ignored(chat, reply):
    assert grown(Tab(chat.pk), reply, (50, "stale")) == ""


def test_only_a_tab_that_is_behind_gets_the_timeline_again(chat):
    fill(chat, numbered(1))
    assert Tab(chat.pk).catch_up(chat.version) == ""
    assert "Answer 0." in Tab(chat.pk).catch_up(chat.version - 1)


def test_a_part_that_has_not_changed_is_not_sent_again(chat):
    tab = Tab(chat.pk)
    assert 'id="meter"' in tab.context()
    assert 'id="meter"' not in tab.context()


def test_a_reply_offers_the_removed_file_that_its_question_matched(chat):
    reply = fill(chat, numbered(1))[-1]
    file = files.attach(chat, "tides.txt", b"High water at noon").file
    reply.receipt = {"recalled": [], "unsent_files": [file.pk]}
    reply.save()
    html = Tab(chat.pk).messages([reply.pk])
    assert "“tides.txt” matches your question, but was not sent" in html
    assert f'hx-post="/files/{file.pk}/again/"' in html
