import html
import re

import pytest
from django.contrib import admin
from django.urls import reverse

from chat.actions import branches, compactions, conversations, files, messages, pins, reading
from chat.admin.chart import COLUMNS, chart
from chat.compaction import summary_jobs
from chat.models import Connection, Message, ToolServer
from knowledge import inspection
from tests.scripted import Error, Reply
from tests.support.histories import fill, numbered
from tests.support.processes import eventually
from tests.support.talking import ask, settle

WORDS = "We walked along the river to the mill. " * 6


def address(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def shown(client, record):
    return client.get(address(type(record), "change", record.pk)).text


def listed(client, query=""):
    response = client.get(address(Message, "changelist") + query)
    return [message.text for message in response.context["cl"].result_list], response.text


@pytest.fixture
def lived(chat, model):
    """A chat with something of every kind in it."""
    pins.pin_message(fill(chat, numbered(8, WORDS))[0])
    reading.read_file(files.attach(chat, "<i>.txt", b"<script>mill</script>").file_id)
    model.script(Reply(calls=[("read_file", {"name": "<i>.txt"})]), "It names the <b>mill</b>.")
    messages.send(chat, "What does it name?")
    eventually(lambda: not chat.messages.filter(lease__isnull=False).exists())
    compactions.compact_and_wait(chat)
    return chat


def test_every_record_can_be_inspected_but_not_changed_and_no_secret_shows(client, lived):
    sealed = [
        Connection.objects.create(
            name="Hosted", url="http://localhost/v1", key="sesame"
        ).sealed_key,
        ToolServer.objects.create(owner=lived.owner, secrets={"KEY": "sesame"}).sealed_secrets,
    ]
    for model in admin.site._registry:
        record = model.objects.last()
        for page in address(model, "changelist") + "?q=", address(model, "change", record.pk):
            response = client.get(page)
            assert response.status_code == 200
            for unwanted in "sesame", *sealed, "<script>mill", "<b>mill", "<i>":
                assert unwanted not in response.text
        assert client.get(address(model, "changelist"), {"q": "mill"}).status_code == 200
        assert client.post(address(model, "add")).status_code == 403
        assert client.post(address(model, "change", record.pk)).status_code == 403
        assert client.post(address(model, "delete", record.pk)).status_code == 403


def test_a_conversation_leads_to_all_its_parts_and_to_nobody_elses(client, lived, owner):
    fill(conversations.start(owner), ["Elsewhere"])
    links = re.findall(r'href="([^"]+\?(?:conversation|base)=[^"]+)"', shown(client, lived))
    counts = [client.get(link).context["cl"].result_count for link in links]
    assert counts[:5] == [18, 1, 1, 1, 1]
    assert len(counts) == 8
    assert all(counts)


def test_a_files_page_names_its_chat_and_owner(client, lived):
    page = shown(client, lived.knowledge.files.get())
    assert address(type(lived), "change", lived.pk) in page
    assert '<div class="readonly">owner</div>' in page


def test_chats_that_were_only_opened_are_not_listed(client, chat):
    fill(chat, ["Hello"])
    client.get("/")
    assert list(client.get(address(type(chat), "changelist")).context["cl"].result_list) == [chat]


def test_a_reply_shows_its_request(client, lived, model):
    page = html.unescape(shown(client, lived.branch().last()))
    paragraphs = (
        part for each in model.requests[-1].messages for part in each["content"].split("\n\n")
    )
    assert all(paragraph in page for paragraph in paragraphs)


def test_tokens_used_are_what_the_server_counted_summaries_included(client, lived, model):
    replies, notes = (sum(r.tokens for r in sent) for sent in (model.requests, model.summaries))
    page = shown(client, lived)
    for name, sent in ("Replies", replies), ("Summaries", notes), ("In all", replies + notes):
        assert sent
        assert f"{name}</th><td>{sent:,}</td>" in page


def test_a_failed_summary_shows_its_cause_and_can_be_retried(client, chat, model, member):
    fill(chat, numbered(8, WORDS))
    model.script_summaries(Error(400, "The disk is on fire."))
    compaction = compactions.compact_and_wait(chat)
    page = shown(client, compaction)
    retry = re.search(r'formaction="([^"]+)">Retry summary', page)[1]
    for fact in "The disk is on fire.", "The user asked", "Older messages were summarised":
        assert fact in page

    assert "being written" in client.post(retry, follow=True).text
    summary_jobs.write_pieces(str(chat.pk))
    assert "A written summary is in force." in shown(client, chat)
    client.force_login(member)
    assert "/admin/login/" in client.post(retry).url


def test_the_chart_of_a_long_chat_is_bounded_and_keeps_its_peak(chat):
    fill(chat, ["Hello"] * 1_000)
    assert chart(chat) is None
    chat.messages.filter(role="assistant").update(fill=20)
    chat.messages.filter(depth=333).update(fill=93)
    figures = {"window": 1, "tokens_before": 2, "tokens_after": 1, "through": chat.branch()[0]}
    for depth in range(0, 1_000, 4):
        chat.compactions.create(shown_after=depth, **figures)
    drawn = chart(chat)
    assert max(len(drawn.marks), len(drawn.highest.split())) <= COLUMNS
    assert (drawn.peak, drawn.compactions) == (93, 250)
    assert "200,7" in drawn.highest.split()


def test_a_long_list_is_not_counted_to_its_end_but_goes_on(client, chat, monkeypatch):
    monkeypatch.setattr(inspection, "COUNTED", 60)
    fill(chat, map(str, range(70)))
    texts, page = listed(client)
    assert texts[0] == "69"
    assert "60 messages" in page
    older = html.unescape(re.search(r'href="([^"]+)">Go on to older', page)[1])
    assert listed(client, older)[0] == list("9876543210")


def test_a_search_reads_only_the_newest_that_match_the_filters(client, chat, monkeypatch):
    monkeypatch.setattr(inspection, "SEARCHED", 3)
    fill(chat, numbered(3))
    assert listed(client, "?q=question")[0] == ["Question 2."]
    assert len(listed(client, "?q=question&role__exact=user")[0]) == 3


def test_a_chats_list_has_its_newest_message_on_any_branch(client, chat, model):
    model.script("First", "Second")
    first = ask(chat, "Hello")
    messages.regenerate(first)
    settle()
    assert listed(client, f"?conversation={chat.pk}")[0] == ["Second", "First", "Hello"]
    branches.switch_to(first)
    assert listed(client, f"?conversation={chat.pk}")[0] == ["Second", "First", "Hello"]
    assert client.get(address(Message, "changelist"), {"conversation": "x"}).status_code == 302
