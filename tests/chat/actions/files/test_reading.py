import pytest

from chat import connections
from chat.actions import conversations, files, messages, reading
from chat.models import LanguageModel, Message
from chat.recall.quoting import quote
from chat.web.pages import files as shown
from knowledge import actions
from knowledge.models import File
from knowledge.reading.values import Problem, Unreadable
from tests.support import samples
from tests.support.talking import settle

SCAN = samples.pdf("Typed", samples.scanned(), samples.scanned("Scanned by an app"))


@pytest.fixture
def ocr(monkeypatch):
    """Stands in for OCR, and lists the pages that it was asked for. It fails on page 2."""
    asked = []

    def recognize(data, page):
        asked.append(page)
        if page == 2:
            raise Unreadable(Problem.TOO_SLOW)
        return f"Words of page {page}"

    monkeypatch.setattr(actions, "recognize_apart", recognize)
    return asked


@pytest.fixture
def unread(monkeypatch):
    monkeypatch.setattr(reading.read_file, "delay_on_commit", lambda file_id: None)


def test_the_model_is_told_what_was_left_out(attach, ask):
    attach("stock.xlsx", samples.xlsx({"A": [["Part"], ["Bolt"], ["Nut"]]}, hidden=[2]))
    assert "[Hidden or filtered rows left out: 1.]" in ask("How many?").question


def test_the_user_can_choose_another_encoding(attach, ask):
    file = attach("prices.txt", "Jam £2".encode("cp1252"))
    assert "Jam £2" in ask("One").text
    reading.choose_encoding(file, "cp1250")
    assert "Jam Ł2" in ask("Two").text


class TestScans:
    def test_only_scanned_pages_go_through_ocr_and_one_that_fails_is_reported(
        self, attach, ask, ocr
    ):
        attach("scan.pdf", SCAN)
        sent = ask("What is on page 3?").question
        assert ocr == [2, 3]
        assert "[Page 3, read by OCR]\nWords of page 3" in sent
        assert "[Scanned, and not read: page 2.]" in sent

    def test_pages_past_the_limit_are_reported(self, attach, ocr, monkeypatch):
        monkeypatch.setattr(actions, "MAX_SCANNED_PAGES", 1)
        file = attach("scan.pdf", samples.pdf(*[samples.scanned()] * 3))
        assert (ocr, file.caveats) == ([1], {"recognized_pages": [1], "unread_pages": [2, 3]})

    def test_a_scan_that_gives_nothing_is_refused(self, attach, ocr):
        assert attach("scan.pdf", samples.pdf("", samples.scanned())).problem == Problem.SCANNED

    @pytest.mark.usefixtures("unread")
    @pytest.mark.parametrize(("done", "status"), [(1, "ready"), (0, "failed")])
    def test_cancel_keeps_the_pages_that_were_read(self, attach, ocr, done, status):
        file = attach("scan.pdf", samples.pdf(*[samples.scanned()] * 3))
        actions.read(file.pk)
        for _ in range(done):
            actions.recognize_page(file.pk)
        reading.cancel_recognition(file)
        reading.read_file(file.pk)
        file.refresh_from_db()
        assert (len(ocr), file.status) == (done, status)
        assert "Words of page 1" in file.text if done else "was cancelled" in file.error


class TestPictures:
    def test_a_model_without_vision_gets_the_text(self, attach, ask):
        attach("sign.png", samples.scan("Closed on Mondays", format="PNG"))
        request = ask("When is it closed?")
        assert "Read by OCR" in request.question
        assert "Closed on Mondays" in request.question
        assert not request.messages[-1].get("images")

    def test_ocr_waits_until_such_a_model_is_chosen(self, chat, attach, ask, ocr):
        model = LanguageModel.objects.filter(pk=connections.startup_model().pk)
        model.update(sees_images=True)
        attach("sign.png", samples.image())
        ask("What is this?")
        assert ocr == []
        model.update(sees_images=False)
        conversations.switch_model(chat, model.get())
        assert "Words of page 1" in ask("And its text?").text


class TestAFileFromAnOlderReader:
    TEXT = "Gulls circle the quay.\n" * 60 + "Mrs Müller keeps the lighthouse.\n"

    def test_it_is_read_again_and_its_citations_follow(self, chat, attach, ask):
        file = attach("notes.txt", self.TEXT)
        files.search_instead(file)
        ask("Who keeps the lighthouse?")
        reply = chat.branch().last()
        cited = [each.text for each in quote(reply.receipt["recalled"])]
        for each in reply.receipt["recalled"]:
            each.update(start=each["start"] + 4, end=each["end"] + 4)
        reply.save()
        File.objects.update(reader=0, text="Old\n" + self.TEXT)

        reading.resume()
        reply.refresh_from_db()
        assert File.objects.get().text == self.TEXT
        assert [each.text for each in quote(reply.receipt["recalled"])] == cited != []
        assert "Mrs Müller" in ask("Who is it that keeps the lighthouse?").text

    def test_it_keeps_its_text_if_that_fails(self, attach):
        attach("notes.txt", self.TEXT)
        File.objects.update(reader=0, attempts=actions.MAX_ATTEMPTS)
        reading.resume()
        assert File.objects.filter(status="ready", text=self.TEXT).exists()
        assert not File.objects.outdated().exists()


@pytest.mark.usefixtures("unread")
def test_a_file_that_keeps_ending_its_worker_is_given_up(chat, attach, monkeypatch):
    file = attach("notes.txt", "Words")
    monkeypatch.setattr(actions, "read_apart", None)
    for _ in range(actions.MAX_ATTEMPTS):
        with pytest.raises(TypeError):
            reading.read_file(file.pk)
        File.objects.update(lease_until=None)
    reading.read_file(file.pk)
    assert "could not be read" in shown.staged(chat)[0].refusal


@pytest.mark.usefixtures("unread")
@pytest.mark.parametrize("again", [messages.retry, messages.regenerate])
def test_a_reply_that_is_asked_for_again_waits_for_the_file(chat, model, attach, again):
    file = attach("notes.txt", "Pier seven.")
    messages.send(chat, "Read this")
    messages.stop(chat)
    settle()
    again(chat.branch().last())
    model.wait_for(chat.messages.filter(waits_for=Message.Wait.FILES).exists)
    reading.read_file(file.pk)
    settle()
    assert ["Pier seven." in request.question for request in model.requests] == [True]


def test_a_question_that_was_only_a_file_says_that_it_was_deleted(chat, model, attach, ask):
    file = attach("notes.txt", "Pier seven.")
    ask("")
    files.delete(file)
    messages.regenerate(chat.branch().last())
    settle()
    assert model.requests[-1].question.endswith("has since deleted it.]")


@pytest.mark.parametrize("taken_off", [True, False])
def test_a_searched_file_goes_whole_only_once_it_is_sent_whole(chat, attach, ask, taken_off):
    file = attach("notes.txt", "Pier seven.")
    files.search_instead(file)
    ask("One")
    staged = files.attach_again(file)
    if taken_off:
        files.detach(staged)
    assert ('<file name="notes.txt">' in ask("Two").text) != taken_off
