import pytest

from knowledge.reading import formats, ocr, process
from knowledge.reading.values import Hints
from tests.support import samples
from tests.support.samples import drawn


def lines(*pieces, **options):
    return formats.read(".pdf", samples.pdf(drawn(*pieces), **options)).text.splitlines()[1:-1]


def test_a_superscript_is_marked_and_its_line_stays_whole():
    pieces = (72, 700, "10"), (83.2, 704, "6", 7), (87.1, 700, " cells")
    assert lines(*pieces) == ["10^6 cells"]


@pytest.mark.parametrize("x", [104.2, 95])
def test_cells_that_are_close_or_overlap_stay_apart(x):
    assert lines((72, 700, "400.01"), (x, 700, "3")) == ["400.01 3"]


def test_close_lines_stay_apart():
    words = " ".join(lines((72, 700, "2. Item5"), (72, 696, "3. Item6"))).split()
    assert words == ["2.", "Item5", "3.", "Item6"]


def test_right_to_left_text_is_in_reading_order_with_its_numbers():
    hebrew = "/Encoding<</Differences[65/uni05D0/uni05D1/uni05D2/uni05D3]>>"
    hebrew += "/FirstChar 65/LastChar 68/Widths[600 600 600 600]"
    assert lines((72, 700, "DC"), (90, 700, "25"), (110, 700, "BA"), font=hebrew) == ["אב 25 גד"]


def test_an_amount_stays_under_its_column_when_a_cell_is_empty():
    header = (72, 700, "Item"), (200, 700, "Paid in"), (300, 700, "Paid out")
    rows = (72, 685, "Rent for May"), (310, 685, "900"), (72, 670, "Refund"), (210, 670, "1 200,50")
    assert lines(*header, *rows) == [
        "| Item | Paid in | Paid out |",
        "| Rent for May | | 900 |",
        "| Refund | 1 200,50 | |",
    ]


class TestForms:
    LABELS = (72, 700, "Fees"), (72, 670, "Tax"), (72, 640, "Rent")

    def test_each_value_stands_beside_its_label(self):
        fields = [
            f"/Subtype/Widget/FT/Tx/T(f{y})/V({value})/Rect[200 {y - 5} 300 {y + 15}]/DA(/F 9 Tf)"
            for y, value in [(640, "70"), (670, ""), (700, "Ada Voss")]
        ]
        assert lines(*self.LABELS, annotations=fields) == ["Fees Ada Voss", "Tax", "Rent 70"]

    def test_so_it_does_once_the_form_is_printed(self):
        amounts = (200, 700, "41"), (200, 640, "70")
        assert lines(*self.LABELS, *amounts) == ["Fees 41", "Tax", "Rent 70"]

    def test_a_value_below_a_row_of_labels_takes_the_one_above_it(self):
        field = "/Subtype/Widget/FT/Tx/T(f)/V(Voss)/Rect[200 675 300 695]/DA(/F 9 Tf)"
        found = lines((72, 700, "First"), (200, 700, "Last"), annotations=[field])
        assert found == ["First Last", "Last: Voss"]

    def test_boxes_show_their_state(self):
        boxes = [
            f"/Subtype/Widget/FT/Btn/T(b{x})/AS/{state}/Rect[{x} 698 {x + 12} 710]"
            for x, state in [(120, "Off"), (180, "On")]
        ]
        labels = (72, 700, "Pets:"), (135, 700, "Yes"), (195, 700, "No")
        assert lines(*labels, annotations=boxes) == ["Pets: ☐ Yes ☒ No"]


def test_typed_text_and_notes_are_marked_as_comments():
    notes = [
        "/Subtype/FreeText/Contents(5 May)/Rect[120 695 200 712]",
        "/Subtype/Text/T(Kim)/Contents(Too soon)/Rect[20 100 40 120]",
    ]
    found = lines((72, 700, "Date:"), annotations=notes)
    assert found == ["Date: [Comment: 5 May]", "[Comment by Kim: Too soon]"]


def test_a_large_picture_beside_text_is_reported():
    picture = samples.scanned().replace(b"595 0 0 842", b"400 0 0 400")
    page = picture + drawn((72, 600, "The figures for last year are in the table below."))
    assert formats.read(".pdf", samples.pdf(page)).caveats == {"pictures": 1}


@pytest.mark.parametrize(
    ("size", "caveats"),
    [(b"120 0 0 30", {"pictures": 1}), (b"16 0 0 16", {}), (b"500 0 0 2", {})],
    ids=["signature", "icon", "rule"],
)
def test_a_small_picture_on_a_full_page_is_reported(size, caveats):
    words = drawn(*((72, 700 - 14 * n, "All is as agreed. " * 4) for n in range(30)))
    page = samples.scanned().replace(b"595 0 0 842", size) + words
    assert formats.read(".pdf", samples.pdf(page)).caveats == caveats


@pytest.mark.parametrize(("count", "caveats"), [(2, {"pictures": 1}), (30, {})])
def test_a_picture_that_fills_the_page_is_reported_unless_text_fills_it_too(count, caveats):
    words = drawn(*((72, 700 - 14 * n, "All is as agreed. " * 4) for n in range(count)))
    assert formats.read(".pdf", samples.pdf(samples.scanned() + words)).caveats == caveats


class TestScans:
    PAGES = samples.pdf("Typed", samples.scanned("Scanned by an app"), samples.scanned(), "")

    def test_a_picture_with_only_a_stamp_is_a_scan_and_a_blank_page_is_not(self):
        reading = formats.read(".pdf", self.PAGES)
        assert (reading.caveats, reading.blank_pages) == ({"unread_pages": [2, 3]}, (4,))

    def test_recognized_text_is_labelled_and_a_page_with_only_its_stamp_is_reported(self):
        hints = Hints(recognized={"2": "Scanned by an app", "3": "Total 12"})
        reading = formats.read(".pdf", self.PAGES, hints)
        assert "[Page 3, read by OCR]\nTotal 12" in reading.text
        assert "[Page 2]\n(This page is a scan" in reading.text
        assert reading.caveats == {"recognized_pages": [3], "unread_pages": [2]}

    def test_ocr_reads_the_page_that_it_is_asked_for_even_sideways(self):
        scan = samples.scan("Cover", "The boiler is old.\nIt is due in March.", turned=90)
        assert process.recognize_apart(scan, 2) == "The boiler is old.\nIt is due in March."

    @pytest.mark.parametrize(
        ("text", "whole"),
        [("The boiler is old, says Ada.", True), ("1250 .", False), ("λγαριασμ πληηε", False)],
    )
    def test_a_line_that_ocr_read_only_in_part_is_not_trusted(self, text, whole):
        assert ocr.is_whole(text, length=12) == whole
