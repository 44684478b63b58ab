from playwright.sync_api import expect

PASSWORD = "a long walk by the canal"


def test_the_owner_comes_in_by_link_and_invites_someone_who_signs_in_again(server, visitor):
    page = visitor()
    page.goto(server.link())
    page.goto("/accounts/people/")
    page.get_by_label("Who is it for?").fill("Ada")
    page.get_by_role("button", name="Create link").click()

    ada = visitor()
    ada.goto(page.get_by_label("Invitation link").input_value())
    ada.get_by_label("Username").fill("ada")
    ada.get_by_label("Password", exact=True).fill(PASSWORD)
    ada.get_by_label("Password confirmation").fill(PASSWORD)
    ada.get_by_role("button", name="Create account").click()
    expect(ada.get_by_role("textbox", name="Message", exact=True)).to_be_visible()

    later = visitor()
    later.goto("/")
    later.get_by_label("Username").fill("ada")
    later.get_by_label("Password").fill(PASSWORD)
    later.get_by_role("button", name="Sign in").click()
    expect(later.get_by_role("textbox", name="Message", exact=True)).to_be_visible()


def test_deactivation_takes_an_open_chat_off_the_screen(page, visitor, member):
    theirs = visitor(member)
    with theirs.expect_websocket():
        theirs.goto("/")
    page.goto("/accounts/people/")
    page.get_by_role("button", name="Deactivate").click()
    expect(theirs.get_by_role("heading", name="Sign in")).to_be_visible()


def test_erasing_a_person_asks_first(page, member):
    page.goto("/accounts/people/")
    page.get_by_role("button", name="Erase").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.get_by_text("all its chats are erased")).to_be_visible()
    expect(page.get_by_text("member")).to_have_count(0)
