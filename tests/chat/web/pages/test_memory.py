from django.urls import reverse
from pytest_django.asserts import assertContains

from chat.actions import compactions, conversations
from chat.context.summaries import Statement, Topic
from chat.context.summaries.statements import Speaker
from chat.models import Summary
from chat.models.compactions import lines_of
from chat.web.pages import memory
from chat.web.pages.tab import Tab
from tests.support.histories import history
from tests.support.talking import ask

CROPS = ["leeks", "beans", "kale", "plums", "onions", "garlic"]


def test_a_glance_shows_telling_facts_and_none_without_its_correction():
    said = [
        "The Harlow gate in Ely is 110 cm wide.",
        *(f"Plot {n} yields {n}1 kg of {crop}." for n, crop in enumerate(CROPS, 2)),
        "Sorry, the gate is not that wide after all.",
    ]
    lines = [
        Statement(Topic.QUOTED, f"“{text}”", n, n, speaker=Speaker.USER)
        for n, text in enumerate(said)
    ]
    glance = memory.glance(Summary(lines=lines_of(lines)))
    assert [index for index, _ in glance.lines][:2] == [0, len(said) - 1]
    assert [line.amends for _, line in glance.lines] == [False, True, False, False]


def test_a_tab_is_sent_the_rules_and_the_summary_only_when_they_change(chat, model, monkeypatch):
    history(chat, [("Never book a night ferry.", "Noted.")])
    history(chat, 10)
    compactions.compact_and_wait(chat)
    tab = Tab(chat.pk)
    assert "Never book a night ferry." in tab.context()
    ask(chat, "Thanks.")
    with monkeypatch.context() as patch:
        patch.delattr(memory, "glance")
        assert 'id="memory"' not in tab.context()
    conversations.configure(chat, instructions="Be brief.", shortens_itself=True, threshold=90)
    assert 'id="memory"' in tab.context()


def test_the_whole_summary_opens_in_the_viewer(client, chat, model):
    address = reverse("summary", args=[chat.pk])
    assert client.get(address).status_code == 404
    history(chat, [("Never book a night ferry. The cabin costs 80 euros.", "Noted.")])
    history(chat, 10)
    compactions.compact_and_wait(chat)
    response = client.get(address)
    for text in "Your standing instructions", "night ferry", "80 euros":
        assertContains(response, text)
