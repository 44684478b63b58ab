import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from chat.actions.files import attach
from tests.browser.chatting import composer, visit
from tests.scripted import Reply
from tests.support import samples
from tests.support.histories import prose

NOTES = "The boat leaves from pier seven."
FILLER = "Gulls circle the quay at dawn.\n"

TRANSFER = """({ files = [], text }) => {
  const transfer = new DataTransfer();
  for (const [name, content] of files) transfer.items.add(new File([content], name));
  if (text) transfer.setData("text/plain", text);
  return transfer;
}"""


@pytest.fixture
def box(page, chat):
    return composer(visit(page, chat))


def choose(page, *files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Attach files").click()
    chooser.value.set_files(
        [
            {"name": name, "mimeType": "application/octet-stream", "buffer": data}
            for name, data in files
        ]
    )


def send(page, box, model, text, *before):
    """Returns the request that the message led to."""
    answer = f"Answer {len(model.requests) + 1}."
    model.script(*before, answer)
    box.fill(text)
    box.press("Enter")
    expect(page.locator("#timeline")).to_contain_text(answer)
    return model.requests[-1]


def group(page, name):
    return page.get_by_role("region", name=name)


def act(page, name, action):
    page.get_by_role("button", name=f"Actions for {name}").click()
    page.locator(".menu:popover-open").get_by_text(action, exact=True).click()


def test_a_file_is_attached_viewed_excluded_attached_again_and_deleted(page, box, model):
    choose(page, ("notes.txt", NOTES.encode()), ("scan.pdf", samples.pdf("")))
    expect(page.locator("#staged")).to_contain_text("of the window")
    expect(page.locator("#staged")).to_contain_text("“scan.pdf” could not be read.")
    assert NOTES in send(page, box, model, "Where from?").question

    group(page, "Attached files").get_by_role("link", name="notes.txt").click()
    expect(page.get_by_role("dialog", name="notes.txt")).to_contain_text(NOTES)
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        act(page, "notes.txt", "Download")
    assert download.value.path().read_text() == NOTES

    act(page, "notes.txt", "Exclude")
    expect(group(page, "Excluded")).to_contain_text("notes.txt")
    expect(page.locator("#timeline .file-chip")).to_contain_text("Excluded")
    assert NOTES not in send(page, box, model, "Again?").text

    page.get_by_role("button", name="Attach again").click()
    expect(group(page, "Attached files")).to_contain_text("notes.txt")
    assert NOTES in send(page, box, model, "And now?").question

    act(page, "notes.txt", "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#app")).not_to_contain_text("notes.txt")


def test_a_file_too_large_is_searched_instead(page, box, model):
    pages = [FILLER * 20] * 200
    pages[149] = "The lighthouse keeper was Ada Voss."
    box.fill("My draft")
    choose(page, ("almanac.pdf", samples.pdf(*pages)))
    notice = page.locator("#staged").get_by_role("alert")
    expect(notice).to_contain_text(re.compile(r"takes [\d,]+ tokens, and there is room for [\d,]+"))
    expect(group(page, "Attached files")).to_be_hidden()
    expect(box).to_have_value("My draft")

    notice.get_by_role("button", name="Search it instead").click()
    expect(group(page, "Attached files")).to_contain_text("Searched")
    sent = send(page, box, model, "What does page 150 say?").question
    assert "almanac.pdf, page 150" in sent
    assert "Ada Voss" in sent

    group(page, "Attached files").get_by_role("link", name="almanac.pdf").click()
    viewer = page.get_by_role("dialog", name="almanac.pdf")
    viewer.get_by_role("spinbutton", name="Part").fill("5")
    page.keyboard.press("Enter")
    expect(viewer).to_contain_text("Ada Voss")


@pytest.fixture
def uploads(page):
    """Uploads hang until the test lets them go on."""
    held = []
    page.route("**/files/", lambda route: held.append(route))
    return held


def test_enter_during_an_upload_waits_for_it(page, uploads, box, model):
    choose(page, ("notes.txt", NOTES.encode()))
    box.fill("Where from?")
    box.press("Enter")
    expect(page.get_by_role("progressbar", name="Uploading")).to_be_visible()
    expect(page.get_by_text("will be sent when the upload ends")).to_be_visible()
    uploads[0].continue_()
    expect(page.locator("#timeline")).to_contain_text("Noted.")
    assert [NOTES in request.question for request in model.requests] == [True]


def test_a_file_that_fails_after_enter_leaves_the_draft(page, uploads, box, model):
    choose(page, ("scan.pdf", samples.pdf("")))
    box.fill("Read this")
    box.press("Enter")
    expect(page.get_by_text("will be sent when the upload ends")).to_be_visible()
    uploads[0].continue_()
    expect(page.locator("#staged")).to_contain_text("It holds no text")
    expect(box).to_have_value("Read this")
    assert not model.requests


def test_files_can_be_dropped_and_pasted_and_a_long_paste_becomes_one(page, box, model):
    dropped = page.evaluate_handle(TRANSFER, {"files": [["a.txt", "Alpha"], ["b.txt", "Beta"]]})
    page.dispatch_event("main", "dragenter", {"dataTransfer": dropped})
    expect(page.get_by_text("Drop files to attach them")).to_be_visible()
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    paste = (
        "(box, clipboardData) => box.dispatchEvent(new ClipboardEvent('paste', {clipboardData}))"
    )
    box.evaluate(paste, page.evaluate_handle(TRANSFER, {"files": [["c.txt", "Gamma"]]}))

    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", FILLER * 100)
    box.fill("Sum up: ")
    box.press("ControlOrMeta+v")
    page.get_by_role("button", name="Turn it into a file").click()
    expect(box).to_have_value("Sum up: ")
    expect(page.locator("#staged .file-name")).to_contain_text(
        ["a.txt", "b.txt", "c.txt", "Pasted"]
    )

    sent = send(page, box, model, "Sum up").question
    assert all(text in sent for text in ("Alpha", "Beta", "Gamma", FILLER * 100))


MAKERS = {
    "pdf": lambda text: samples.pdf(text.replace(". ", ".\n")),
    "docx": lambda text: samples.docx(samples.paragraph(samples.run(text))),
    "xlsx": lambda text: samples.xlsx({"Log": [[text]]}),
    "pptx": samples.pptx,
    "odt": samples.odt,
    "epub": samples.epub,
    **dict.fromkeys(["html", "csv", "md", "py"], str.encode),
}


def test_ten_files_and_fifty_tool_calls_go_through_every_step(page, box, model, chat):
    model.resize(8192)
    names = [f"log.{suffix}" for suffix in MAKERS]
    for n, (name, make) in enumerate(zip(names, MAKERS.values(), strict=True)):
        choose(page, (name, make(prose(150, n))))
        expect(page.locator("#staged")).to_contain_text("of the window")
        reads = Reply(calls=[("read_file", {"name": name, "start": 50 * at}) for at in range(5)])
        send(page, box, model, prose(550, -n), reads)
    request = send(page, box, model, "Thanks")
    shortened = chat.markers().count()
    assert chat.tool_calls.count() == 50
    assert len({step for marker in chat.markers() for step in marker.freed}) == 3

    expect(page.locator(".marker")).to_have_count(shortened)
    for marker in page.locator(".marker").all():
        marker.locator("> summary").click()
        marker.locator(".marker-body").scroll_into_view_if_needed()
        expect(marker).to_contain_text("tokens")
    listed = [name.strip() for name in page.locator(".marker-removed a").all_text_contents()]
    gone = [name for name in names if f'<file name="{name}">' not in request.text]
    assert [name for name in listed if name in names] == gone
    expect(page.locator("#files-removed .file-name")).to_have_text(gone[::-1])
    results = [each["content"] for each in request.messages if each["role"] == "tool"]
    assert listed.count("read_file") == 50 - sum(len(result) > 300 for result in results)


def test_files_behind_show_more_stay_shown_and_up_to_date(page, chat):
    for number in range(17):
        attach(chat, f"n{number}.txt", f"Note {number}".encode())
    attached = visit(page, chat).locator("#files-attached")
    attached.get_by_text("Show more (2 left)").click()
    expect(attached.locator(".file-row:visible")).to_have_count(17)

    attached.get_by_role("button", name="Actions for n1.txt").click()
    attached.get_by_role("button", name="Exclude").click()
    expect(page.locator("#files-excluded")).to_contain_text("n1.txt")
    expect(attached.locator(".file-row:visible")).to_have_count(16)
    expect(attached.get_by_role("link", name="n0.txt")).to_be_visible()


def test_a_file_over_the_limit_holds_a_message_that_is_sent_at_once(page, uploads, box, model):
    page.locator("#file-input").evaluate("input => input.dataset.limit = 100")
    box.fill("Read these")
    choose(page, ("notes.txt", NOTES.encode()), ("big.txt", b"a" * 101))
    box.press("Enter")
    expect(page.get_by_role("progressbar", name="Uploading")).to_be_visible()
    uploads[0].continue_()
    expect(page.locator("#staged")).to_contain_text("of the window")
    expect(page.locator("#uploads")).to_contain_text("big.txt: It is over the limit")
    expect(box).to_have_value("Read these")
    assert NOTES in send(page, box, model, "Read these").question
    assert len(model.requests) == 1


def test_a_citation_opens_its_passage_beside_the_chat(page, box, model):
    pages = [FILLER * 20] * 40
    pages[29] = "The lighthouse keeper was Ada Voss."
    choose(page, ("almanac.pdf", samples.pdf(*pages)))
    page.get_by_role("button", name="Search it instead").click()
    expect(page.locator("#staged")).to_contain_text("Searched")
    send(page, box, model, "Who was the lighthouse keeper?")
    page.get_by_text("Searched almanac.pdf").click()
    page.get_by_role("link", name="almanac.pdf, page 30").click()
    expect(page.locator("#viewer mark")).to_contain_text("Ada Voss")
    expect(box).to_be_visible()
    link = page.get_by_role("link", name="Open the PDF at page 30").get_attribute("href")
    assert link.endswith("#page=30")
    original = page.request.get(urljoin(page.url, link))
    assert original.headers["content-type"] == "application/pdf"


def test_a_searched_table_says_how_many_rows_were_sent(page, box, model):
    rows = "".join(f"{['heat', 'water'][n % 100 > 0]};{n},50\n" for n in range(2000))
    choose(page, ("costs.csv", f"Item;Paid\n{rows}".encode()))
    page.get_by_role("button", name="Search it instead").click()
    expect(page.locator("#staged")).to_contain_text("Searched")
    query = Reply(
        calls=[("query_tables", {"sql": "SELECT sum(Paid) FROM costs WHERE Item='heat'"})]
    )
    assert "19010.00" in send(page, box, model, "What did heat cost?", query).text
    expect(page.locator("#timeline")).to_contain_text("Rows sent from “costs.csv”: 20 of 2,000.")


def test_another_encoding_can_be_chosen(page, box, model):
    choose(page, ("prices.txt", "Jam £2".encode("cp1252")))
    page.locator("#staged").get_by_role("link", name="Read as Western European").click()
    viewer = page.get_by_role("dialog", name="prices.txt")
    viewer.get_by_role("combobox").select_option("cp1250")
    expect(viewer.locator(".file-facts").first).to_contain_text("The text as a model gets it")
    expect(viewer).to_contain_text("Jam Ł2")


def test_ocr_shows_its_progress_and_can_be_cancelled(page, box, model):
    choose(page, ("scan.pdf", samples.scan(*["The boiler is old."] * 40)))
    staged = page.locator("#staged")
    expect(staged).to_contain_text(re.compile("Reading by OCR: page [2-9] of 40"), timeout=90_000)
    staged.get_by_role("button", name="Cancel").click()
    expect(staged).to_contain_text(re.compile(r"Scanned pages \d+–40 not read"))
    assert "[Page 1, read by OCR]\nThe boiler is old." in send(page, box, model, "Age?").question
