"""What a user does on the chat page."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def visit(page, chat):
    """Returns once the socket has caught the page up."""
    with page.expect_websocket() as opening:
        page.goto(chat.get_absolute_url())
    opening.value.wait_for_event("framereceived")
    return page


def composer(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def message(page, depth):
    return page.locator(f"#message-{depth}")


def send(page, text):
    page.wait_for_load_state()  # Until the scripts have run, Enter only starts a new line.
    composer(page).fill(text)
    composer(page).press("Enter")


def ask(page, text):
    """Sends a message, and returns its reply once that has ended."""
    depth = int(
        page.evaluate("[...document.querySelectorAll('.message')].at(-1)?.dataset.order ?? -1")
    )
    send(page, text)
    reply = message(page, depth + 2)
    expect(reply.and_(page.locator(":not(.running)"))).to_be_visible()
    return reply


def choose(page, depth, action):
    button(message(page, depth), "More actions").click()
    page.locator("#message-menu").get_by_text(action).click()


def from_chat_menu(page, action):
    button(page, "Chat menu").click()
    button(page, action).click()
