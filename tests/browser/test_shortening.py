import json
import threading

from playwright.sync_api import expect

from chat.actions import compactions, erasure, files, pins
from chat.state import transcripts
from chat.transfer import exporting
from tests.browser.chatting import ask, button, choose, composer, message, send, visit
from tests.scripted import Error, Reply
from tests.support.exports import bring_one
from tests.support.histories import history, prose

NOTES = "## 3. Facts and decisions\n- The ferry leaves at nine [0]\n- The cabin costs 80 euros [2]"


def booked(chat, turns=8):
    """A chat that bears NOTES out."""
    history(chat, [("Our ferry leaves at nine.", "Noted."), ("A cabin costs 80 euros.", "Yes.")])
    history(chat, turns)


def marker(page):
    return page.locator(".marker").last


def opened(page):
    if marker(page).get_attribute("open") is None:
        marker(page).get_by_text("Chat shortened to continue").click()
    expect(marker(page)).to_contain_text("tokens")
    return marker(page)


def test_the_nudge_then_the_marker_and_the_file_moves_and_all_survives_a_restart(
    page, chat, model, server
):
    files.attach(chat, "log.txt", prose(900).encode())
    ask(visit(page, chat), "Here is the log.")
    expect(page.locator("#files-attached")).to_contain_text("log.txt")
    history(chat, 3)
    visit(page, chat)
    model.answer = prose(40)
    nudged = False
    while not chat.compactions.exists():
        chat.refresh_from_db()
        if transcripts.context_state(chat).meter.percent >= 80:
            expect(page.locator("#nudge")).to_contain_text("Compact now")
            nudged = True
        ask(page, prose(40))
    assert nudged

    expect(page.locator("#files-removed")).to_contain_text("log.txt")
    expect(opened(page)).to_contain_text("Files no longer sent log.txt")
    expect(page.locator("#nudge")).to_be_empty()
    ask(page, "Go on")
    assert "no longer available" in model.requests[-1].text

    page.goto("about:blank")
    server.restart()
    visit(page, chat)
    opened(page).get_by_role("link", name="Go to the cut").click()
    expect(message(page, 0)).to_contain_text("Here is the log.")
    expect(message(page, 0).get_by_text("No longer sent")).to_be_visible()


def test_compact_shows_progress_and_confirms_with_the_summary(page, chat, model):
    booked(chat)
    release = threading.Event()
    model.script_summaries(Reply(NOTES, until=release))
    send(visit(page, chat), "/compact the fares")
    expect(page.locator("#summary-status")).to_contain_text("Writing the summary")
    release.set()

    expect(marker(page).get_by_text("The cabin costs 80 euros")).to_be_in_viewport()
    expect(page.locator("#summary-status")).to_be_empty()
    expect(page.get_by_text("In the summary above")).to_be_visible()
    assert "focus on: the fares" in model.summaries[0].question


def test_a_failed_summary_says_so_and_another_try_replaces_the_digest(page, chat, model):
    booked(chat)
    model.script_summaries(Error(400, "The summariser is out of order."), NOTES)
    send(visit(page, chat), "/compact")
    expect(marker(page)).to_contain_text("The summariser is out of order.")
    expect(marker(page)).to_contain_text("Quoted from your messages")

    button(marker(page), "Try again").click()
    expect(marker(page)).to_contain_text("The ferry leaves at nine")
    expect(marker(page)).not_to_contain_text("Quoted from")


def test_the_summary_can_be_checked_corrected_and_undone(page, chat, model):
    booked(chat, 0)
    history(
        chat, [(" ".join(f"Is berth QX-{n}{k} free?" for k in range(9)), "Yes.") for n in range(9)]
    )
    history(chat, 4)
    model.script_summaries(NOTES)
    compactions.compact_and_wait(chat)
    statements = opened(visit(page, chat)).locator(".statement")

    button(statements.filter(has_text="80 euros"), "Strike").click()
    expect(marker(page)).not_to_contain_text("80 euros")
    button(statements.filter(has_text="at nine"), "Rewrite").click()
    page.get_by_role("textbox", name="The statement as it should be").fill("It leaves at ten")
    button(page, "Save as a pin").click()
    expect(page.locator("#pins")).to_contain_text("It leaves at ten")
    expect(marker(page)).to_contain_text("You struck it 2")
    marker(page).get_by_text("Not in the summary").click()
    button(page.locator(".omissions li").first, "Pin").click()
    expect(page.locator("#pins")).to_contain_text("Is berth QX-")

    ask(page, "Go on")
    assert "It leaves at ten\n\nIs berth QX-" in model.requests[-1].system
    assert "80 euros" not in model.requests[-1].text
    button(opened(page), "Undo").click()
    expect(page.locator(".marker")).to_have_count(0)


def test_a_struck_line_stays_gone_by_every_route(page, chat, model, owner):
    def stays_gone():
        expect(opened(page)).to_contain_text("The ferry leaves at nine")
        expect(marker(page)).not_to_contain_text("80 euros")
        expect(page.locator("#memory")).to_contain_text("ferry leaves at nine")
        expect(page.locator("#memory")).not_to_contain_text("80 euros")
        ask(page, "Thanks.")
        assert "The ferry leaves at nine" in model.requests[-1].text
        assert "80 euros" not in model.requests[-1].text

    booked(chat, 6)
    release = threading.Event()
    model.script_summaries(Error(400, "No."), Reply(NOTES, until=release))
    model.summarise = f"{NOTES}\n- For 80 euros one gets a cabin."
    send(visit(page, chat), "/compact")
    button(marker(page), "Try again").click()
    expect(page.locator("#summary-status")).to_contain_text("Writing the summary")
    button(marker(page).locator(".statement", has_text="80 euros"), "Strike").click()
    release.set()
    stays_gone()  # when a late summary replaces the digest

    button(marker(page), "Undo").click()
    expect(page.locator(".marker")).to_have_count(0)
    send(page, "/compact the fares")
    stays_gone()

    choose(page, 5, "Forget this message")
    button(page, "Forget").click()
    expect(message(page, 5)).to_contain_text("This message was forgotten.")
    stays_gone()

    export = json.loads("".join(exporting.export(chat, "json")))
    page.goto("about:blank")
    erasure.delete(chat)
    button(opened(visit(page, bring_one(owner, export))), "Undo").click()
    expect(page.locator(".marker")).to_have_count(0)
    send(page, "/compact the cabin")
    stays_gone()


def test_a_note_is_pinned_and_unpinned(page, chat, model):
    button(visit(page, chat), "Knowledge base").click()
    note = page.get_by_role("textbox", name="A note to pin")
    note.fill("Prices in euros.")
    note.press("Enter")
    expect(page.locator("#pins li")).to_have_text("Prices in euros.")
    expect(note).to_be_empty()
    button(page, "Unpin").click()
    expect(page.locator("#pins li")).to_have_count(0)
    ask(page, "Hello")
    assert not model.requests[-1].system


def test_a_chat_is_continued_from_its_summary(page, chat, model):
    booked(chat)
    model.script_summaries(NOTES)
    choose(visit(page, chat), 14, "Compact up to here")
    button(opened(page), "Continue in a new chat").click()
    expect(page).not_to_have_url(chat.get_absolute_url())
    expect(message(page, 0)).to_contain_text("The ferry leaves at nine")
    expect(composer(page)).to_be_visible()


def test_a_fact_from_turn_3_comes_back_word_for_word_1000_turns_later(page, chat, model, server):
    fact = "The spare key to the boathouse is under the blue anchor, tag 7731."
    history(chat, 2)
    history(chat, [(fact, "Noted.")])
    history(chat, 1_000, words=20)
    pins.pin(chat, "Never book a night ferry.")
    ask(visit(page, chat), "Thanks.")
    model.wait_for(lambda: chat.knowledge.passages.count() > 2_000)
    reply = ask(page, "Where is the spare key to the boathouse?")

    assert fact in model.requests[-1].question
    assert all("Never book a night ferry." in request.system for request in model.requests)
    expect(reply).to_contain_text("Recalled")
    choose(page, int(reply.get_attribute("data-order")), "What the model saw")
    expect(page.locator(".receipt", has_text="Recalled")).to_contain_text(fact)


def test_a_double_click_on_the_last_marker_opens_it_and_presses_nothing(page, chat):
    history(chat, 10)
    compactions.compact_and_wait(chat)
    chat.compactions.update(trigger="threshold")
    visit(page, chat)
    opened(page)
    button(marker(page), "Undo").dispatch_event("click", {"detail": 2})
    ask(page, "Go on")
    expect(marker(page)).to_have_attribute("open", "")
