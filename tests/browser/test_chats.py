from datetime import UTC, datetime

from playwright.sync_api import expect

from chat.actions import conversations
from tests.browser.chatting import (
    PHONE,
    ask,
    button,
    composer,
    from_chat_menu,
    message,
    send,
    visit,
)
from tests.support.histories import fill, numbered

WORDS = "We walked along the river to the mill. " * 10


def test_a_new_chat_is_listed_named_renamed_archived_and_deleted(page):
    page.goto("/")
    listed = page.locator("#chat-list a")
    expect(listed).to_have_count(0)
    ask(page, "Hello")
    expect(listed).to_have_text(["A scripted chat"])

    from_chat_menu(page, "Rename")
    page.get_by_role("textbox", name="Title").fill("Ferries")
    page.keyboard.press("Enter")
    expect(listed).to_have_text(["Ferries"])
    expect(page).to_have_title("Ferries · Longthread")

    from_chat_menu(page, "Archive")
    expect(listed).to_have_count(0)
    button(page, "Menu of owner").click()
    page.get_by_role("link", name="Archive").click()
    page.get_by_role("link", name="Ferries").click()

    from_chat_menu(page, "Delete chat")
    button(page, "Delete").click()
    expect(page.get_by_text("What are we working on?")).to_be_visible()


def test_older_chats_load_on_scroll_and_stay_when_the_list_changes(page, owner, chat):
    for number in range(45):
        fill(conversations.start(owner), [], title=f"Chat {number}")
    listed = visit(page, chat).locator("#chat-list a")
    expect(listed).to_have_count(40)
    listed.last.scroll_into_view_if_needed()
    expect(listed).to_have_count(45)
    ask(page, "Hello")
    expect(listed.first).to_have_text("A scripted chat")
    expect(listed).to_have_count(45)


def test_search_opens_by_keyboard_and_jumps_to_the_message(page, chat, model):
    ask(visit(page, chat), "The ferry leaves at nine")
    page.goto("/")
    page.keyboard.press("Control+k")
    page.keyboard.type("ferry")
    expect(page.locator("#search-found a")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".linked")).to_contain_text("The ferry leaves at nine")


def test_default_instructions_reach_a_new_chat_which_can_change_them(page, model):
    page.goto("/settings/instructions/")
    page.get_by_role("textbox", name="Instructions").fill("Be brief.")
    button(page, "Save").click()
    page.get_by_role("link", name="Chats").click()
    ask(page, "Hello")
    assert "Be brief." in model.requests[-1].system

    from_chat_menu(page, "Instructions and settings")
    page.get_by_role("textbox", name="Instructions").fill("word " * 3000)
    button(page, "Save").click()
    expect(page.get_by_role("dialog").locator(".notice")).to_contain_text("tokens")
    page.get_by_role("textbox", name="Instructions").fill("Be thorough.")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    ask(page, "Again")
    assert "Be thorough." in model.requests[-1].system


def test_the_nudge_explains_itself_and_compacts(page, chat):
    fill(chat, numbered(13, WORDS))
    nudge = visit(page, chat).locator("#nudge")
    expect(nudge).to_contain_text("% full")
    page.locator("#meter > button").click()
    expect(page.locator("#meter dt")).to_have_count(6)
    page.keyboard.press("Escape")
    button(nudge, "Compact now").click()
    expect(page.locator(".marker")).to_be_in_viewport()
    expect(nudge).to_have_text("")


def test_a_chat_past_the_window_says_what_the_next_message_will_do(page, chat):
    fill(chat, numbered(60, WORDS))
    nudge = visit(page, chat).locator("#nudge")
    expect(nudge).to_contain_text("too long to send whole. Your next message shortens it.")
    button(page, "Find in this chat").click()
    expect(nudge).to_be_hidden()
    page.keyboard.press("Escape")
    expect(nudge).to_be_visible()
    ask(page, "Go on")
    expect(page.locator(".marker")).to_have_count(1)
    expect(nudge).not_to_contain_text("too long")


def test_the_nudge_can_be_dismissed(page, chat):
    fill(chat, numbered(13, WORDS))
    button(visit(page, chat).locator("#nudge"), "Dismiss").click()
    expect(page.locator("#nudge")).to_have_text("")


def test_with_shortening_off_a_message_is_held_until_the_user_compacts(page, chat, model):
    fill(chat, numbered(20, WORDS))
    from_chat_menu(visit(page, chat), "Instructions and settings")
    page.get_by_label("Shorten the chat automatically").uncheck()
    button(page, "Save").click()
    expect(page.locator("#nudge")).to_contain_text("Automatic shortening is off")
    send(page, "One more")
    expect(message(page, 41)).to_contain_text("does not fit")
    assert not model.requests
    button(message(page, 41), "Compact now").click()
    expect(message(page, 41)).to_contain_text("Noted.")


def test_on_a_phone_the_panels_are_drawers(visitor, owner, chat):
    fill(chat, ["A table?", "|" + " wide |" * 30 + "\n|" + "-|" * 30 + "\n\n" + "x" * 200])
    page = visit(visitor(owner, **PHONE), chat)
    assert page.locator("#scroller").evaluate("each => each.scrollWidth <= each.clientWidth")
    for name, text in [("Chat list", "Today"), ("Knowledge base", "Knowledge base")]:
        expect(page.get_by_text(text, exact=True)).to_be_hidden()
        button(page, name).tap()
        expect(page.get_by_text(text, exact=True)).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(button(page, name)).to_be_focused()


def test_times_are_in_the_browsers_zone(visitor, owner, chat):
    fill(chat, numbered(1))
    chat.messages.update(created_at=datetime(2026, 3, 1, 20, 30, tzinfo=UTC))
    page = visit(visitor(owner, timezone_id="Asia/Tokyo"), chat)
    button(message(page, 0), "More actions").click()
    expect(page.locator("#message-menu time")).to_have_text("March 2, 2026, 5:30 a.m.")


def test_other_tabs_leave_a_deleted_chat_and_drop_its_draft(page, new_page, chat):
    fill(chat, numbered(1))
    other = visit(new_page(), chat)
    composer(other).fill("Unsent")
    from_chat_menu(visit(page, chat), "Delete chat")
    button(page, "Delete").click()
    expect(other.get_by_text("What are we working on?")).to_be_visible()
    assert other.evaluate("localStorage.length") == 0


def test_a_cold_open_of_a_long_chat_is_light(page, chat):
    fill(chat, numbered(200, WORDS))
    sizes = visit(page, chat).evaluate("performance.getEntries().map((e) => e.transferSize ?? 0)")
    assert 30_000 < sum(sizes) < 150_000
