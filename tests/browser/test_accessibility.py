from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.chatting import PHONE, ask, button, composer, from_chat_menu, message
from tests.scripted import Error, Reply

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
RUN = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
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
    page.locator("#meter > button").click()
    audit(page)
    phone = visitor(owner, **PHONE)
    phone.goto(page.url)
    audit(phone)
    button(phone, "Knowledge base").tap()
    audit(phone)


def test_every_other_page(page, visitor, audit):
    for name in "preferences", "archived", "import", "models", "tools", "people", "password":
        assert page.goto(reverse(name)).ok
        audit(page)
    page.goto(reverse("new-connection", args=["openai"]))
    audit(page)
    stranger = visitor()
    stranger.goto("/")
    audit(stranger)
