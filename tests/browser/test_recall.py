from playwright.sync_api import expect

from chat import connections, recall
from chat.actions import compactions
from chat.models import LanguageModel
from chat.runtime import loop
from tests.browser.chatting import ask, button, message, send, visit
from tests.support.histories import history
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


def test_after_compact_a_local_server_reads_ahead_and_the_next_turn_is_cached(page, chat, model):
    model.llama_cpp = True
    loop.run(connections.detect(connections.resolve(chat)))
    history(chat, 12)
    send(visit(page, chat), "/compact")
    ahead = model.wait_for(lambda: model.requests)[-1]
    assert ahead.max_tokens == 1
    assert "Summary of the earlier chat" in ahead.text

    reply = ask(page, "Thanks!")
    turn = model.requests[-1]
    assert turn.messages[:-1] == ahead.messages[:-1]
    expect(reply).to_contain_text(f"{turn.cached:,} from the cache")


def test_a_slow_server_cuts_recall_short_until_the_user_looks_further_back(page, chat, model):
    model.resize(16_000)
    history(chat, 90)
    compactions.compact_and_wait(chat)
    recall.index(chat)
    LanguageModel.objects.update(reading_speed=20)
    reply = ask(visit(page, chat), "Remind me, what did I say about the harbour ferry?")
    expect(reply).to_contain_text("Recall was cut short")

    button(reply, "Look further back").click()
    expect(message(page, 181)).to_contain_text("2/2")
    expect(message(page, 181)).to_contain_text("Noted.")
    expect(message(page, 181)).not_to_contain_text("cut short")
    assert len(model.requests[1].question) > 3 * len(model.requests[0].question)
