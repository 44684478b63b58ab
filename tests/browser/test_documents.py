import re

import pytest
from playwright.sync_api import expect

from tests.browser.chatting import PHONE, ask, button, choose, send, visit
from tests.support.drafting import bury, code, found, revise, script, write


@pytest.fixture(autouse=True)
def tides(chat, model):
    model.resize(8192)
    revise(chat, 1, 2, 3)
    return found(chat)["tides.py"]


def opened(page, name):
    button(page.locator("#documents"), name).click()
    return page.get_by_role("complementary", name=name)


def from_menu(viewer, action):
    viewer.get_by_role("button", name="Actions for").click()
    button(viewer, action).click()


def assert_only_gone(console):
    """The viewer learns from a 404 that its document is no more."""
    assert all("404" in error for error in console)
    console.clear()


def test_versions_are_read_compared_copied_and_downloaded(page, chat):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    viewer = opened(visit(page, chat), "tides.py")
    expect(viewer).to_contain_text("REVISION = 3")
    expect(viewer.get_by_label("Compare with").locator("option")).to_have_text(
        ["No comparison", "Changes from version 2", "Changes from version 1"]
    )
    viewer.get_by_label("Version", exact=True).select_option(label="Version 2")
    expect(viewer).to_contain_text("REVISION = 2")
    viewer.get_by_label("Compare with").select_option(label="Changes from version 1")
    expect(viewer.locator("del")).to_have_text("REVISION = 1")
    button(viewer, "Copy").click()
    expect(viewer.locator(".copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == script(2)
    with page.expect_download() as download:
        viewer.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "tides.py"
    page.keyboard.press("Escape")
    expect(button(page.locator("#documents"), "tides.py")).to_be_focused()


def test_a_new_name_survives_a_reload_until_it_is_saved(page, chat):
    name = page.get_by_role("textbox", name="Name", exact=True)
    from_menu(opened(visit(page, chat), "tides.py"), "Rename")
    name.fill("Tide reader")
    opened(visit(page, chat), "tides.py")
    expect(name).to_have_value("Tide reader")
    button(page, "Save").click()
    expect(page.locator("#viewer-heading")).to_have_text("Tide reader")
    expect(name).to_be_hidden()
    assert "Tide reader" not in page.evaluate("JSON.stringify(localStorage)")


def test_the_viewer_follows_a_new_version_and_closes_on_erasure(page, chat, model, console):
    viewer = opened(visit(page, chat), "tides.py")
    model.script(code(script(4)))
    ask(page, "Once more.")
    expect(viewer).to_contain_text("REVISION = 4")
    send(page, "/clear")
    button(page, "Clear").click()
    expect(page.locator("#viewer")).to_be_hidden()
    expect(page.locator("#notices")).to_be_empty()
    assert_only_gone(console)


def test_a_version_is_sent_along_and_the_reply_says_so(page, chat, model):
    bury(chat)
    viewer = opened(visit(page, chat), "tides.py")
    viewer.get_by_label("Version", exact=True).select_option(label="Version 1")
    button(viewer, "Mark as current").click()
    expect(page.locator("#enclosures")).to_contain_text("version 1")
    button(viewer, "Keep in context").click()
    expect(button(viewer, "Stop keeping in context")).to_be_visible()
    expect(ask(page, "Go on.").locator(".sent-document")).to_contain_text("version 1")
    assert script(1) in model.requests[-1].text
    expect(page.locator("#enclosures")).to_be_hidden()


def test_guesses_are_corrected(page, chat, console):
    write(chat, "Hello.", "Noted.")
    choose(visit(page, chat), 7, "Make it a document")
    viewer = page.locator("#viewer")
    from_menu(viewer, "Rename")
    viewer.get_by_role("textbox", name="Name").fill("A note")
    page.keyboard.press("Enter")
    expect(viewer.get_by_role("heading", name="A note")).to_be_visible()
    from_menu(viewer, "Join with another document")
    viewer.get_by_role("combobox", name="Document").select_option(label="tides.py")
    button(viewer, "Save").click()
    expect(viewer.get_by_role("option", name="Version 4 (current)")).to_be_attached()
    from_menu(viewer, "Make this version its own document")
    expect(viewer.get_by_role("heading", name="Noted")).to_be_visible()
    from_menu(viewer, "Not a document")
    button(page, "Take it off the list").click()
    expect(viewer).to_be_hidden()
    expect(page.locator("#documents .file-name")).to_have_text(["tides.py"])
    assert_only_gone(console)


def test_a_late_refresh_does_not_bring_back_what_the_viewer_showed_before(page, chat):
    viewer, held = opened(visit(page, chat), "tides.py"), []
    address = viewer.locator(".viewed").get_attribute("data-address")
    page.route(f"**{address}", lambda route: held.append(route), times=1)
    with page.expect_request(f"**{address}"):
        button(viewer, "Keep in context").click()
    viewer.get_by_role("combobox", name="Version").select_option(label="Version 1")
    expect(viewer).to_contain_text("REVISION = 1")
    with page.expect_response(f"**{address}") as late:
        held[0].continue_()
    late.value.finished()
    expect(viewer).not_to_have_class(re.compile("htmx-request"))
    expect(viewer).to_contain_text("REVISION = 1")


def test_on_a_phone_the_viewer_covers_the_chat(visitor, owner, chat):
    page = visit(visitor(owner, **PHONE), chat)
    page.locator("main [data-toggles=panel]").click()
    viewer = opened(page, "tides.py")
    button(viewer, "Send with my next message").click()
    button(viewer, "Close").click()
    button(page, "Take it off this message").click()
    expect(page.locator("#enclosures")).to_be_hidden()
