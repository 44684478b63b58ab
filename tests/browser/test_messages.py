from playwright.sync_api import expect

from chat.actions import compactions, messages
from tests.browser.chatting import PHONE, ask, button, choose, composer, message, send, visit
from tests.support.histories import fill, numbered

WORDS = "We walked along the river to the mill. " * 8


def test_an_edit_makes_a_branch_and_the_switcher_goes_back(page, chat, model):
    fill(chat, numbered(2))
    button(message(visit(page, chat), 0), "Edit").click()
    editor = page.get_by_role("textbox", name="Your edit")
    expect(editor).to_be_focused()
    editor.fill("Another question")
    editor.press("Enter")
    expect(message(page, 1)).to_contain_text("Noted.")
    expect(message(page, 0).locator(".versions")).to_have_text("2/2")
    expect(message(page, 2)).to_have_count(0)
    assert model.requests[-1].question == "Another question"

    expect(page.locator(".running")).to_have_count(0)
    button(page, "Previous version").click()
    expect(message(page, 3)).to_contain_text("Answer 1.")
    expect(message(page, 0).locator(".versions")).to_have_text("1/2")


def test_arrow_up_edits_the_last_message_and_escape_gives_up(page, chat):
    fill(chat, numbered(2))
    composer(visit(page, chat)).press("ArrowUp")
    expect(page.get_by_role("textbox", name="Your edit")).to_have_value("Question 1.")
    page.keyboard.press("Escape")
    expect(button(message(page, 2), "Edit")).to_be_focused()


def test_a_message_and_its_code_can_be_copied(page, chat):
    source = "Run **this**:\n\n```sh\nls -l\n```"
    fill(chat, ["How?", source])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, chat)
    for within, copied in [(".code", "ls -l\n"), ("#message-1 footer", source)]:
        button(page.locator(within), "Copy").click()
        expect(page.locator(f"{within} .copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == copied


def test_a_very_long_message_shows_its_start_until_asked(page, chat):
    fill(chat, ["Long. " * 2000 + "The end.", "Read."])
    expect(message(visit(page, chat), 0)).not_to_contain_text("The end.")
    button(page, "Show all 12,008 characters").click()
    expect(message(page, 0)).to_contain_text("The end.")


def test_older_messages_load_on_scroll_without_a_jump(page, chat):
    fill(chat, numbered(40))
    held = []
    page.route("**/before/60/", lambda route: held.append(route))
    expect(visit(page, chat).locator(".message")).to_have_count(20)
    with page.expect_request("**/before/60/"):
        message(page, 60).scroll_into_view_if_needed()
    before = message(page, 60).bounding_box()["y"]
    held[0].continue_()
    expect(page.locator(".message")).to_have_count(40)
    assert abs(message(page, 60).bounding_box()["y"] - before) < 2


def test_a_link_opens_far_back_and_the_chat_goes_on_from_there(page, chat):
    fill(chat, numbered(60))
    page.goto(f"/chat/{chat.pk}/at/30/")
    expect(page.locator(".linked")).to_contain_text("Question 15.")
    expect(page.locator(".linked")).to_be_in_viewport()
    expect(message(page, 119)).to_have_count(0)
    message(page, 49).scroll_into_view_if_needed()
    expect(message(page, 50)).to_be_attached()

    send(page, "And now?")
    expect(message(page, 121).get_by_text("Noted.")).to_be_in_viewport()


def test_forgetting_is_reached_by_tap_warns_and_leaves_an_empty_node(visitor, owner, chat):
    fill(chat, ["My code is 4417", "Got it.", "Thanks", "Welcome."])
    page = visit(visitor(owner, **PHONE), chat)
    button(message(page, 0), "More actions").tap()
    button(page, "Forget this message").tap()
    expect(page.get_by_role("dialog")).to_contain_text("provider has already seen it")
    button(page, "Forget").tap()
    expect(message(page, 0)).to_contain_text("This message was forgotten.")
    expect(message(page, 3)).to_contain_text("Welcome.")
    assert "4417" not in page.content()


def test_a_messages_menu_is_worked_by_keyboard(page, chat):
    fill(chat, ["Always answer in French", "D'accord."])
    button(message(visit(page, chat), 0), "More actions").press("Enter")
    expect(button(page.locator("#message-menu"), "Pin")).to_be_visible()
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#pins")).to_contain_text("Always answer in French")


def test_compacting_up_to_a_message_shows_where_the_summary_ends(page, chat):
    fill(chat, numbered(6, WORDS))
    choose(visit(page, chat), 5, "Compact up to here")
    expect(page.locator(".marker")).to_be_visible()
    expect(page.locator("#message-5 + *")).to_contain_text("In the summary above")
    expect(page.locator(".cut")).to_have_count(1)


def test_a_reply_links_to_what_it_recalled(page, chat):
    fill(chat, ["The gate code is zebra-4417.", "Got it.", *numbered(12, WORDS)])
    compactions.compact_and_wait(chat)
    reply = ask(visit(page, chat), "What was the gate code?")
    reply.get_by_text("Recalled").click()
    reply.get_by_role("listitem").filter(has_text="zebra-4417").get_by_role("link").click()
    expect(page.locator(".linked")).to_contain_text("The gate code is zebra-4417.")


def test_switching_to_a_long_branch_keeps_the_switcher_under_the_pointer(page, chat):
    question = fill(chat, numbered(30, WORDS))[20]
    messages.edit(question, "Something else")
    expect(visit(page, chat).locator("#message-21.done")).to_be_visible()
    before = message(page, 20).bounding_box()["y"]
    button(page, "Previous version").click()
    expect(message(page, 20)).to_contain_text("Question 10.")
    assert abs(message(page, 20).bounding_box()["y"] - before) < 2


def test_copying_works_without_the_clipboard_api_as_on_plain_http(page, chat):
    fill(chat, ["Copy me", "Done."])
    page.add_init_script("delete Navigator.prototype.clipboard")
    button(message(visit(page, chat), 0), "Copy").click()
    expect(page.locator(".copied")).to_be_visible()
    composer(page).press("Control+v")
    expect(composer(page)).to_have_value("Copy me")


def test_a_marker_opened_at_the_end_comes_into_view(page):
    page.goto("/")
    button(page, "Open a sample conversation").click()
    heading = page.locator(".marker > summary").last
    heading.click()
    expect(page.locator(".marker-body").last.get_by_text("tokens").first).to_be_in_viewport(ratio=1)
    expect(heading).to_be_in_viewport()
