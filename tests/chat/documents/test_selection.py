"""Which versions the model is sent."""

import re
from unittest.mock import patch

import pytest
from django.utils.html import strip_tags

from chat import recall
from chat.actions import conversations, documents, erasure, files, messages
from chat.actions.previews import preview
from chat.runtime.errors import Refusal
from tests.scripted import Reply
from tests.support.drafting import LETTER, ROTA, bury, code, found, revise, script, write
from tests.support.talking import ask, settle
from tests.support.traces import traces

FLAG = "Go back to the tides script and add a --feet flag."


@pytest.fixture(autouse=True)
def window(model, settings):
    model.window = settings.WINDOW = 8192


@pytest.fixture
def tides(chat):
    revise(chat, 1, 2, 3)
    write(chat, "Write a letter to my landlady.", LETTER)
    bury(chat)
    return found(chat)["tides.py"]


def revisions(model):
    return [int(each) for each in re.findall(r"REVISION = (\d+)", model.requests[-1].text)]


def page(client, chat):
    return " ".join(strip_tags(client.get(chat.get_absolute_url()).text).split())


def test_the_current_version_goes_whole_and_no_other(client, chat, model, tides):
    ask(chat, FLAG)
    sent = model.requests[-1].text
    assert script(3) in sent
    assert revisions(model) == [3]
    assert "v3 of 3, current, message 6" in sent
    assert LETTER not in sent
    assert "The model was sent tides.py version 3" in page(client, chat)


def test_going_back_to_a_document_recalls_less_than_citing_an_agreement(chat, tides):
    talk = " ".join(chat.branch().get(depth=20).text.split()[:12])
    order = f"Go back to the tides script and use {talk}"
    plain, referring = (
        len(str(body)) for body in preview(chat, [f"{order}.", f"{order}, as we agreed."])
    )
    assert plain < referring * 0.8


def test_a_version_that_is_still_above_is_not_sent_again(client, chat, model, tides):
    ask(chat, FLAG)
    ask(chat, "Now make the tides script print the lowest tide too.")
    assert revisions(model) == [3]
    assert page(client, chat).count("The model was sent tides.py version 3") == 2


@pytest.mark.parametrize("words", ["Thanks!", "What is the capital of Peru?", "Write a haiku."])
def test_other_talk_brings_no_document(chat, model, tides, words):
    ask(chat, words)
    assert ", current, message" not in model.requests[-1].text


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("Show me version 2 of the tides script.", 2),
        ("What did the very first tides.py look like?", 1),
        ("Can I see the first tides script again?", 1),
        ("Montre-moi la version précédente de tides.py", 2),
        ("Zeig mir die erste Fassung von tides.py", 1),
    ],
)
def test_an_older_version_goes_when_it_is_asked_for(chat, model, tides, words, number):
    ask(chat, words)
    assert script(number) in model.requests[-1].text
    assert f"v{number} of 3, superseded by v3" in model.requests[-1].text


@pytest.mark.parametrize(
    "words",
    [
        "Make tides.py ask for the file first.",
        "What was the first line of tides.py?",
        "Make tides.py run on version 12 of the system.",
    ],
)
def test_not_every_number_is_a_version(chat, model, tides, words):
    ask(chat, words)
    assert revisions(model) == [3]


def test_an_older_version_is_known_by_what_only_it_has(chat, model):
    revise(chat, 1)
    revise(chat, 2, stations=2)
    revise(chat, 3, 4)
    bury(chat)
    ask(chat, "Show me tides.py, the version with the estuary gauges.")
    assert "v2 of 4, superseded" in model.requests[-1].text


def test_an_amendment_follows_its_version(chat, model):
    revise(chat, 1)
    change = "def highest(tides):\n    return max(tide[1] for tide in tides)"
    write(chat, "Only the height.", code(change, "Replace that function with:"))
    bury(chat)
    ask(chat, FLAG)
    sent = model.requests[-1].text
    assert sent.index(script(1)) < sent.index("a later change to v1") < sent.index(change)


def test_a_marked_version_is_current_until_a_newer_one_arrives(chat, model, tides):
    documents.mark_current(tides.versions[0])
    ask(chat, "Go on.")
    assert revisions(model) == [1]
    assert "v1 of 3, current" in model.requests[-1].text
    revise(chat, 4)
    assert found(chat)["tides.py"].current_number == 4


def test_both_are_told_what_is_missing_of_a_version_too_large(client, chat, model):
    revise(chat, 1, stations=700)
    bury(chat)
    ask(chat, "In tides.py, change STATION_400.")
    request = model.requests[-1]
    first, last, total = re.search(r"only lines (\d+)-(\d+) of (\d+) fit", request.text).groups()
    lines = script(1, 700).split("\n")
    assert request.status == 200
    assert int(total) == len(lines)
    assert "\n".join(lines[int(first) - 1 : int(last)]) in request.text
    assert 'STATION_400 = "' in request.text
    assert f"Only lines {first}–{last} of {total} fit." in page(client, chat)


def test_what_is_staged_goes_with_the_next_message_and_its_edits(client, chat, model, tides):
    documents.stage_version(tides.versions[1])
    documents.stage_message(chat.branch().get(depth=7))
    reply = ask(chat, "Thanks!")
    assert revisions(model) == [2]
    assert LETTER in model.requests[-1].text
    assert "The model was sent Message 8" in page(client, chat)
    assert not chat.enclosures.filter(question=None)
    messages.edit(reply.parent, "Many thanks!")
    settle()
    assert revisions(model) == [2]


def test_a_kept_document_goes_in_whichever_version_is_current(chat, model, tides):
    documents.keep(tides.document)
    ask(chat, "Thanks!")
    assert revisions(model) == [3]
    revise(chat, 4)
    bury(chat)
    ask(chat, "Thanks!")
    assert revisions(model) == [4]
    documents.stop_keeping(tides.document)
    bury(chat)
    ask(chat, "Thanks!")
    assert not revisions(model)


def test_kept_documents_stay_within_their_share(client, chat, model, tides):
    documents.keep(tides.document)
    revise(chat, 4, stations=200)
    bury(chat)
    ask(chat, "Thanks!")
    assert "and the rest is missing" in model.requests[-1].text
    assert "tokens. Only a part of them is sent." in page(client, chat)
    with pytest.raises(Refusal, match="their share of this window is 2,0"):
        documents.keep(found(chat)["Letter to my landlady"].document)


def test_a_document_is_found_by_its_words_behind_many_newer_ones(chat, model, tides):
    write(chat, "And a rota.", ROTA)
    bury(chat)
    with patch("chat.documents.guessing.LATEST_VERSIONS", 2):
        ask(chat, FLAG)
    assert revisions(model) == [3]


def test_the_summary_lists_the_documents_and_the_removed_files(chat, model, tides, attach):
    file = attach("gauges.txt", "The gauge at the slipway reads high.")
    ask(chat, "Here are my notes.")
    bury(chat)
    model.script(Reply(calls=[("read_message", {"number": 6})]), "I have it.")
    ask(chat, "Thanks!")
    assert "“tides.py”, v3: message 6" in model.requests[-2].text
    assert "The file “gauges.txt”" in model.requests[-2].text
    assert script(3) in model.requests[-1].messages[-1]["content"]
    files.exclude(file)
    ask(chat, "Thanks!")
    assert "gauges.txt" not in model.requests[-1].text


def test_forgetting_a_version_makes_the_one_before_current(chat, model, tides):
    ask(chat, FLAG)
    erasure.forget(tides.current.message)
    ask(chat, FLAG)
    assert revisions(model) == [2]


def test_a_name_goes_with_the_words_that_it_came_from(chat, model):
    request, _ = write(chat, "Write a letter to Zanzibarquokka.", LETTER)
    bury(chat)
    retitled = write(chat, "Give it a title.", f"Here:\n\n# Gutterwombat\n\n{LETTER}")[1]
    assert list(found(chat)) == ["Gutterwombat"]
    ask(chat, "Show me the first draft of the letter.")
    erasure.forget(retitled)
    assert traces("gutterwombat") == set()
    erasure.forget(request)
    assert traces("zanzibarquokka") == set()
    assert list(found(chat)) == ["Dear Mrs Okonedo"]


def test_clearing_erases_the_documents(chat, tides):
    documents.rename(tides.document, "zanzibarquokka")
    documents.stage_version(tides.current)
    erasure.clear(chat)
    assert traces("zanzibarquokka") == set()
    revise(chat, 1)
    assert len(found(chat)["tides.py"].versions) == 1


@pytest.fixture
def continued(chat, tides):
    return conversations.continue_in_new_chat(chat)


def test_a_continued_chat_goes_on_with_the_documents(chat, model, continued):
    ask(continued, FLAG)
    assert revisions(model) == [3]
    assert "v3 of 3, current, from an earlier chat" in model.requests[-1].text
    assert "message 6" not in model.requests[-1].text
    revise(continued, 4)
    assert len(found(continued)["tides.py"].versions) == 4
    assert len(found(chat)["tides.py"].versions) == 3


def test_versions_after_the_summary_are_continued_once(chat, tides):
    revise(chat, 4)
    continued = conversations.continue_in_new_chat(chat)
    recall.index(continued)
    chats = [each.message.conversation for each in found(continued)["tides.py"].versions]
    assert chats == [chat, chat, chat, continued]


def test_erasure_in_the_earlier_chat_reaches_the_continued_one(chat, model, tides, continued):
    ask(continued, FLAG)
    erasure.forget(tides.current.message)
    ask(continued, FLAG)
    assert revisions(model) == [2]
    erasure.delete(chat)
    ask(continued, FLAG)
    assert not revisions(model)
    assert not continued.documents.exists()
