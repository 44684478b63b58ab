import re

import pytest

from chat import connections
from chat.actions import branches, compactions, files, messages, reading
from chat.models import LanguageModel, Message
from chat.runtime.errors import Refusal
from chat.web.pages import files as shown
from knowledge.models import Blob, File
from tests.support import samples
from tests.support.talking import settle

NOTES = "The boat leaves from pier seven."
TOO_LARGE = "Gulls circle the quay at dawn.\n" * 1500


@pytest.fixture
def unread(monkeypatch):
    """Reading waits until the test calls `reading.read_file`."""
    monkeypatch.setattr(reading.read_file, "delay_on_commit", lambda file_id: None)


def test_a_file_goes_with_the_next_message_and_stays(attach, ask, panel):
    attach("notes.txt", NOTES)
    assert panel() == {"attached": ["notes.txt"]}
    assert f'<file name="notes.txt">\n{NOTES}' in ask("Where from?").question
    assert NOTES in ask("And when?").text


def test_the_same_file_twice_is_stored_and_sent_once(attach, ask, panel):
    attach("notes.txt", NOTES)
    attach("notes.txt", NOTES)
    ask("One")
    attach("notes copy.txt", NOTES)
    request = ask("Two")
    assert Blob.objects.count() == request.text.count(NOTES) == 1
    assert NOTES in request.question
    assert panel() == {"attached": ["notes.txt"]}


def test_a_file_taken_off_the_message_is_erased(chat, attach, ask):
    attach("notes.txt", NOTES)
    files.detach(chat.attachments.get())
    assert not Blob.objects.exists()
    assert NOTES not in ask("Hello").text


def test_a_shortened_chat_lists_its_file_as_removed_until_it_is_attached_again(
    chat, attach, ask, panel
):
    file = attach("notes.txt", NOTES * 30)
    for text in ("One", "Two", "Three"):
        ask(text)
    compactions.compact_and_wait(chat)
    assert panel() == {"removed": ["notes.txt"]}
    assert NOTES not in ask("Which pier does the boat leave from?").text

    files.attach_again(file)
    assert panel() == {"attached": ["notes.txt"]}
    assert NOTES in ask("Which pier?").question
    assert panel() == {"attached": ["notes.txt"]}


def test_the_panel_follows_the_branch_but_exclusion_holds_on_all(chat, attach, ask, panel):
    ask("One")
    first_reply = chat.branch().last()
    attach("kept.txt", NOTES)
    files.exclude(attach("private.txt", "Private"))
    ask("Two")
    messages.regenerate(first_reply)
    settle()
    assert panel() == {"excluded": ["private.txt"]}
    branches.switch_to(first_reply)
    assert panel() == {"attached": ["kept.txt"], "excluded": ["private.txt"]}


class TestTooLarge:
    def test_it_is_refused_with_its_size_and_the_room(self, chat, attach, panel):
        attach("log.txt", TOO_LARGE)
        [staged] = shown.staged(chat)
        assert re.match(r"“log.txt” is too large: it takes 12,0\d\d .* room for 5,", staged.refusal)
        assert panel() == {}

    def test_a_message_goes_without_it_only_once_the_refusal_was_shown(self, chat, attach, ask):
        attach("log.txt", TOO_LARGE)
        with pytest.raises(Refusal, match="too large"):
            messages.send(chat, "Read this")
        assert "Gulls" not in ask("Then never mind", seen_refusals=[chat.attachments.get().pk]).text
        assert not chat.compactions.exists()

    def test_a_larger_model_takes_it(self, chat, model, attach, panel):
        attach("log.txt", TOO_LARGE)
        model.resize(65_536)
        assert panel() == {"attached": ["log.txt"]}

    def test_files_that_fit_only_one_by_one_are_named(self, chat, attach):
        attach("a.txt", TOO_LARGE[:12_000])
        attach("b.txt", TOO_LARGE[:12_001])
        with pytest.raises(Refusal, match=r"“a.txt”, “b.txt” are too large together"):
            messages.send(chat, "Compare them")

    def test_searched_instead_it_sends_the_matching_page_and_cites_it(self, attach, ask, panel):
        pages = [f"Sea state report.\n{TOO_LARGE[:600]}" for _ in range(200)]
        pages[149] = "The lighthouse keeper was Ada Voss."
        pages[19] = "The ferry is red."
        files.search_instead(attach("almanac.pdf", samples.pdf(*pages)))
        assert panel() == {"attached": ["almanac.pdf"]}
        for question, page, words in [
            ("Who kept the lighthouse?", 150, "Ada Voss"),
            ("What does page 20 say?", 20, "The ferry is red"),
        ]:
            sent = ask(question).question
            assert f"almanac.pdf, page {page}\n" in sent
            assert words in sent

    def test_a_searched_file_stays_searched_if_it_cannot_go_whole(self, attach):
        file = attach("log.txt", TOO_LARGE)
        files.search_instead(file)
        with pytest.raises(Refusal, match="too large"):
            files.attach_again(file)
        assert File.objects.get().searched


class TestImages:
    def test_one_counts_by_its_pixels(self, attach):
        assert attach("a.png", samples.image((750, 400))).tokens == 400

    def test_a_text_only_model_refuses_it(self, chat, attach):
        file = attach("a.png", samples.image())
        assert "reads only text" in shown.staged(chat)[0].refusal
        with pytest.raises(Refusal, match="has no text to search"):
            files.search_instead(file)

    def test_a_model_that_sees_gets_it(self, attach, ask):
        LanguageModel.objects.filter(pk=connections.startup_model().pk).update(sees_images=True)
        attach("a.png", samples.image())
        assert ask("What is this?").messages[-1]["images"] == 1


@pytest.mark.usefixtures("unread")
class TestWhileAFileIsBeingRead:
    def waiting(self, chat, model):
        messages.send(chat, "Read this")
        model.wait_for(chat.messages.filter(waits_for=Message.Wait.FILES).exists)

    def test_the_reply_waits_for_it(self, chat, model, attach):
        file = attach("notes.txt", NOTES)
        self.waiting(chat, model)
        reading.read_file(file.pk)
        settle()
        assert [NOTES in request.question for request in model.requests] == [True]

    def test_the_message_returns_to_the_draft_if_it_fails(self, chat, model, attach):
        file = attach("scan.pdf", samples.pdf(""))
        self.waiting(chat, model)
        reading.read_file(file.pk)
        settle()
        chat.refresh_from_db()
        assert (chat.returned_draft, chat.messages.count(), model.requests) == ("Read this", 0, [])
        assert "“scan.pdf” could not be read. It holds no text" in shown.staged(chat)[0].refusal

    def test_a_restart_picks_it_up(self, attach, monkeypatch):
        attach("notes.txt", NOTES)
        monkeypatch.setattr(reading.read_file, "delay_on_commit", reading.read_file)
        reading.resume()
        assert File.objects.get().text == NOTES
