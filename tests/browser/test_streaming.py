import threading

from playwright.sync_api import expect

from tests.browser.chatting import ask, button, choose, composer, message, send, visit
from tests.scripted import Error, Reply
from tests.support.histories import fill, numbered
from tests.support.processes import eventually

# The markup of the page's live parts, less what only the browser adds.
SNAPSHOT = """() => {
  const copy = document.getElementById("app").cloneNode(true);
  for (const each of copy.querySelectorAll("[open]")) each.removeAttribute("open");
  for (const each of copy.querySelectorAll("[data-lazy]")) each.remove();
  copy.querySelector("#timeline").removeAttribute("data-version");
  const live = "#timeline, #chat-list, #chat-header, #panel, #meter, .advice";
  const html = [...copy.querySelectorAll(live)].map((part) => part.outerHTML).join();
  return html.replace(/\\s*(<|>)\\s*/g, "$1").split(/(?=<)/);
}"""


def test_a_reply_shows_as_it_is_written_in_every_tab_and_survives_a_reload(
    page, new_page, chat, model
):
    go_on = threading.Event()
    model.script(Reply("First **half", until=go_on, rest="** and the rest."))
    other = visit(new_page(), chat)
    send(visit(page, chat), "Hello")
    for tab in page, other:
        expect(message(tab, 1).locator("strong")).to_have_text("half")
    page.reload()
    expect(message(page, 1)).to_contain_text("half")

    go_on.set()
    for tab in page, other:
        expect(tab.locator(".done.assistant .text")).to_have_text("First half and the rest.")
        expect(message(tab, 1)).to_contain_text("tokens in")


def test_the_live_page_equals_a_reload(page, new_page, chat, model):
    fill(chat, numbered(4, "We walked along the river to the mill. " * 8))
    model.script(
        Reply("Let me look.", calls=[("search_chat", {"query": "river"})]),
        Reply("# Found\n\n- one\n- two\n\n```py\nx = 1\n```", reasoning="Hm.", pace=0.01),
    )
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    ask(visit(page, chat), "Where did we walk?")
    ask(page, "And then?")
    button(message(page, 11), "Regenerate").click()
    expect(page.locator(".done .versions")).to_have_text("2/2")
    choose(page, 0, "Pin")
    send(page, "/compact")
    expect(page.locator(".marker")).to_be_visible()
    ask(page, "Which mill?")

    assert len(sockets) == 1
    fresh = new_page()
    try:
        eventually(lambda: visit(fresh, chat).evaluate(SNAPSHOT) == page.evaluate(SNAPSHOT), 5)
    finally:
        assert fresh.evaluate(SNAPSHOT) == page.evaluate(SNAPSHOT)


def test_settled_blocks_are_left_alone_and_a_reader_is_not_pulled_down(page, chat, model):
    fill(chat, numbered(8))
    go_on = threading.Event()
    model.script(Reply("One.\n\nTwo.\n\n", until=go_on, rest="More.\n\n" * 40 + "Last."))
    send(visit(page, chat), "Go")
    expect(page.get_by_text("Two.")).to_be_in_viewport()
    first = page.get_by_text("One.", exact=True).element_handle()
    page.get_by_text("Answer 2.").scroll_into_view_if_needed()
    before = page.get_by_text("Answer 2.").bounding_box()

    go_on.set()
    expect(page.locator(".done").get_by_text("Last.")).to_be_attached()
    assert abs(page.get_by_text("Answer 2.").bounding_box()["y"] - before["y"]) < 2
    assert first.evaluate("block => block.isConnected")
    button(page, "Go to the latest message").click()
    expect(page.get_by_text("Last.")).to_be_in_viewport()


def test_stop_keeps_the_words_and_continue_goes_on(page, chat, model):
    model.script(Reply("Once upon", then="hang"), " a time.")
    send(visit(page, chat), "A story")
    expect(message(page, 1)).to_contain_text("Once upon")
    button(page, "Stop").click()
    expect(message(page, 1)).to_contain_text("Stopped.")
    expect(message(page, 1)).to_contain_text("Once upon")
    expect(composer(page)).to_be_focused()

    button(page, "Continue").click()
    expect(message(page, 1).locator(".text")).to_have_text("Once upon a time.")


def test_a_failed_reply_names_the_cause_and_can_be_retried(page, chat, model):
    model.script(Error(401), "Better.")
    reply = ask(visit(page, chat), "Hello")
    expect(reply).to_contain_text("key")
    button(reply, "Retry").click()
    expect(reply.locator(".text")).to_have_text("Better.")


def test_a_message_sent_during_a_reply_waits_its_turn(page, chat, model):
    go_on = threading.Event()
    model.script(Reply("Thinking", until=go_on), "Second answer")
    send(visit(page, chat), "One")
    expect(message(page, 1)).to_contain_text("Thinking")
    send(page, "Two")
    expect(message(page, 3)).to_contain_text("Waiting for the reply before this one")
    go_on.set()
    expect(message(page, 3)).to_contain_text("Second answer")


def test_reasoning_is_collapsed_and_stays_open_once_opened(page, chat, model):
    go_on = threading.Event()
    model.script(Reply("So", reasoning="Weighing it up", until=go_on, rest=" yes."))
    send(visit(page, chat), "Well?")
    expect(message(page, 1)).to_contain_text("So")
    expect(page.get_by_text("Weighing it up")).to_be_hidden()
    page.get_by_text("Reasoning", exact=True).click()
    go_on.set()
    expect(page.locator(".done").get_by_text("Weighing it up")).to_be_visible()
    expect(page.get_by_text("Reasoning", exact=True)).to_be_focused()


def test_a_reply_is_announced_once_when_it_has_finished(page, chat, model):
    page.add_init_script("window.heard = []; document.ariaNotify = (text) => heard.push(text)")
    model.script(Reply("All of it, at last.", pace=0.03))
    ask(visit(page, chat), "Hello")
    assert page.evaluate("heard") == ["All of it, at last."]


def test_a_tab_catches_up_after_a_lost_connection_and_keeps_its_draft(page, chat, server, console):
    visit(page, chat)
    server.stop()
    fill(chat, ["Said meanwhile", "Heard."])
    chat.version += 1
    chat.save()
    send(page, "Are you there?")
    expect(page.get_by_text("Longthread cannot be reached")).to_be_visible()
    expect(composer(page)).to_have_value("Are you there?")

    server.start()
    expect(message(page, 0)).to_contain_text("Said meanwhile")
    composer(page).press("Enter")
    expect(message(page, 3)).to_contain_text("Noted.")
    console.clear()  # htmx logs each failure to connect.
