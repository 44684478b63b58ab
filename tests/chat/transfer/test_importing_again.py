import json

import pytest

from chat.actions import branches, conversations, erasure, files
from chat.models import Conversation, Fingerprint, Ledger, Message
from chat.transfer import storing
from tests.support.exports import (
    bring,
    bring_one,
    chatgpt_line,
    claude,
    claude_message,
    node,
    plain,
    texts,
    zipped,
)

SAID = ["My locker code is 4417", "Noted", "Which flour?", "Rye", "How much?", "500 g"]

both_kinds = pytest.mark.parametrize("export", [plain, chatgpt_line])


@both_kinds
def test_the_same_file_gives_the_same_chat(owner, export):
    chat = bring_one(owner, export(*SAID))
    chats, report = bring(owner, export(*SAID))
    assert (chats, chat.messages.count()) == ([chat], 6)
    assert report.totals() == [("Chats already up to date", 1)]


@both_kinds
def test_a_chat_that_has_grown_gains_only_what_is_new(owner, export):
    chat = bring_one(owner, export(*SAID[:4]))
    chats, report = bring(owner, export(*SAID))
    assert (chats, texts(chat), report.messages) == ([chat], SAID, 2)
    assert bring_one(owner, export(*SAID[:4])) == chat
    assert texts(chat) == SAID


def test_plain_chats_that_only_begin_alike_stay_apart(owner):
    alike = [plain("Hi", "Hello"), plain("Hi", "Hello", "More"), plain("Hi", "Good day")]
    chats, _ = bring(owner, alike)
    assert len(set(chats)) == 3
    assert bring(owner, alike)[0] == chats


def test_each_user_gets_their_own_chat(owner, member):
    assert bring_one(owner, chatgpt_line(*SAID)).owner == owner
    assert bring_one(member, chatgpt_line(*SAID)).owner == member


@both_kinds
def test_local_work_stays_shown_and_what_is_new_becomes_a_branch(owner, export):
    chat = bring_one(owner, export(*SAID[:4]))
    local = chat.messages.create(parent=chat.branch().last(), depth=4, role="user", text="Here")
    conversations.rename(chat, "Mine")
    assert bring_one(owner, export(*SAID)).title == "Mine"
    assert texts(chat) == [*SAID[:4], "Here"]
    branches.switch_to(local.versions().last())
    assert texts(chat) == SAID


@both_kinds
def test_a_forgotten_message_stays_forgotten(owner, export):
    chat = bring_one(owner, export(*SAID[:4]))
    erasure.forget(chat.branch().first())
    _, report = bring(owner, export(*SAID))
    assert (texts(chat), report.skipped) == (["", *SAID[1:]], {"erased": 1})


def test_a_forgotten_reply_stays_forgotten_though_it_has_grown(owner):
    export = chatgpt_line("Code?", "It is 4417")
    chat = bring_one(owner, export)
    erasure.forget(chat.branch().last())
    export["mapping"]["more"] = node("m1", "assistant", "and that is all.")
    bring_one(owner, export)
    assert not Message.objects.filter(text__contains="4417").exists()


@both_kinds
def test_a_cleared_chat_gains_only_what_came_later(owner, export):
    chat = bring_one(owner, export(*SAID[:4]))
    erasure.clear(chat)
    assert texts(bring_one(owner, export(*SAID[:4]))) == []
    assert texts(bring_one(owner, export(*SAID))) == SAID[4:]
    assert [message.depth for message in chat.branch()] == [0, 1]


@both_kinds
def test_a_deleted_chat_comes_back_only_when_asked_for(owner, export):
    erasure.delete(bring_one(owner, export(*SAID[:4])))
    traces = json.dumps([*Ledger.objects.values("seen"), *Fingerprint.objects.values("value")])
    assert "locker" not in traces
    chats, report = bring(owner, export(*SAID))
    assert (chats, report.skipped) == ([], {"deleted_chat": 1})
    (chat,), _ = bring(owner, export(*SAID), restores=True)
    assert texts(chat) == SAID


def test_a_deleted_file_stays_deleted(owner):
    file = {"file_name": "codes.txt", "extracted_content": "4417"}
    first = claude_message("q1", "human", "Read it", attachments=[file])
    chat = bring_one(owner, claude(first))
    files.delete(chat.attachments.get().file)
    bring_one(owner, claude(first, claude_message("q2", "human", "Again", attachments=[file])))
    assert (texts(chat), chat.knowledge.files.count()) == (["Read it", "Again"], 0)


def test_the_zip_brings_no_file_of_a_message_forgotten_since_its_json_came(owner):
    export = chatgpt_line("Read it", "Done")
    export["mapping"]["m0"]["message"]["metadata"]["attachments"] = [{"id": "file-A", "name": "a"}]
    chat = bring_one(owner, export)
    erasure.forget(chat.branch().first())
    bring_one(owner, zipped({"conversations.json": [export], "file-A.txt": b"4417"}))
    assert not chat.knowledge.files.exists()


def test_a_chat_that_is_cleared_during_the_counting_is_counted_again(owner, monkeypatch):
    chat = bring_one(owner, plain(*SAID[:4]))
    count = storing.ChatImport._count

    def count_then_clear(chat_import):
        count(chat_import)
        if chat.messages.exists():
            erasure.clear(chat)

    monkeypatch.setattr(storing.ChatImport, "_count", count_then_clear)
    assert texts(bring_one(owner, plain(*SAID))) == SAID[4:]


def test_a_failure_at_the_last_write_leaves_nothing(owner, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("Disk full")

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "save", fail)
        with pytest.raises(OSError, match="Disk full"):
            bring(owner, plain(*SAID))
    assert not Conversation.objects.exists()
    assert texts(bring_one(owner, plain(*SAID))) == SAID
