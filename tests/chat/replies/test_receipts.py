import pytest

from chat.actions import compactions, conversations, erasure, files, messages, pins
from chat.replies import receipts
from tests.scripted import Reply
from tests.support.histories import history
from tests.support.talking import ask, settle


@pytest.fixture
def reply(model, chat):
    history(chat, [("The booking code is QX-4471.", "Noted.")])
    history(chat, 10)
    conversations.configure(chat, instructions="Be brief.", threshold=90, shortens_itself=True)
    pins.pin(chat, "Never book a night ferry.")
    compactions.compact_and_wait(chat)
    files.attach(chat, "fares.txt", b"A cabin is 80 euros.")
    model.script(Reply(calls=[("read_file", {"name": "fares.txt"})]), "Done.")
    return ask(chat, "What is the booking code?")


def shown(reply):
    reply.refresh_from_db()
    return {s.title: "\n\n".join(line.text for line in s.lines) for s in receipts.rebuild(reply)}


def test_it_shows_the_request_by_section_with_its_counts(client, model, reply):
    sections, request = shown(reply), model.requests[-1]

    assert sections["Instructions and pins"] == request.system
    before = "\n\n".join(sections[title] for title in ("Summary", "Dates", "Earlier messages"))
    assert before == "\n\n".join(message["content"] for message in request.messages[1:-3])
    assert f"{sections['Recalled']}\n\n{sections['This turn']}".startswith(request.question)
    assert sections["This turn"].endswith(request.messages[-1]["content"])
    assert "QX-4471" in sections["Recalled"]
    assert "A cabin is 80 euros." in client.get(f"/messages/{reply.pk}/request/").text


def test_it_holds_references_and_no_text(reply):
    assert len(str(reply.receipt)) < 2_000
    assert "ferry" not in str(reply.receipt)


def test_it_stays_the_same_whatever_changes_later(model, chat, reply):
    before = shown(reply)
    conversations.configure(chat, instructions="Be long.", threshold=90, shortens_itself=True)
    pins.unpin(chat.pins.get())
    files.exclude(chat.knowledge.files.get())
    compactions.strike(chat, chat.markers().get().summary_id, 0)
    messages.edit(chat.branch()[20], "Another way")
    settle()
    assert shown(reply) == before


def test_erased_parts_show_as_erased(chat, reply):
    erasure.forget(chat.branch()[0])
    erasure.forget(chat.branch()[20])
    files.delete(chat.knowledge.files.get())
    sections = shown(reply)

    for title in ("Summary", "Earlier messages", "Recalled", "This turn"):
        assert receipts.ERASED in sections[title]
    assert "QX-4471" not in str(sections)
    assert "80 euros" not in str(sections)
