from playwright.sync_api import expect

from chat import recall
from chat.actions import compactions, conversations, pins
from tests.browser.chatting import button, message, visit
from tests.scripted import Reply
from tests.support.histories import fill, history


def test_the_focus_stays_near_a_button_that_has_gone(page, chat, model):
    model.script(Reply("Half", then="hang"))
    history(chat, 10)
    compactions.compact_and_wait(chat)
    pins.pin(chat, "Prices in euros.")
    visit(page, chat)
    for pressed, focused in [
        (button(page, "Strike").first, page.locator(".marker > summary")),
        (button(page, "Unpin"), page.locator("#pins")),
        (button(message(page, 19), "Regenerate"), message(page, 19)),
    ]:
        pressed.press("Enter")
        expect(focused).to_be_focused()
    button(page, "Stop").click()


def test_a_quick_enter_opens_the_hit_of_what_was_typed_and_focuses_it(page, chat, owner):
    other = conversations.start(owner)
    for each, text in [(chat, "The ferry is late"), (other, "The code is ready")]:
        fill(each, [text, "Noted."])
        recall.index(each, embeds=False)
    button(visit(page, chat), "Search").click()
    query = page.get_by_role("searchbox")
    query.fill("ferry")
    expect(page.locator("#search-found")).to_contain_text("is late")
    query.fill("co")
    query.press("Enter")
    expect(page.locator(".linked")).to_contain_text("The code is ready")
    expect(page.locator(".linked")).to_be_focused()
