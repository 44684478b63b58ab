import pytest
from playwright.sync_api import expect

from chat.models import ToolServer
from tests.browser.chatting import button, message, send, visit
from tests.scripted import Reply
from tests.support import workshop
from tests.support.processes import eventually


@pytest.fixture(scope="module")
def url():
    with workshop.serving() as url:
        yield url


def add_server(page, address):
    page.goto("/settings/tools/")
    page.get_by_label("Name", exact=True).fill("Shop")
    page.get_by_label("Command or address").fill(address)
    button(page, "Connect and save").click()
    expect(page.get_by_text("Shop has 9 tools.")).to_be_visible()


def switch_on(page, chat):
    visit(page, chat)
    switch = page.get_by_role("switch", name="Shop")
    if not switch.is_visible():
        page.locator("[data-toggles=panel]").first.click()
    switch.click()
    expect(switch).to_be_checked()


def test_a_command_is_added_switched_on_and_allowed_from_another_tab(page, new_page, chat, model):
    model.resize(8_192)
    add_server(page, workshop.COMMAND)
    switch_on(page, chat)
    other = visit(new_page(), chat)
    model.script(
        Reply("Let me add.", calls=[("shop__add", {"a": 40, "b": 2})]),
        Reply(calls=[("shop__add", {"a": 1, "b": 1}), ("shop__setting", {"name": "<img src=x>"})]),
        "It is 42.",
    )
    send(page, "What is 40 + 2?")
    expect(page.get_by_role("form", name="Run shop__add?")).to_contain_text('"a": 40')
    button(other, "Always allow in this chat").click()
    expect(page.get_by_role("form", name="Run shop__setting?")).to_contain_text("<img src=x>")
    button(page, "Decline").click()

    reply = message(page, 1)
    expect(reply).to_contain_text("It is 42.")
    expect(reply.get_by_text("Let me add.")).to_have_count(1)
    expect(reply.locator(".tool-call.declined")).to_contain_text("Not run")
    expect(page.get_by_text("Always allowed: add.")).to_be_visible()
    result = reply.get_by_role("group", name="Result")
    expect(result).to_have_count(0)
    reply.locator(".tool-call summary").first.click()
    expect(result).to_have_text("42")


def test_stop_in_mid_call_reads_outcome_unknown_and_a_repeat_asks(page, chat, model, url, tmp_path):
    model.resize(8_192)
    add_server(page, url)
    switch_on(page, chat)
    ledger = tmp_path / "ledger"
    model.answer = Reply(calls=[("shop__order", {"ledger": str(ledger), "hang": True})])
    send(page, "Order it.")
    button(page, "Always allow in this chat").click()
    eventually(ledger.exists)
    button(page, "Stop").click()
    expect(page.locator(".tool-call summary")).to_contain_text("Outcome unknown")
    button(page, "Retry").click()
    expect(page.get_by_text("may do the same thing twice")).to_be_visible()
    assert "Outcome unknown" in model.requests[-1].text
    button(page, "Stop").click()
    expect(page.locator(".tool-call.declined")).to_be_visible()
    assert ledger.read_text() == "ordered\n"
    eventually(lambda: not chat.messages.filter(lease__isnull=False).exists())


def test_tools_that_do_not_fit_stay_off_and_a_server_can_be_removed(page, chat, model, url):
    model.resize(2_048)
    add_server(page, url)
    visit(page, chat).get_by_role("switch", name="Shop").click()
    expect(page.locator("#notices")).to_contain_text("switch off tools")
    expect(page.get_by_role("switch", name="Shop")).not_to_be_checked()
    page.goto("/settings/tools/")
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_role("heading", name="Shop")).to_have_count(0)
    assert not ToolServer.objects.exists()


def test_single_tools_are_switched_on_in_the_panel(page, chat, model, url):
    add_server(page, url)
    visit(page, chat)
    if not page.get_by_role("switch", name="Shop").is_visible():
        page.locator("[data-toggles=panel]").first.click()
    page.get_by_text("Choose single tools").click()
    for name in ("add", "pid"):
        page.get_by_role("switch", name=name).click()
        expect(page.get_by_role("switch", name=name)).to_be_checked()
    expect(page.get_by_role("switch", name="Shop")).to_contain_text("2 tools")
    send(page, "Hello")
    names = [tool["function"]["name"] for tool in eventually(lambda: model.requests)[0].tools]
    assert [name for name in names if "shop" in name] == ["shop__add", "shop__pid"]
