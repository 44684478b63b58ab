from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from knowledge.models import File
from tests.browser.chatting import PHONE, ask, button, composer, message, send, visit
from tests.support.histories import fill, numbered


def test_enter_sends_and_shift_enter_breaks_the_line(page, chat, model):
    visit(page, chat)
    page.keyboard.type("one")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("<b>two</b>")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(message(page, 1)).to_contain_text("Noted.")
    expect(message(page, 0)).to_contain_text("<b>two</b>")
    expect(composer(page)).to_have_value("")
    assert [request.question for request in model.requests] == ["one\n<b>two</b>"]


def test_on_a_touch_keyboard_only_the_button_sends(visitor, owner, chat, model):
    page = visit(visitor(owner, **PHONE), chat)
    send(page, "one")
    page.keyboard.type("two")
    button(page, "Send").tap()
    expect(message(page, 1)).to_contain_text("Noted.")
    assert model.requests[0].question == "one\ntwo"


def test_the_enter_that_ends_a_composition_does_not_send(page, chat, model):
    composer(visit(page, chat)).fill("你")
    composer(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    ask(page, "你好")
    assert [request.question for request in model.requests] == ["你好"]


def test_a_draft_survives_a_reload_and_leaves_nothing_once_sent(page, chat):
    composer(visit(page, chat)).fill("Half a thought")
    page.reload()
    expect(composer(page)).to_have_value("Half a thought")
    composer(page).press("Enter")
    expect(composer(page)).to_have_value("")
    assert "thought" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_refused_message_stays_in_the_composer(page, chat, model):
    text = "word " * 6000
    send(visit(page, chat), text)
    expect(page.locator("#notices")).to_contain_text("tokens")
    expect(composer(page)).to_have_value(text)
    assert not model.requests


def test_a_resend_after_a_lost_answer_makes_no_copy(page, chat, console):
    def lose_the_answer(route):
        route.fetch()
        route.abort("connectionreset")

    page.route("**/send/", lose_the_answer, times=1)
    send(visit(page, chat), "Only once")
    expect(page.get_by_text("Longthread cannot be reached")).to_be_visible()
    composer(page).press("Enter")
    expect(composer(page)).to_have_value("")
    assert chat.messages.filter(role="user").count() == 1
    console.clear()  # htmx logs a request that fails.


def test_a_message_returned_while_no_tab_was_open_is_back_in_the_composer(page, chat):
    chat.returned_draft = "About the scan"
    chat.save()
    expect(composer(visit(page, chat))).to_have_value("About the scan")
    composer(page).fill("About the photo")
    page.reload()
    expect(composer(page)).to_have_value("About the photo")


def test_the_command_menu_is_worked_by_keyboard(page, chat):
    visit(page, chat)
    page.keyboard.type("/")
    expect(page.get_by_role("option")).to_have_count(3)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(composer(page)).to_have_value("/help")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Search your chats")
    page.keyboard.press("Escape")
    expect(composer(page)).to_be_focused()
    expect(composer(page)).to_have_value("")


def test_clear_asks_once(page, chat):
    fill(chat, numbered(2))
    send(visit(page, chat), "/clear")
    button(page, "Cancel").click()
    assert chat.messages.count() == 4
    send(page, "/CLEAR")
    button(page, "Clear").click()
    expect(page.get_by_text("What are we working on?")).to_be_visible()
    expect(page).to_have_title("New chat · Longthread")
    assert not chat.messages.exists()


def test_a_message_whose_file_cannot_be_read_returns_to_the_composer(page, chat, model):
    held = timezone.now() + timedelta(hours=1)  # Or the server's sweep would read it first.
    scan = chat.knowledge.files.create(name="scan.pdf", size=1, sha256="0", lease_until=held)
    chat.attachments.create(file=scan)
    send(visit(page, chat), "What does it say?")
    expect(message(page, 1)).to_contain_text("Reading your files")
    composer(page).fill("Also")
    File.objects.update(status="failed", problem="encrypted")
    expect(composer(page)).to_have_value("What does it say?\n\nAlso")
    expect(page.locator("#notices")).to_contain_text("It is encrypted.")
    expect(page.locator(".message")).to_have_count(0)
