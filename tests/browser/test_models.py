import threading

from playwright.sync_api import expect

from chat.llm import builtin
from tests.browser.chatting import ask, button, from_chat_menu, message, send, visit
from tests.scripted import Reply, ScriptedModel
from tests.support.processes import Server


def test_the_owner_connects_a_server_and_a_chat_switches_to_it(page, chat, model):
    with ScriptedModel(window=9000) as other:
        other.name, other.key, other.answer = "claude", "sk-secret", "From the other one."
        page.goto("/settings/models/")
        page.get_by_role("link", name="Anthropic").click()
        page.get_by_label("Address").fill(other.url)
        page.get_by_role("button", name="Test connection").click()
        expect(page.get_by_text("did not accept the API key")).to_be_visible()
        page.get_by_label("API key").fill(other.key)
        page.get_by_role("button", name="Test connection").click()
        expect(page.get_by_text("offers 1 model")).to_be_visible()
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="claude").click()
        expect(page.get_by_text("Window of 9,000 tokens, detected")).to_be_visible()

        page.goto(chat.get_absolute_url())
        send(page, "Who is there?")
        expect(page.get_by_text("Noted.").first).to_be_visible()
        page.get_by_role("button", name="Model scripted").click()
        page.get_by_role("button", name="claude").click()
        expect(page.get_by_role("button", name="Model claude")).to_contain_text(str(other.port))
        send(page, "And now?")
        expect(page.get_by_text("From the other one.").first).to_be_visible()

    assert "Who is there?" in other.requests[0].text
    assert len(model.requests) == 1
    assert not other.violations


def test_a_chats_thinking_effort_and_temperature_reach_the_model(page, chat, model):
    from_chat_menu(visit(page, chat), "Instructions and settings")
    page.get_by_label("Thinking effort").select_option("Low")
    page.get_by_label("Temperature").fill("0")
    button(page, "Save").click()
    expect(page.get_by_label("Temperature")).to_be_hidden()
    ask(page, "Hello")
    sent = model.requests[0].body
    assert (sent["reasoning_effort"], sent["temperature"]) == ("low", 0)

    from_chat_menu(visit(page, chat), "Instructions and settings")
    expect(page.get_by_label("Thinking effort")).to_have_value("low")
    expect(page.get_by_label("Temperature")).to_have_value("0.0")


def test_reasoning_that_a_closing_tag_reveals_leaves_the_answer_at_once(page, chat, model):
    closing, ending = threading.Event(), "\n</think>\n\nIt is 4."
    model.script(Reply("Two and two.", until=closing, rest=ending, then="hang"))
    send(visit(page, chat), "2 + 2?")
    answer = message(page, 1).locator(".text")
    expect(answer).to_have_text("Two and two.")
    closing.set()
    expect(answer).to_have_text("It is 4.")
    expect(message(page, 1).locator(".reasoning")).to_contain_text("Two and two.")
    page.get_by_role("button", name="Stop").click()


def test_a_window_that_nobody_states_is_learned_from_the_first_reply(visitor, model, tmp_path):
    model.reports_window = False
    with Server(tmp_path, model, LONGTHREAD_WINDOW="") as server:
        page = visitor()
        page.goto(server.first_link)
        send(page, "Hello")
        expect(page.get_by_role("button", name="Regenerate")).to_be_attached()
        page.goto(f"{server.url}/settings/models/")
        expect(page.get_by_text("Window of 4,096 tokens, learned")).to_be_visible()
        page.close()


def test_with_no_model_configured_the_starter_answers(visitor, starter, tmp_path):
    with Server(tmp_path, LONGTHREAD_MODEL_CACHE=str(builtin.STARTER.path.parent)) as server:
        page = visitor()
        page.goto(server.first_link)
        expect(page.get_by_text("This is the tiny starter model")).to_be_visible()
        send(page, "Count from one to five.")
        expect(page.get_by_role("button", name="Regenerate")).to_be_attached(timeout=90_000)

        page.get_by_role("button", name="Dismiss").click()
        page.reload()
        expect(page.get_by_text("This is the tiny starter model")).to_be_hidden()
        page.close()
