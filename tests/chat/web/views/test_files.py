import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from chat.models import Attachment
from chat.templatetags.files import ROWS, page_ranges
from chat.web.views.files import PART
from knowledge.models import File
from tests.support import samples
from tests.support.talking import ask


@pytest.fixture(autouse=True)
def roomy(model):
    model.resize(8192)


def upload(client, chat, **contents):
    uploads = [SimpleUploadedFile(f"{name}.txt", data) for name, data in contents.items()]
    return client.post(reverse("upload", args=[chat.pk]), {"file": uploads})


def test_the_panel_shows_type_size_share_and_blank_pages(client, chat, attach):
    attach("report.pdf", samples.pdf("Rain fell all day.\n" * 60, "", "").ljust(3072))
    page = client.get(chat.get_absolute_url())
    for words in ("report.pdf", "PDF · 3.0\xa0KB", "4% of the window", "No text on pages 2–3"):
        assertContains(page, words)


def test_a_workbook_says_that_what_it_hides_is_left_out(client, chat, attach):
    attach("sales.xlsx", samples.xlsx({"Shown": [["Tea"]], "Costs": [[7]]}, hidden=["Costs"]))
    assertContains(client.get(chat.get_absolute_url()), "1 hidden sheet left out")


def test_an_upload_past_the_limit_is_refused_whole(client, chat, settings):
    settings.MAX_UPLOAD_BYTES = 1024
    response = upload(client, chat, small=b"a", big=b"a" * 2048)
    assertContains(response, "“big.txt” is 2.0\xa0KB, and the limit is 1.0\xa0KB.", status_code=422)
    assert not File.objects.exists()


def test_an_empty_upload_gets_its_reason_in_the_composer(client, chat):
    assert upload(client, chat, blank=b"").status_code == 204
    assertContains(client.get(chat.get_absolute_url()), "It holds no text.")


def test_a_long_text_is_viewed_a_part_at_a_time(client, attach):
    url = reverse("file", args=[attach("a.txt", "é" * PART + "The end").pk])
    assertNotContains(client.get(url), "The end")
    assertContains(client.get(url, {"part": 2}), "\nThe end</pre>")
    assertContains(client.get(url, {"part": "last"}), "é" * PART)


def test_markup_in_a_file_or_its_name_stays_text(client, chat, attach):
    file = attach('"><img src=x>.txt', "<script>alert(1)</script>")
    for url in (chat.get_absolute_url(), reverse("file", args=[file.pk])):
        assertNotContains(client.get(url), "<img src=x>")
        assertNotContains(client.get(url), "<script>alert")


def test_a_download_is_the_original_and_cannot_run_as_a_page(client, attach):
    page = "<p>Café</p>".encode("cp1252")
    response = client.get(reverse("download-file", args=[attach("café.html", page).pk]))
    assert response.content == page
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''caf%C3%A9.html"
    assert response["Content-Security-Policy"].startswith("sandbox")


def test_someone_elses_file_does_not_exist(client, member, chat, attach):
    file = attach("a.png", samples.image())
    client.force_login(member)
    for name in ("file", "download-file", "file-picture"):
        assert client.get(reverse(name, args=[file.pk])).status_code == 404
    for name in ("attach-again", "search-file", "exclude-file", "delete-file"):
        assert client.post(reverse(name, args=[file.pk])).status_code == 404
    assert (
        client.post(reverse("detach", args=[chat.pk, chat.attachments.get().pk])).status_code == 404
    )
    assert client.get(reverse("more-files", args=[chat.pk, "attached", 0])).status_code == 404
    assert upload(client, chat, a=b"a").status_code == 404


def test_hundreds_of_files_cost_the_panel_no_more_than_a_few(client, chat):
    message = ask(chat, "Hello").parent

    def panel_with(numbers):
        made = File.objects.bulk_create(
            File(base=chat.knowledge, name=f"n{n}.txt", size=1, sha256=n, status="ready")
            for n in numbers
        )
        Attachment.objects.bulk_create(
            Attachment(conversation=chat, message=message, file=file, position=n)
            for n, file in zip(numbers, made, strict=True)
        )
        with CaptureQueriesContext(connection) as queries:
            response = client.get(reverse("more-files", args=[chat.pk, "attached", 0]))
        return response, len(queries)

    _, few = panel_with(range(3))
    response, many = panel_with(range(3, 300))
    assert many == few
    assertContains(response, 'class="file-row"', ROWS)
    assertContains(response, "Show more (285 left)")
    assertContains(client.get(reverse("more-files", args=[chat.pk, "attached", 285])), ">n0.txt<")


@pytest.mark.parametrize(
    ("pages", "expected"),
    [([2, 5, 6, 7], "2, 5–7"), (range(1, 99, 2), "1, 3, 5, 7, 9, 11, 13, 15…")],
)
def test_blank_pages_are_listed_briefly(pages, expected):
    assert page_ranges(pages) == expected
