"""Whatever is typed survives until it is sent, cancelled or erased."""

import pytest
from playwright.sync_api import expect

from chat.actions import compactions, messages
from tests.browser.chatting import (
    ask,
    button,
    choose,
    composer,
    from_chat_menu,
    message,
    send,
    visit,
)
from tests.support.histories import fill, history, numbered
from tests.support.processes import eventually
from tests.support.talking import settle


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def editing(page, chat, depth, text):
    button(message(visit(page, chat), depth), "Edit").click()
    box(page, "Your edit").fill(text)
    return box(page, "Your edit")


def storage(page):
    return page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_an_edit_survives_a_reload_until_it_is_cancelled(page, chat):
    fill(chat, numbered(2))
    editor = editing(page, chat, 2, "Second thoughts")
    page.reload()
    expect(message(page, 2).get_by_role("textbox")).to_have_value("Second thoughts")
    editor.press("Escape")
    assert "thoughts" not in storage(page)


def test_an_edit_survives_a_switch_of_version_and_can_still_be_sent(page, new_page, chat, model):
    messages.edit(fill(chat, numbered(1))[0], "The other version")
    settle()
    ask(visit(page, chat), "A follow-up")
    editor = editing(page, chat, 2, "Second thoughts")
    button(visit(new_page(), chat), "Previous version").click()
    expect(message(page, 0)).to_contain_text("Question 0.")
    expect(editor).to_have_value("Second thoughts")
    page.reload()
    expect(page.get_by_text("Your unsent edit")).to_be_visible()
    editor.press("Enter")
    expect(message(page, 3)).to_contain_text("Noted.")
    assert model.requests[-1].question == "Second thoughts"
    assert "The other version" in model.requests[-1].text
    assert "thoughts" not in storage(page)


def test_each_tab_keeps_its_own_draft(page, new_page, chat):
    fill(chat, numbered(1))
    composer(visit(page, chat)).fill("Typed in the first")
    second = visit(new_page(), chat)
    expect(composer(second)).to_have_value("Typed in the first")
    ask(second, "Sent from the second")
    composer(second).fill("Typed in the second")
    for tab, text in [(page, "Typed in the first"), (second, "Typed in the second")]:
        tab.reload()
        expect(composer(tab)).to_have_value(text)


def test_new_chat_leads_back_to_a_draft_that_started_no_chat(page, chat):
    fill(chat, numbered(1))
    page.goto("/")
    composer(page).fill("Half a thought")
    page.get_by_role("link", name="A chat with a past").click()
    expect(message(page, 0)).to_be_visible()
    expect(composer(page)).to_have_value("")
    page.locator("#new-chat").click()
    expect(composer(page)).to_have_value("Half a thought")
    ask(page, "Half a thought")
    composer(page).fill("For this chat only")
    page.locator("#new-chat").click()
    expect(page.get_by_text("What are we working on?")).to_be_visible()
    expect(composer(page)).to_have_value("")


@pytest.mark.parametrize(
    ("opener", "name", "saver"),
    [
        ("Rename", "Title", "Save"),
        ("Instructions and settings", "Instructions", "Save"),
        (None, "A note to pin", "Pin the note"),
    ],
)
def test_the_other_boxes_survive_a_reload_until_they_are_saved(page, chat, opener, name, saver):
    visit(page, chat)
    if opener:
        from_chat_menu(page, opener)
    else:
        button(page, "Knowledge base").click()
    box(page, name).fill("Half a thought")
    page.reload()
    expect(box(page, name)).to_have_value("Half a thought")
    button(page, saver).click()
    eventually(lambda: "thought" not in storage(page))


def test_default_instructions_survive_a_reload_until_they_are_saved(page):
    page.goto("/settings/instructions/")
    box(page, "Instructions").fill("Half a thought")
    page.reload()
    expect(box(page, "Instructions")).to_have_value("Half a thought")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    eventually(lambda: "thought" not in storage(page))


def test_a_rewritten_statement_survives_a_reload_but_not_a_forgetting(page, chat):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    rewritten = box(page, "The statement as it should be")
    button(visit(page, chat), "Rewrite").first.click()
    rewritten.fill("Half a thought")
    page.reload()
    button(page, "Rewrite").first.click()
    expect(rewritten).to_have_value("Half a thought")
    choose(page, 18, "Forget this message")
    button(page, "Forget").click()
    eventually(lambda: "thought" not in storage(page))


def test_forgetting_a_message_erases_its_edit_in_every_tab(page, new_page, chat, console):
    fill(chat, ["My code is 4417", "Got it."])
    other = visit(new_page(), chat)
    editor = editing(page, chat, 0, "My code is 4417, I think")
    choose(other, 0, "Forget this message")
    button(other, "Forget").click()
    expect(editor).to_have_count(0)
    eventually(lambda: "4417" not in storage(page) + page.content())
    other.close()
    assert all("404" in error for error in console)  # That is how the editor learns of it.
    console.clear()


@pytest.mark.parametrize("how", ["clear", "sign out"])
def test_clearing_and_signing_out_erase_the_drafts_of_every_tab(page, new_page, chat, how):
    fill(chat, numbered(1))
    other = visit(new_page(), chat)
    editing(page, chat, 0, "An unsent edit")
    composer(page).fill("An unsent message")
    button(page, "Knowledge base").click()
    box(page, "A note to pin").fill("An unsent note")
    if how == "clear":
        send(other, "/clear")
        button(other, "Clear").click()
        expect(composer(page)).to_have_value("")
        expect(box(page, "A note to pin")).to_have_value("")
        expect(box(page, "Your edit")).to_have_count(0)
    else:
        button(other, "Menu of owner").click()
        button(other, "Sign out").click()
        expect(button(page, "Sign in")).to_be_visible()
    eventually(lambda: "unsent" not in storage(page))
