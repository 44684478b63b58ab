from pathlib import Path

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse
from playwright.sync_api import expect

from chat.transfer import sample
from project.accounts import links
from project.accounts.models import Invitation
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
from tests.scripted import Error, Reply
from tests.support import workshop
from tests.support.drafting import revise

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
RUN = """async () => {
  // A colour that is still fading into the other theme would be judged halfway.
  for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}"""
RICH = """## Plan

```python
def wait(headway):  # in minutes
    return len("half") / 2
```

| Route | Wait |
|---|--:|
| [North](https://example.com) | $h/2$ |
"""

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="Run: npm install --no-save axe-core")


@pytest.fixture
def audit():
    """Checks the page as it stands, in both themes."""
    findings = []

    def audit(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text())
        for theme in "light", "dark":
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            findings.extend(f"{page.url} ({theme}) {each}" for each in page.evaluate(RUN))

    yield audit
    assert not findings, "\n".join(findings)


def test_the_chat_and_all_that_opens_over_it(page, model, audit):
    page.goto("/")
    composer(page).fill("/")
    audit(page)
    model.script(Reply(RICH, reasoning="Hm."), Error(401))
    ask(page, "Plan it")
    ask(page, "Again")
    button(message(page, 2), "Edit").click()
    button(message(page, 1), "More actions").click()
    expect(button(page, "Forget this message")).to_be_visible()
    audit(page)
    button(page, "Forget this message").click()
    audit(page)
    page.keyboard.press("Escape")
    from_chat_menu(page, "Instructions and settings")
    audit(page)
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    page.keyboard.type("plan")
    expect(page.locator("#search-found a").first).to_be_visible()
    audit(page)
    message_id = page.locator("[id^=text-]").first.get_attribute("id")
    page.goto(reverse("receipt", args=[message_id.removeprefix("text-")]))
    audit(page)


def test_a_shortened_chat_on_a_desktop_and_a_phone(page, visitor, owner, audit):
    page.goto("/")
    button(page, "Open a sample conversation").click()
    page.locator(".marker > summary").last.click()
    expect(page.locator(".marker-body").last).to_contain_text("tokens")
    page.get_by_text("Not in the summary").click()
    button(page, "Rewrite").first.click()
    expect(page.locator(".rewrite")).to_be_visible()
    page.locator("#meter > button").click()
    audit(page)
    phone = visitor(owner, **PHONE)
    phone.goto(page.url)
    audit(phone)
    button(phone, "Knowledge base").tap()
    audit(phone)


def test_the_outline_find_and_the_whole_summary(page, visitor, owner, audit):
    chat = sample.create(owner)
    button(visit(page, chat), "Read the whole summary").click()
    expect(page.locator(".whole-summary")).to_be_visible()
    audit(page)
    button(page, "Close").click()
    button(page, "Outline").click()
    page.locator(".subject > a").first.click()
    expect(page.locator("#summarised")).to_be_visible()
    audit(page)
    phone = visit(visitor(owner, **PHONE), chat)
    from_chat_menu(phone, "Find in this chat")
    phone.keyboard.type("pump")
    button(phone, "1 in files").tap()
    expect(phone.locator("#viewer mark")).to_be_visible()
    audit(phone)


def test_documents_and_their_viewer(page, chat, audit):
    revise(chat, 1, 2)
    button(visit(page, chat), "tides.py").click()
    button(page, "Send with my next message").click()
    expect(page.locator("#enclosures li")).to_be_visible()
    audit(page)
    page.get_by_label("Compare with").select_option(label="Changes from version 1")
    expect(page.locator(".diff")).to_be_visible()
    audit(page)


def test_files_and_their_viewer(page, owner, audit):
    visit(page, sample.create(owner))
    name = page.locator("#files-attached .file-name")
    name.click()
    expect(page.locator(".file-viewer")).to_be_visible()
    audit(page)
    page.goto(name.get_attribute("href"))
    audit(page)


def test_a_tool_server_and_its_request_for_approval(page, chat, model, audit):
    model.resize(8_192)
    page.goto(reverse("tools"))
    page.get_by_label("Name", exact=True).fill("Shop")
    page.get_by_label("Command or address").fill(workshop.COMMAND)
    button(page, "Connect and save").click()
    expect(page.get_by_text("Shop has 9 tools.")).to_be_visible()
    audit(page)
    switch = visit(page, chat).get_by_role("switch", name="Shop")
    switch.click()
    expect(switch).to_be_checked()
    model.script(Reply(calls=[("shop__add", {"a": 40, "b": 2})]))
    send(page, "What is 40 + 2?")
    expect(page.get_by_role("form", name="Run shop__add?")).to_be_visible()
    audit(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text("Not run", exact=True)).to_be_visible()


def test_an_import_and_its_report(page, audit):
    page.goto(reverse("import"))
    chat = b'[{"role": "user", "content": "Hello"}, {"role": "assistant", "content": ""}]'
    upload = {"name": "chat.json", "mimeType": "application/json", "buffer": chat}
    page.get_by_label("Export file").set_input_files(upload)
    button(page, "Import").click()
    expect(page.get_by_text("Import finished")).to_be_visible()
    audit(page)


def test_the_ways_in(visitor, member, console, audit):
    stranger = visitor()
    invitation = links.invitation_path(Invitation.objects.create(name="Ada"))
    for address in "/", invitation, links.reset_path(member):
        assert stranger.goto(address).ok
        audit(stranger)
    assert stranger.goto(reverse("enter")).status == 403
    console.clear()
    audit(stranger)


def test_the_admin(page, owner, audit):
    sample.create(owner)
    page.goto(reverse("admin:index"))
    audit(page)
    for kind in filter(admin.site.is_registered, apps.get_models()):
        name = f"admin:{kind._meta.app_label}_{kind._meta.model_name}"
        assert page.goto(reverse(f"{name}_changelist")).ok
        audit(page)
        if row := kind.objects.first():
            assert page.goto(reverse(f"{name}_change", args=[row.pk])).ok
            audit(page)


def test_every_other_page(page, member, model, audit):
    Invitation.objects.create(name="Ada")
    for name in "preferences", "archived", "import", "models", "tools", "people", "password":
        assert page.goto(reverse(name)).ok
        audit(page)
    page.goto(reverse("new-connection", args=["openai"]))
    audit(page)
    page.goto(reverse("models"))
    page.get_by_role("link", name=model.name).click()
    audit(page)
