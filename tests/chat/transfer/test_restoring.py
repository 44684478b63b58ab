import random
import tracemalloc

import pytest

from chat.actions import conversations, erasure, pins
from chat.models import Attachment
from chat.transfer import exporting, records
from chat.transfer.importing import Import
from knowledge import actions
from tests.support.exports import bring, bring_one, chatgpt_line, texts
from tests.support.histories import fill, say

SAID = ["My locker code is 4417", "Noted", "Which flour?", "Rye"]


def backup(subject):
    return "".join(exporting.export(subject, "json")).encode()


def carry(message, data):
    chat = message.conversation
    file = actions.store(chat.knowledge, "data.txt", data)
    Attachment.objects.create(
        conversation=chat, message=message, file=file, position=message.attachments.count()
    )


@pytest.fixture(params=["started here", "imported"])
def saved(request, owner):
    """A chat, and a file that holds it."""
    if request.param == "imported":
        return bring_one(owner, chatgpt_line(*SAID)), chatgpt_line(*SAID)
    chat = conversations.start(owner)
    fill(chat, SAID, title="Bread")
    return chat, backup(chat)


def test_a_cleared_chat_is_restored_when_asked_and_else_the_report_says_why(owner, saved):
    chat, export = saved
    for _time in range(2):
        erasure.clear(chat)
        _, report = bring(owner, export)
        assert (texts(chat), report.totals(), report.skipped) == ([], [], {"erased": 4})
        (restored,), _ = bring(owner, export, restores=True)
        assert (restored, restored.title, texts(chat)) == (chat, "Bread", SAID)
        _, report = bring(owner, export, restores=True)
        assert (chat.messages.count(), report.unchanged) == (4, 1)


def test_restoring_keeps_what_was_said_since_in_view(owner, saved):
    chat, export = saved
    erasure.clear(chat)
    (since,) = say(chat, "A fresh start")
    bring(owner, export, restores=True)
    assert texts(chat) == ["A fresh start"]
    assert [each.text for each in since.versions()] == ["A fresh start", SAID[0]]


def test_restoring_brings_back_no_forgotten_message(owner, saved):
    chat, export = saved
    erasure.forget(chat.branch().first())
    _, report = bring(owner, export, restores=True)
    assert (texts(chat), report.skipped) == (["", *SAID[1:]], {"erased": 1})


def test_a_restored_chat_has_its_files_and_pins_and_knows_its_later_exports(owner, chat):
    first, *_ = fill(chat, SAID)
    carry(first, b"Flour")
    pins.pin_message(first)
    export = backup(chat)
    erasure.clear(chat)
    bring(owner, export, restores=True)
    assert (chat.attachments.get().file.text, chat.pins.get().text) == ("Flour", SAID[0])
    assert bring(owner, backup(chat), restores=True)[1].unchanged == 1


def test_a_backup_restores_a_deleted_chat_at_its_first_import_only(owner, chat):
    fill(chat, SAID)
    export = backup(chat)
    erasure.delete(chat)
    restored = bring_one(owner, export)
    assert texts(restored) == SAID
    erasure.delete(restored)
    assert bring(owner, export)[1].skipped == {"deleted_chat": 1}


def test_a_backup_that_was_tried_before_still_restores_a_deleted_chat_once(owner, chat):
    fill(chat, SAID)
    export = backup(chat)
    assert bring(owner, export)[1].unchanged == 1
    erasure.delete(chat)
    erasure.delete(bring_one(owner, export))
    assert bring(owner, export)[1].skipped == {"deleted_chat": 1}
    (restored,), _ = bring(owner, export, restores=True)
    assert texts(restored) == SAID


def test_memory_follows_the_largest_file_in_both_directions(owner, member, tmp_path, monkeypatch):
    size = 2**20
    monkeypatch.setattr(records, "MAX_RECORD", size // 10)  # Files do not count towards it.
    monkeypatch.setattr("chat.transfer.importing.read_files", lambda chat: None)

    def peak_of_round_trip(files):
        chat = conversations.start(owner)
        (question,) = fill(chat, ["Read these"])
        for seed in range(files):
            carry(question, random.Random(seed).randbytes(size))
        tracemalloc.start()
        with (tmp_path / "export").open("w+b") as stream:
            stream.writelines(part.encode() for part in exporting.export(chat, "json"))
            (copy,) = Import(member, stream).chats()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        stored = [list(each.knowledge.files.values_list("sha256")) for each in (chat, copy)]
        assert sorted(stored[0]) == sorted(stored[1])
        return peak

    peak_of_round_trip(1)  # It loads modules.
    assert peak_of_round_trip(16) < peak_of_round_trip(4) + 3 * size


def test_a_file_is_restored_in_the_encoding_that_was_chosen_for_it(owner):
    chat = conversations.start(owner)
    carry(fill(chat, SAID)[0], b"Jam \xa32")
    chat.knowledge.files.update(encoding="cp1250")
    export = backup(chat)
    erasure.clear(chat)
    (restored,), _ = bring(owner, export, restores=True)
    assert restored.knowledge.files.get().text == "Jam Ł2"
