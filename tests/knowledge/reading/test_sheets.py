import struct

import pytest

from knowledge.reading import formats
from knowledge.reading.sheets import display, xls
from tests.support import samples
from tests.support.samples import SHEET, SLIDE

STOCK = [["Part", "Count"], ["Bolt", 4], ["Nut", 9]]


def read(rows, **options):
    return formats.read(".xlsx", samples.xlsx({"Stock": rows}, **options))


def test_a_workbook_reads_as_it_shows():
    sheets = {
        "Spring": [["Sales"], ["Tea", (45366, "date"), (0.25, "percent"), (-8.5, "red")]],
        "Summer": [["Ice", 7]],
    }
    reading = formats.read(".xlsx", samples.xlsx(sheets, merged="A1:C1"))
    assert "| Sales |  |  |  |\n| Tea | 2024-03-15 | 25% | -$8.50 |" in reading.text
    assert [label for _, label in reading.places] == ["sheet Spring", "sheet Summer"]
    assert reading.caveats == {}


@pytest.mark.parametrize(
    ("number", "code", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-1234.5, "#,##0;[Red]#,##0", "-1,235"),
        (-3, "General;[Red]General", "-3"),
        (-3, "0;;", "-3"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$(1,234.50)"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$-"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (1234567, '0.0,,"M"', "1.2M"),
        (501, "00000", "00501"),
        (5551234, "000\\-0000", "555-1234"),
        (7, "0.00 USD", "7.00 USD"),
        (0.5, "# ?/?", "0.5"),
        (12, '0 "days"', "12 days"),
        (45366.75, "m/d/yy h:mm AM/PM", "2024-03-15 18:00"),
        (45366, "mmm-yy", "2024-03"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_a_number_is_shown_in_its_format_and_never_loses_its_sign(number, code, expected):
    assert display.cell(number, code).shown == expected


def test_what_is_hidden_is_left_out_and_counted():
    sheets = {"Stock": [[*row, "x"] for row in STOCK], "Pay": [["secret"]]}
    column = '<cols><col min="3" max="9" hidden="1"/></cols>'
    reading = formats.read(".xlsx", samples.xlsx(sheets, hidden=["Pay", 2], before=column))
    assert reading.text.strip() == "## Stock\n\n| Part | Count |\n| --- | --- |\n| Nut | 9 |"
    assert reading.caveats == {"hidden_sheets": 1, "hidden_rows": 1, "hidden_columns": 1}


def test_an_opendocument_sheet_is_read_like_excels():
    def row(cell, options=""):
        rest = '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row {options}>{cell}{rest}</table:table-row>"

    def cell(shown, options="", note=""):
        return f"<table:table-cell {options}>{note}<text:p>{shown}</text:p></table:table-cell>"

    note = "<office:annotation><text:p>Net</text:p></office:annotation>"
    rows = [
        row(cell("Profit", note=note)),
        row(cell("secret"), 'table:visibility="filter"'),
        row(cell("8,50 €", 'office:value-type="currency" office:value="-8.5"')),
        row("", 'table:number-rows-repeated="1000000"'),
    ]
    body = (
        f'<table:table table:name="A">{"".join(rows)}</table:table>'
        f'<table:table table:name="B" table:style-name="Off">{row(cell("secret"))}</table:table>'
    )
    off = '<style:table-properties table:display="false"/>'
    off = f'<style:style style:name="Off">{off}</style:style>'
    reading = formats.read(".ods", samples.opendocument("spreadsheet", body, off))
    assert reading.text.strip() == "## A\n\n| Profit [Comment: Net] |\n| --- |\n| -8,50 € |"
    assert reading.caveats == {"hidden_sheets": 1, "hidden_rows": 1}
    assert reading.tables[0].values == ("-8.5",)


def test_a_cell_far_below_the_others_costs_one_row():
    reading = read({**dict(enumerate(STOCK, 1)), 1_048_576: ["end", " "]})
    assert reading.text.strip().endswith("| Nut | 9 |\n\n| end |  |")


def test_a_formula_shows_its_result_or_else_itself():
    reading = read([["Sum", b"<f>1+1</f><v>2</v>", b"<f>B1*2</f><v/>"]])
    assert "| Sum | 2 | C1=B1*2 |" in reading.text
    assert reading.caveats == {"formulas": 1}


def test_superscripts_comments_text_boxes_and_headers_are_kept():
    power = b'<is><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></is>'
    note = '<comment ref="B2"><text><t>Boxes</t></text></comment>'
    reading = read(
        [*STOCK, [power, 1]],
        after="<headerFooter><oddHeader>&amp;CDraft only</oddHeader></headerFooter>",
        comments=f"<comments {SHEET}>{note}</comments>",
        drawing=f"<a:wsDr {SLIDE}><a:txBody><a:p><a:t>No VAT</a:t></a:p></a:txBody></a:wsDr>",
    )
    for expected in ("| 10^6 |", "| 4 [Comment: Boxes] |", "[Text box: No VAT]", "[Header: Draft"):
        assert expected in reading.text
    assert reading.tables[0].columns[1].type == "BIGINT"


def test_a_label_merged_across_rows_belongs_to_each():
    assert "| Bolt | 9 |" in read([*STOCK[:2], ["", 9]], merged="A2:A3").text


def test_a_short_footer_is_kept_and_a_page_number_is_not():
    margins = "<oddHeader>Page &amp;P of &amp;N</oddHeader><oddFooter>Draft &amp;P</oddFooter>"
    text = read(STOCK, after=f"<headerFooter>{margins}</headerFooter>").text
    assert text.endswith("| Nut | 9 |\n\n[Footer: Draft]\n\n")


def test_an_opendocument_sheet_keeps_its_header():
    styles = (
        f'<office:document-styles {samples.OPEN}><style:master-page style:name="Default">'
        "<style:header><text:p>In thousands</text:p></style:header><style:footer><text:p>"
        "<text:sheet-name>Stock</text:sheet-name> Page <text:page-number>1</text:page-number>"
        "</text:p></style:footer></style:master-page></office:document-styles>"
    )
    cell = "<table:table-cell><text:p>Tea</text:p></table:table-cell>"
    body = f"<table:table><table:table-row>{cell}</table:table-row></table:table>"
    data = samples.opendocument("spreadsheet", body, **{"styles.xml": styles})
    assert formats.read(".ods", data).text.endswith("| Tea |\n\n[Header: In thousands]\n\n")


def test_an_excel_97_sheet_keeps_its_header():
    def record(number, body=b""):
        return struct.pack("<HH", number, len(body)) + body

    def part(kind, *records):
        start = record(0x809, struct.pack("<HH12x", 0x600, kind))
        return start + b"".join(records) + record(0x0A)

    def book(offset):
        return part(5, record(0x85, struct.pack("<I2xBx", offset, 1) + b"A"))

    header = record(0x14, struct.pack("<HB", 6, 1) + "&CСчёт".encode("utf-16-le"))
    data = book(len(book(0))) + part(0x10, header, record(0x15))
    assert xls.read(data).sheets[0].asides == ["[Header: Счёт]"]
