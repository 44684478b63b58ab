from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from chat import recall
from chat.actions import compactions, conversations
from chat.llm.values import Call
from chat.models import Conversation
from chat.tools.records import new_call
from chat.web.pages import listing
from tests.support.histories import fill, numbered

pytestmark = pytest.mark.usefixtures("model")

WORDS = "We walked along the river to the mill. " * 4


def test_the_front_page_starts_a_chat_that_is_not_listed_yet(client, owner):
    response = client.get("/", follow=True)
    assertContains(response, "Open a sample conversation")
    assert response.redirect_chain == [(owner.conversations.get().get_absolute_url(), 302)]
    assert not listing.page(owner.pk).rows


def test_opening_a_long_chat_takes_as_many_queries_as_a_short_one(client, owner):
    def queries(turns):
        chat = conversations.start(owner)
        fill(chat, numbered(turns, WORDS))
        compactions.compact_and_wait(chat)
        recall.index(chat)
        with CaptureQueriesContext(connection) as captured:
            response = client.get(chat.get_absolute_url())
        assertContains(response, f"Answer {turns - 1}.")
        assertContains(response, "Chat shortened to continue")
        return len(captured)

    assert queries(150) == queries(8)


def test_a_page_of_huge_messages_stays_small(client, chat):
    fill(chat, numbered(10, "word " * 9000))
    assert len(client.get(chat.get_absolute_url()).content) < 200_000


def test_tool_calls_count_towards_the_size_of_a_page(client, chat):
    call = Call("1", "read_file", "{}")
    for reply in fill(chat, numbered(10))[1::2]:
        for index in range(10):
            new_call(reply, index, 0, call, result="word " * 400).save()
    page = client.get(chat.get_absolute_url())
    assertContains(page, "Answer 9.")
    assertNotContains(page, "Answer 7.")


def test_a_link_past_the_end_opens_the_end(client, chat):
    fill(chat, numbered(2))
    assertContains(client.get(f"/chat/{chat.pk}/at/{10**30}/"), "Answer 1.")


def test_a_title_stays_text(client, chat):
    fill(chat, numbered(1), title="</title><script>alert(1)</script>")
    assertNotContains(client.get(chat.get_absolute_url()), "<script>alert")


def test_only_the_owner_is_offered_the_admin(client, member):
    assertContains(client.get("/", follow=True), 'href="/admin/"')
    client.force_login(member)
    assertNotContains(client.get("/", follow=True), 'href="/admin/"')


def test_a_continued_chat_opens_with_the_summary_it_carries(client, chat):
    fill(chat, numbered(8, WORDS))
    compactions.compact_and_wait(chat)
    continued = conversations.continue_in_new_chat(chat)
    assertContains(client.get(continued.get_absolute_url()), "Summary carried over")


def test_each_period_is_headed_once_across_pages(owner):
    for days in 0, 1, 3, 4, 20:
        moment = timezone.now() - timedelta(days=days)
        Conversation.objects.filter(pk=conversations.start(owner).pk).update(active_at=moment)
    first, second = listing.page(owner.pk, size=3), listing.page(owner.pk, 3, size=3)
    headings = [row.heading for row in first.rows + second.rows]
    assert headings == ["Today", "Yesterday", "Previous 7 days", "", "Previous 30 days"]
    assert (first.next, second.next) == (3, None)


@pytest.mark.parametrize("threshold", ["", "many", "5"])
def test_a_bad_threshold_is_refused_by_name(client, chat, threshold):
    response = client.post(
        f"/chat/{chat.pk}/settings/", {"threshold": threshold}, headers={"HX-Request": "true"}
    )
    assert response.status_code == 422
    assert "threshold" in response.text.lower()
