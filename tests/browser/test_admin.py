from playwright.sync_api import expect

from chat.actions import compactions
from tests.browser.chatting import ask, button, visit
from tests.scripted import Error
from tests.support.histories import fill, numbered
from tests.support.processes import eventually


def test_the_chart_leads_to_a_failed_summary_which_can_be_retried(page, chat, model):
    fill(chat, numbered(6, "We walked along the river to the mill. " * 6))
    ask(visit(page, chat), "Where did we walk?")
    model.script_summaries(Error(400, "The disk is on fire."))
    compactions.compact_and_wait(chat)

    page.goto("/admin/")
    page.get_by_role("link", name="Conversations").click()
    page.get_by_role("link", name="A chat with a past").click()
    page.get_by_role("link", name="1 compaction").press("Enter")
    expect(page.locator(".field-failure")).to_contain_text("The disk is on fire.")
    button(page, "Retry summary").click()
    eventually(lambda: chat.markers().filter(summary__written=True).exists())
    page.reload()
    expect(page.get_by_text("A written summary is in force.")).to_be_visible()
