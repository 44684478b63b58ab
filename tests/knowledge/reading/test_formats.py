import json
import re
import subprocess
import sys
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from knowledge.reading import formats, process
from knowledge.reading.values import Kind, Problem, Unreadable
from tests.support import samples
from tests.support.samples import paragraph, run

JOB = b'["read", 30, {"suffix": ".txt", "hints": {}}]\n'
FRENCH = "Zoë a réglé la facture du café : 1 250 €, « tout compris », dès le début de l’été.\n"


def problem(suffix, data):
    with pytest.raises(Unreadable) as caught:
        formats.read(suffix, data)
    return caught.value.problem


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (samples.pdf("Rhubarb"), Kind.PDF),
        (samples.docx(paragraph(run("Rhubarb"))), Kind.DOCUMENT),
        (samples.odt("Rhubarb"), Kind.DOCUMENT),
        (rb"{\rtf1 Rhubarb}", Kind.DOCUMENT),
        (samples.pptx("Rhubarb"), Kind.SLIDES),
        (samples.xlsx({"Crops": [["Rhubarb"]]}), Kind.EXCEL),
        (samples.epub("Rhubarb"), Kind.EPUB),
    ],
    ids=["pdf", "docx", "odt", "rtf", "pptx", "xlsx", "epub"],
)
def test_a_document_is_known_by_its_bytes_whatever_its_name(data, kind):
    reading = formats.read(".txt", data)
    assert reading.kind == kind
    assert "Rhubarb" in reading.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (FRENCH, encoding)
            for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
        ),
        ("Счёт за кофе оплачен полностью ещё в начале лета.\n", "cp1251"),
        ("コーヒーの請求書は、夏の初めにすべて支払われました。\n", "shift_jis"),
    ],
)
def test_text_is_read_in_any_encoding_and_with_windows_line_ends(text, encoding):
    assert formats.read(".txt", text.replace("\n", "\r\n").encode(encoding)).text == text


def test_an_accent_far_into_a_file_still_settles_its_encoding():
    text = "plain words\n" * 20_000 + FRENCH
    assert formats.read(".txt", text.encode()).text.endswith(FRENCH)


def test_a_csv_file_goes_as_it_was_written():
    table = 'sep=;\nReport;;\n\nname;date;amount\n"Lee; Ann";01/02/2024;1.250,50\n<td>;;007\n'
    reading = formats.read(".csv", table.encode())
    assert (reading.kind, reading.text) == (Kind.CSV, table)


def test_a_text_that_quotes_the_pdf_signature_is_text():
    assert formats.read(".md", b"Such a file opens with %PDF-1.4.").kind == Kind.TEXT


def test_a_coloured_log_is_text_without_its_colours():
    assert formats.read(".log", b"\x1b[31mERROR\x1b[0m disk\n" * 3).text == "ERROR disk\n" * 3


def test_a_text_is_cited_by_line():
    reading = formats.read(".py", "".join(f"x = {n}\n" for n in range(1, 131)).encode())
    assert [label for _, label in reading.places] == ["lines 1-100", "lines 101-130"]
    assert reading.text[reading.places[1][0] :].startswith("x = 101\n")


def test_a_web_page_keeps_its_words_and_loses_its_machinery():
    page = (
        "<style>p {}</style><script>track()</script><form><h1>Prices</h1><p>10<sup>2</sup> &euro;"
        '<img alt="Chart" src="data:image/png;base64,AAAA"></form>'
    )
    reading = formats.read(".html", page.encode())
    assert reading.text == "# Prices\n\n10^2 € Chart"
    assert reading.places == ((0, "section Prices"),)


def test_a_web_page_keeps_its_superscripts_and_subscripts_apart():
    page = b"<p>10<sup>6</sup> l of H<sub>2</sub>O for $250<sup>1</sup>"
    assert formats.read(".html", page).text == "10^6 l of H₂O for $250^1"


def test_a_web_page_that_is_all_script_goes_as_source():
    assert formats.read(".html", b"<script>draw()</script>").text == "<script>draw()</script>"


def test_a_web_table_exported_as_xls_is_a_table():
    assert "| Tea | 3 |" in formats.read(".xls", b"<table><tr><td>Tea<td>3</table>").text


def test_word_keeps_clause_numbers_and_footnotes_and_drops_deleted_text():
    def deleted(text):
        return f'<w:del w:id="1"><w:r><w:delText>{text}</w:delText></w:r></w:del>'

    edited = run("Pay in ") + deleted("ninety") + f'<w:ins w:id="2">{run("thirty")}</w:ins>'
    struck = paragraph(deleted("Interest"), 1).replace(
        "</w:pPr>", '<w:rPr><w:del w:id="3"/></w:rPr></w:pPr>'
    )
    contract = samples.docx(
        paragraph(run("Terms"), 0),
        paragraph(edited + '<w:r><w:footnoteReference w:id="2"/></w:r>', 1),
        paragraph(run("by transfer"), 2),
        struck,
        paragraph(run("Disputes"), 1),
        footnote="Calendar days.",
    )
    lines = [line.strip(" -") for line in formats.read(".docx", contract).text.splitlines()]
    assert list(filter(None, lines)) == [
        "1. Terms",
        "1.1 Pay in thirty[^1]",
        "(a) by transfer",
        "1.2 Disputes",
        "[^1]: Calendar days.",
    ]


@pytest.mark.parametrize("resumes", ['text:continue-numbering="true"', 'text:continue-list="one"'])
@pytest.mark.parametrize("first", [1, 4])
def test_an_opendocument_list_keeps_its_numbers_when_it_resumes_at_a_sub_clause(resumes, first):
    def clauses(*items, marked=""):
        return f'<text:list text:style-name="L" {marked}>{"".join(items)}</text:list>'

    def clause(text, *inner):
        own = text and f"<text:p>{text}</text:p>"
        return f"<text:list-item>{own}{clauses(*inner) if inner else ''}</text:list-item>"

    lists = [
        clauses(clause("Terms", clause("Price"), clause("Tax")), marked='xml:id="one"'),
        clauses(clause("", clause("Interest"), clause("Fees")), clause("Law"), marked=resumes),
        clauses(clause("", clause("Courts")), marked=resumes),
        clauses(clause("Notices"), marked=resumes),
    ]
    contract = samples.odt("Contract", "<text:p>An aside.</text:p>".join(lists), first)
    assert re.findall(r"([\d.]+)\. (\w+)", formats.read(".odt", contract).text) == [
        (f"{first}", "Terms"),
        (f"{first}.1", "Price"),
        (f"{first}.2", "Tax"),
        (f"{first}.3", "Interest"),
        (f"{first}.4", "Fees"),
        (f"{first + 1}", "Law"),
        (f"{first + 1}.1", "Courts"),
        (f"{first + 2}", "Notices"),
    ]


def test_a_pdf_knows_its_pages_and_reports_those_without_text():
    reading = formats.read(".pdf", samples.pdf("First", "", "Third"))
    offset, label = reading.places[2]
    assert (label, reading.text[offset:]) == ("page 3", "[Page 3]\nThird\n\n")
    assert reading.blank_pages == (2,)
    assert "[Page 2]\n(No text on this page." in reading.text


@pytest.mark.parametrize(
    ("suffix", "data", "expected"),
    [
        (".txt", b"", Problem.EMPTY),
        (".txt", b" \r\n", Problem.EMPTY),
        (".docx", samples.docx(), Problem.EMPTY),
        (".pdf", samples.pdf("", ""), Problem.EMPTY),
        (".pdf", samples.pdf("Secret", password=True), Problem.ENCRYPTED),
        (".pdf", samples.pdf("Cut")[:100], Problem.CORRUPT),
        (".docx", samples.docx()[:300], Problem.CORRUPT),
        (".xlsx", samples.xlsx({"A": [["a"]]})[:300], Problem.CORRUPT),
        (".png", samples.image()[:80], Problem.CORRUPT),
        (".txt", bytes(range(256)) * 8, Problem.BINARY),
        (".rtf", rb"{\rtf1 Pay in {\deleted ninety}{\revised thirty} days}", Problem.TRACKED),
        (".zip", samples.archive({"a.txt": "a"}), Problem.BINARY),
        (".heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), Problem.IMAGE_FORMAT),
        (".html", b"<div>deep" * 2_000, Problem.TOO_COMPLEX),
        (".txt", b"a" * 10_000_001, Problem.TOO_LONG),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_an_unreadable_file_names_its_problem(suffix, data, expected):
    assert problem(suffix, data) == expected


def test_a_photo_is_sent_upright_small_and_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Camera maker"  # turned a quarter
    photo = BytesIO()
    Image.frombytes("RGB", (2000, 1000), Random(0).randbytes(6_000_000)).save(
        photo, "JPEG", exif=exif
    )
    reading = formats.read(".jpg", photo.getvalue())
    picture = Image.open(BytesIO(reading.picture))
    assert (reading.picture_type, picture.size) == ("image/jpeg", (758, 1516))
    assert reading.pixels == 758 * 1516
    assert b"Camera maker" not in reading.picture


@pytest.mark.parametrize(("mode", "color", "grey"), [("RGBA", 0, 255), ("I;16", 25_700, 100)])
def test_transparent_and_deep_images_keep_their_look(mode, color, grey):
    reading = formats.read(".png", samples.image(mode=mode, color=color))
    assert Image.open(BytesIO(reading.picture)).getpixel((0, 0)) == (grey, grey, grey)


class TestTheChildProcess:
    def test_it_returns_what_was_read_whatever_the_case_of_the_suffix(self):
        page = b"<h1>Hello</h1>"
        assert process.read_apart("PAGE.HTML", page) == formats.read(".html", page)

    def test_it_is_ended_when_its_time_is_up(self, monkeypatch):
        monkeypatch.setattr(process, "MAX_SECONDS", 0.001)
        with pytest.raises(Unreadable, match=Problem.TOO_SLOW):
            process.read_apart("slow.txt", b"words")

    def test_a_stall_of_the_server_does_not_use_up_its_time(self, monkeypatch):
        wait, stalls = process.wait, iter([0])  # A wait that spans a stall ends with nothing done.
        monkeypatch.setattr(process, "wait", lambda jobs, most: wait(jobs, next(stalls, most)))
        assert process.read_apart("notes.txt", b"words").text.strip() == "words"

    @pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
    def test_its_memory_is_capped(self):
        script = (
            "from knowledge.reading import formats;"
            "formats.read = lambda *_: bytes(3 * 1024**3);"
            "import knowledge.reading.__main__"
        )
        output = subprocess.check_output([sys.executable, "-c", script], input=JOB)
        assert json.loads(output) == {"problem": Problem.TOO_COMPLEX}

    @pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
    @pytest.mark.parametrize("limit", ["-d 1500000", "-t 50"])
    def test_it_runs_under_limits_lower_than_its_own(self, limit):
        command = ["sh", "-c", f'ulimit {limit}; exec "$0" -m knowledge.reading', sys.executable]
        output = subprocess.check_output(command, input=JOB + b"hi")
        assert json.loads(output)["result"]["text"] == "hi"

    def test_it_loads_neither_django_nor_ocr_nor_sql_to_read(self):
        command = [sys.executable, "-X", "importtime", "-m", "knowledge.reading"]
        imports = subprocess.run(command, input=JOB + b"hi", capture_output=True, check=True).stderr
        assert b"anydoc" in imports
        assert not re.search(rb"django|rapidocr|duckdb", imports)
