"""Finding one's way in a long chat: the knowledge base, the outline and Find."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from chat import recall
from chat.actions import compactions, files, pins
from tests.browser.chatting import PHONE, ask, button, choose, from_chat_menu, message, visit
from tests.support.drafting import revise
from tests.support.histories import fill, history, numbered, prose, say

MARKED = """(name) => [...CSS.highlights.get(name) ?? []].map(String)"""
MARK_IN_VIEW = """() => {
  const [range] = CSS.highlights.get("found-here") ?? [];
  const { x, y } = range?.getBoundingClientRect() ?? {};
  return range && document.elementFromPoint(x + 2, y + 2) === range.startContainer.parentElement;
}"""


@pytest.fixture
def long_chat(chat):
    """The word is in messages 0 and 101, and the chat took three days."""
    fill(chat, ["The Café opens at nine.", "Noted.", *numbered(49, prose(20)), "Where to?"])
    say(chat, f"{prose(900)} Meet at the **cafe**.", *numbered(40, prose(20)))
    for day, first in enumerate([0, 60, 140]):
        at = datetime(2026, 3, 2, 12, tzinfo=UTC) + timedelta(days=day)
        chat.messages.filter(depth__gte=first).update(created_at=at)
    recall.index(chat, embeds=False)
    return chat


def finder(page):
    return page.get_by_role("searchbox", name="Find in this chat")


def test_the_knowledge_base_opens_once_it_has_something_to_show(page, chat):
    panel = visit(page, chat).get_by_role("complementary", name="Knowledge base")
    expect(panel).to_be_hidden()
    button(page, "Knowledge base").click()
    expect(panel.get_by_text("Nothing yet.")).to_be_visible()
    button(page, "Close the knowledge base").click()

    pins.pin(chat, "Prices in euros.")
    expect(visit(page, chat).locator("#pins li")).to_be_visible()
    expect(panel.get_by_role("heading")).to_have_text(["Knowledge base", "Pins", "Tools"])
    button(page, "Close the knowledge base").click()
    expect(visit(page, chat).locator("#panel")).to_be_hidden()


def test_the_rules_and_the_summary_are_followed_and_corrected_from_the_panel(page, chat, model):
    history(chat, [("Never book a night ferry. The cabin costs 80 euros.", "Noted.")])
    history(chat, 30)
    compactions.compact_and_wait(chat)
    rules = visit(page, chat).get_by_role("region", name="Rules")
    rules.get_by_role("link", name="#1").click()
    expect(message(page, 0)).to_be_in_viewport()
    expect(message(page, 0)).to_be_focused()
    expect(page.locator("#summarised")).to_be_visible()

    button(rules, "Strike").click()
    expect(rules).to_be_hidden()
    button(page, "Go to the latest message").click()
    expect(page.locator("#summarised")).to_be_hidden()
    ask(page, "Thanks.")
    assert "night ferry" not in model.requests[-1].text
    assert "80 euros" in model.requests[-1].text


def test_days_are_separated_in_the_readers_zone(visitor, owner, chat):
    fill(chat, numbered(2))
    for depth, hour in (0, 10), (2, 16):
        at = datetime(2026, 3, 1, hour, tzinfo=UTC)
        chat.messages.filter(depth__gte=depth).update(created_at=at)
    page = visit(visitor(owner, timezone_id="Asia/Tokyo"), chat)
    days = visit(page, chat).locator(".day")
    expect(days).to_have_text(["Sunday · March 1, 2026", "Monday · March 2, 2026"])
    ask(page, "And today?")
    expect(days).to_have_count(3)


def test_the_outline_jumps_anywhere_and_stays_open(page, long_chat):
    button(visit(page, long_chat), "Outline").click()
    outline = page.get_by_role("complementary", name="Outline")
    expect(outline.locator("h3")).to_contain_text(["March 2", "March 3", "March 4"])
    outline.get_by_role("link", name="The Café opens at nine.").click()
    expect(message(page, 0)).to_be_in_viewport()
    expect(outline.locator("[aria-current]")).to_have_text("The Café opens at nine.")

    outline.locator("summary").first.click()
    outline.locator("details").get_by_role("link", name="Question 0.").click()
    expect(message(page, 2)).to_be_focused()


def test_the_outline_follows_new_messages_and_erasure(page, chat):
    revise(chat, 1, 2)
    say(chat, "The gate code is 4417.", "Noted.")
    button(visit(page, chat), "Outline").click()
    outline = page.get_by_role("complementary", name="Outline")
    expect(outline.locator(".sent-document")).to_contain_text(["version 1", "version 2"])
    ask(page, "What about the tides?")
    expect(outline).to_contain_text("What about the tides?")
    expect(outline).to_contain_text("4417")
    choose(page, 4, "Forget this message")
    button(page, "Forget").click()
    expect(outline).not_to_contain_text("4417")


def test_find_goes_through_messages_and_files_by_keyboard(page, long_chat):
    files.attach(long_chat, "notes.txt", f"{prose(50)} The CAFÉ shuts on Mondays.".encode())
    visit(page, long_chat).keyboard.press("Control+f")
    page.keyboard.type("cafe")
    count = page.locator("#found > :first-child")
    for key, shown, word in [(None, "1 of 3", "cafe"), ("Enter", "2 of 3", "Café")]:
        if key:
            page.keyboard.press(key)
        expect(count).to_have_text(shown)
        page.wait_for_function(f"() => ({MARKED})('found-here')[0] === '{word}'")
        page.wait_for_function(MARK_IN_VIEW)

    page.keyboard.press("Enter")
    expect(page.locator("#viewer mark")).to_have_text("CAFÉ")
    expect(finder(page)).to_be_focused()
    page.keyboard.press("Shift+Enter")
    expect(count).to_have_text("2 of 3")
    expect(page.locator("#viewer")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(message(page, 0)).to_be_focused()
    assert not page.evaluate(MARKED, "found")


def test_find_opens_a_long_message_whose_match_is_not_shown(page, chat):
    fill(chat, [f"{prose(900)} The zebra is last.", "Noted."])
    button(visit(page, chat), "Find in this chat").click()
    finder(page).fill("zebra")
    page.wait_for_function(MARK_IN_VIEW)


def test_find_and_the_outline_on_a_phone(visitor, owner, long_chat):
    files.attach(long_chat, "notes.txt", b"The cafe shuts on Mondays.")
    page = visit(visitor(owner, **PHONE), long_chat)
    from_chat_menu(page, "Find in this chat")
    finder(page).fill("café")
    button(page, "1 in files").tap()
    expect(page.locator("#viewer mark")).to_be_in_viewport()
    button(page, "Previous match").tap()
    expect(message(page, 0)).to_be_in_viewport()
    button(page, "Close").tap()

    from_chat_menu(page, "Outline")
    page.locator(".subject > a").last.tap()
    expect(page.locator("#viewer")).to_be_hidden()
    expect(page.locator(".linked")).to_be_in_viewport()
