import pytest
from playwright.sync_api import expect

from tests.browser.chatting import PHONE, button, message, visit
from tests.scripted import Error


@pytest.mark.parametrize(
    ("locale", "welcome", "regenerate", "refusal"),
    [
        ("fr-CA", "Sur quoi travaillons-nous", "Régénérer", "n’a pas accepté la clé"),
        ("es-MX", "¿En qué trabajamos?", "Regenerar", "no aceptó la clave"),
        ("de-DE", "What are we working on?", "Regenerate", "did not accept the API key"),
    ],
)
def test_the_page_and_its_updates_follow_the_browser(
    visitor, owner, chat, model, locale, welcome, regenerate, refusal
):
    page = visit(visitor(owner, locale=locale), chat)
    expect(page.get_by_role("heading", name=welcome)).to_be_visible()
    model.script("Hello.", Error(401))
    page.locator("#draft").fill("Hello")
    page.keyboard.press("Enter")
    button(message(page, 1), regenerate).click()
    expect(message(page, 1)).to_contain_text(refusal)


@pytest.mark.parametrize(
    ("locale", "sample", "figures"),
    [
        ("fr", "Ouvrir un exemple de discussion", "jetons"),
        ("es", "Abrir un chat de ejemplo", "tokens"),
    ],
)
def test_the_sample_is_shortened_and_fits_a_phone(visitor, owner, locale, sample, figures):
    page = visitor(owner, locale=locale, **PHONE)
    page.goto("/")
    button(page, sample).tap()
    page.locator(".marker > summary").tap()
    marker = page.locator(".marker-body")
    expect(marker).to_contain_text(figures)
    expect(marker.locator(".marker-steps li")).to_have_count(3)
    assert marker.evaluate("body => body.scrollWidth <= body.clientWidth")
