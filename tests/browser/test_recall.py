from playwright.sync_api import expect

from chat import recall
from tests.browser.chatting import ask, message, visit
from tests.support.recalling import say, small_talk


def test_an_early_fact_reaches_the_model_a_thousand_turns_later(page, chat, model):
    small_talk(chat, 4)
    say(chat, "The gate code at the allotment is 7391-Q.", "Noted.")
    small_talk(chat, 2000)
    recall.index(chat)
    reply = ask(visit(page, chat), "How do I get through the gate?")
    assert "User: The gate code at the allotment is 7391-Q." in model.requests[-1].question

    reply.get_by_text("Recalled").click()
    reply.get_by_role("listitem").filter(has_text="7391-Q").get_by_role("link").click()
    expect(message(page, 4)).to_be_in_viewport()


def test_a_search_result_on_another_branch_opens_there(page, chat):
    say(chat, "Shall we take the ferry to Oban?", "Yes, it leaves at nine.")
    chat.messages.update(on_branch=False)
    say(chat, "Shall we take the bus to Oban?", "It is slower.")
    recall.index(chat)
    visit(page, chat).keyboard.press("Control+k")
    page.keyboard.type("ferry")
    page.get_by_role("button", name="In another version").click()
    expect(message(page, 0)).to_contain_text("ferry")
    expect(message(page, 1)).to_contain_text("leaves at nine")
