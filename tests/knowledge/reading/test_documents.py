import pytest

from knowledge.reading import formats, marks
from tests.support import samples
from tests.support.samples import OPEN, paragraph, run


def text(data, suffix=""):
    return formats.read(suffix, data).text.strip()


def styled(words, properties):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{words}</w:t></w:r>"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


RAISED = '<w:vertAlign w:val="superscript"/>'
OPEN_RAISED = (
    '<style:style style:name="Up" style:family="text">'
    '<style:text-properties style:text-position="super 58%"/></style:style>'
)
OPEN_POWER = '<text:p>10<text:span text:style-name="Up">-3</text:span></text:p>'


@pytest.mark.parametrize(
    ("suffix", "data"),
    [
        ("", samples.docx(paragraph(run("10") + styled("-", RAISED) + styled("3", RAISED)))),
        (
            "",
            samples.docx(
                paragraph(run("10") + styled("-3", '<w:rStyle w:val="Up"/>')),
                styles=f'<w:style w:styleId="Up"><w:rPr>{RAISED}</w:rPr></w:style>',
            ),
        ),
        ("", samples.pptx("10", raised="-3")),
        ("", samples.opendocument("text", OPEN_POWER, OPEN_RAISED)),
        ("", samples.epub("10<sup>-3</sup>")),
        ("", rb"{\rtf1 10{\super -3}}"),
        ("", rb"{\rtf1 10\super -3\nosupersub }"),
        (".html", b'<style>.c1{vertical-align:super}</style><p>10<span class="c1">-3</span>'),
    ],
    ids=["docx", "docx style", "pptx", "odt", "epub", "rtf group", "rtf switch", "html class"],
)
def test_a_power_is_not_run_into_its_number(suffix, data):
    assert text(data, suffix) == "10^-3"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("$250<1>.", "$250^1."),
        ("the 21<st> of May", "the 21st of May"),
        ("H{2}O and x{i}", "H₂O and x_i"),
        ("2<n + 1>", "2^(n + 1)"),
        ("<14>C", "^(14)C"),
        ("10<6 >cells", "10^6 cells"),
    ],
)
def test_it_is_clear_where_a_superscript_or_subscript_ends(written, expected):
    shifts = str.maketrans("<{>}", marks.RAISE + marks.LOWER + marks.LEVEL * 2)
    assert marks.resolve(written.translate(shifts)) == expected


class TestWord:
    def test_symbols_hyphens_and_boxes_are_kept(self):
        def box(state):
            field = f"<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"
            return (
                f'<w:r><w:fldChar w:fldCharType="begin">{field}</w:fldChar></w:r>'
                "<w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>"
                '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
            )

        content = [
            '<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:t>5</w:t></w:r>',
            styled("m", '<w:rFonts w:ascii="Symbol"/>'),
            "<w:r><w:t>l, 3</w:t><w:noBreakHyphen/><w:t>4</w:t></w:r>",
            '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>',
            box("<w:checked/>"),
            box('<w:default w:val="1"/><w:checked w:val="0"/>'),
        ]
        assert text(samples.docx(paragraph("".join(content)))) == "≤5µl, 3-4✓☒☐"

    def test_a_symbol_that_has_no_character_is_reported(self):
        unknown = '<w:r><w:t>a</w:t><w:sym w:font="Webdings" w:char="F021"/></w:r>'
        assert formats.read("", samples.docx(paragraph(unknown))).caveats == {"bad_characters": 1}

    def test_a_list_level_may_be_set_in_the_style(self):
        styles = (
            '<w:style w:styleId="A"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
            '</w:style><w:style w:styleId="B"><w:basedOn w:val="A"/>'
            '<w:pPr><w:numPr><w:ilvl w:val="1"/></w:numPr></w:pPr></w:style>'
        )
        clauses = (paragraph(f'<w:pPr><w:pStyle w:val="{s}"/></w:pPr>{run("x")}') for s in "ABBA")
        numbers = text(samples.docx(*clauses, styles=styles)).replace("x", "").replace("-", "")
        assert numbers.split() == ["1.", "1.1", "1.2", "2."]

    def test_headers_footers_and_comments_come_once_and_are_marked(self):
        section = (
            '<w:sectPr><w:headerReference w:type="default" r:id="r3"/>'
            '<w:footerReference w:type="default" r:id="r4"/></w:sectPr>'
        )
        remark = '<w:r><w:commentReference w:id="7"/></w:r>'
        document = samples.docx(
            paragraph(f"<w:pPr>{section}</w:pPr>{run('Pay 1')}{remark}{run('20.')}"),
            section,
            header=paragraph(run("Order 88")),
            footer=paragraph(run("Page 1 of 2")),
            comments=f'<w:comment w:id="7" w:author="Kim">{paragraph(run("Net?"))}</w:comment>',
        )
        assert text(document) == "[Header: Order 88]\n\nPay 120. [Comment by Kim: Net?]"

    def test_a_footer_with_a_long_run_of_dots_is_kept(self):
        section = '<w:sectPr><w:footerReference w:type="default" r:id="r3"/></w:sectPr>'
        footer = paragraph(run(". " * 50_000 + "Signed"))
        assert text(samples.docx(paragraph(run("Pay")), section, footer=footer)).endswith("Signed]")

    def test_hidden_text_is_left_out_and_reported(self):
        reading = formats.read("", samples.docx(paragraph(run("4") + styled("0", "<w:vanish/>"))))
        assert (reading.text.strip(), reading.caveats) == ("4", {"hidden_text": 1})

    def test_a_table_within_a_table_keeps_its_columns(self):
        def row(*words):
            return [paragraph(run(each)) for each in words]

        inner = table(row("In", "Out"), row("", "7"))
        found = text(samples.docx(table(row("Month", "Sums"), [*row("May"), inner])))
        assert "| May | [Table 1, below] |" in found
        assert found.endswith("[Table 1]\n\n| In | Out |\n| --- | --- |\n|  | 7 |")


def test_slides_and_rich_text_keep_their_comments():
    assert text(samples.pptx("Plan", comment="Too late")) == "Plan\n\n[Comment: Too late]"
    rich = rb"{\rtf1{\header Ref 9\par}{\header Ref 9\par}Plan{\*\annotation Too late}}"
    assert " ".join(text(rich).split()) == "[Header: Ref 9 ] Plan [Comment: Too late]"


def test_text_that_is_lifted_is_a_superscript_and_a_nudge_is_not():
    lifted, nudged = (styled("6", f'<w:position w:val="{height}"/>') for height in (8, 1))
    assert text(samples.docx(paragraph(run("1") + nudged + lifted))) == "16^6"
    assert text(rb"{\rtf1 1{\up1 6}{\up8 6}}") == "16^6"


@pytest.mark.parametrize(
    ("body", "caveats"),
    [
        (rb"Pay {\v caf\'e9 \u8364?{\b 9}}100", {"hidden_text"}),
        (rb"Pay \v 9\v0 1\v 9\plain 00", {"hidden_text"}),
        (rb"{\stylesheet{\*\cs9\v Secret;}}Pay 100", set()),
    ],
)
def test_the_hidden_words_of_rich_text_are_left_out_and_reported(body, caveats):
    reading = formats.read(".rtf", rb"{\rtf1 " + body + b"}")
    assert (reading.text.strip(), set(reading.caveats)) == ("Pay 100", caveats)


@pytest.mark.parametrize(
    ("markup", "count"),
    [
        ('<img src="a.png"/><img src="b.png" width="100%"/>', 2),
        ('<svg width="300" height="200"></svg><svg><image href="a.png"/></svg>', 2),
        ('<img src="a.png" width="16"/><img src="a.png" style="width:600px; height:2px"/>', None),
        ('<span hidden=""><img src="a.png"/></span><svg><path d="M0 0"/></svg>', None),
    ],
    ids=["images", "drawings", "icon and rule", "hidden and unsized"],
)
def test_the_pictures_of_pages_and_books_are_reported(markup, count):
    page = f"Sales {markup}"
    for suffix, data in {".html": page.encode(), ".epub": samples.epub(page)}.items():
        assert formats.read(suffix, data).caveats.get("pictures") == count


def test_opendocument_keeps_its_header_comments_and_the_data_of_a_chart():
    def row(*cells):
        inner = "".join(f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in cells)
        return f"<table:table-row>{inner}</table:table-row>"

    body = (
        "<text:p>1<office:annotation><text:p>Sure?</text:p></office:annotation>2"
        '<draw:frame><draw:object href="./Chart"/></draw:frame></text:p>'
    )
    parts = {
        "styles.xml": f"<office:document-styles {OPEN}><style:master-page><style:header>"
        "<text:p>Ref 9</text:p></style:header></style:master-page></office:document-styles>",
        "Chart/content.xml": f"<office:document-content {OPEN}><office:body><office:chart>"
        f"<chart:chart><table:table>{row('Q1', 'Q2')}{row(11, 22)}</table:table></chart:chart>"
        "</office:chart></office:body></office:document-content>",
    }
    found = text(samples.opendocument("text", body, **parts))
    assert found.startswith("[Header: Ref 9]\n\n12 [Comment: Sure?]\n\n[Chart: untitled]")
    assert found.endswith("| 11 | 22 |")


def test_a_web_form_shows_what_was_filled_in():
    page = (
        '<p>Pets<input type="checkbox" checked>Rent<input value="70">'
        '<input type="hidden" value="x"><select><option>May<option selected>June</select>'
    )
    assert text(page.encode(), ".html").split() == ["Pets", "☒", "Rent", "70", "June"]


class TestWebTables:
    def test_spans_and_empty_cells_leave_each_value_under_its_column(self):
        page = (
            '<table border="0"><tr><td><td>In<td>Out<tr><td colspan="3">June'
            '<tr><td rowspan="2">Fees<td><td>40<tr><td>15</table>'
        )
        assert text(page.encode(), ".html").splitlines()[2:] == [
            "| June |  |  |",
            "| Fees |  | 40 |",
            "|  | 15 |  |",
        ]

    def test_a_table_that_only_arranges_the_page_gives_way_to_the_one_inside(self):
        page = "<table><tr><td><h1>Bill</h1><table><tr><td>In<td>Out<tr><td><td>4</table></table>"
        assert text(page.encode(), ".html") == "# Bill\n\n| In | Out |\n| --- | --- |\n|  | 4 |"
