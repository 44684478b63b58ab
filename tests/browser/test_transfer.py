import json

from playwright.sync_api import expect

from tests.support.exports import bring_one, chatgpt_line, plain, zipped


def upload(page, name, data):
    page.goto("/import/")
    page.get_by_label("Export file").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )
    page.get_by_role("button", name="Import", exact=True).click()


def test_an_uploaded_export_is_reported_and_its_chat_opens(page):
    export = [chatgpt_line("Which flour?", "Rye, for a dark loaf."), chatgpt_line("", id="c2")]
    upload(page, "export.zip", zipped({"conversations.json": export}))
    report = page.get_by_role("region", name="Import finished")
    expect(report).to_contain_text("New chats 1")
    expect(report).to_contain_text("Chats with no text 1")
    report.get_by_role("link", name="Go to your chats").click()
    page.get_by_role("link", name="Bread").click()
    expect(page.get_by_text("Rye, for a dark loaf.")).to_be_visible()


def test_a_broken_upload_names_its_cause(page):
    upload(page, "export.zip", zipped({"conversations.json": []})[:-10])
    expect(page.get_by_role("region", name="Import failed")).to_contain_text("Download it again")


def test_all_chats_download_as_json_and_markdown(page, owner):
    bring_one(owner, plain("Which flour?", "Rye"))
    page.goto("/import/")
    saved = {}
    for kind in ("JSON", "Markdown"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Export all as {kind}").click()
        saved[download.value.suggested_filename] = download.value.path().read_text()
    assert json.loads(saved["chats.json"])[0]["messages"][1]["content"] == "Rye"
    assert "Which flour?" in saved["chats.md"]


def test_one_click_shows_the_marker_and_all_three_file_groups(page, model):
    page.goto("/")
    page.get_by_role("button", name="Open a sample conversation").click()
    expect(page.get_by_text("Chat shortened to continue", exact=True)).to_be_in_viewport()
    for heading, name in [
        ("Attached files", "shopping-list.md"),
        ("Removed when the chat was shortened", "rain-gauge.csv"),
        ("Excluded", "old-quote.txt"),
    ]:
        expect(page.get_by_role("region", name=heading)).to_contain_text(name)
    assert (model.requests, model.summaries) == ([], [])
