"""The smallest real files of each format."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{OOXML}/wordprocessingml/2006/main"'
SHEET = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
SLIDE = (
    f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:r="{RELATIONS}"'
)


def archive(parts):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return buffer.getvalue()


def _relations(*targets):
    rows = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{rows}</Relationships>'


def _office(main, media_type, parts):
    types = (
        f'<Types xmlns="{OOXML}/package/2006/content-types"><Override PartName="/{main}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{media_type}.main+xml"/>'
        "</Types>"
    )
    root = _relations(("officeDocument", main))
    return archive({"[Content_Types].xml": types, "_rels/.rels": root, **parts})


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, level=None):
    """With a `level`, it is a clause numbered 1., 1.1 or (a)."""
    number = f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    return f"<w:p>{'' if level is None else number}{content}</w:p>"


def docx(*paragraphs, footnote=""):
    formats = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for n, (kind, label) in enumerate(formats)
    )
    body = "".join(paragraphs)
    parts = {
        "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _relations(
            ("numbering", "numbering.xml"), ("footnotes", "footnotes.xml")
        ),
        "word/numbering.xml": (
            f'<w:numbering {WORD}><w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>'
        ),
        "word/footnotes.xml": (
            f'<w:footnotes {WORD}><w:footnote w:id="2">{paragraph(run(footnote))}</w:footnote>'
            "</w:footnotes>"
        ),
    }
    return _office("word/document.xml", "wordprocessingml.document", parts)


def _cell(reference, value):
    """Text, a number, or (number, "date" | "percent")."""
    if isinstance(value, str):
        return f'<c r="{reference}" t="inlineStr"><is><t>{value}</t></is></c>'
    number, style = value if isinstance(value, tuple) else (value, "plain")
    index = ["plain", "date", "percent"].index(style)
    return f'<c r="{reference}" s="{index}"><v>{number}</v></c>'


def _row(number, values):
    cells = (_cell(f"{'ABCDEF'[x]}{number}", value) for x, value in enumerate(values))
    return f'<row r="{number}">{"".join(cells)}</row>'


def xlsx(sheets, hidden=(), merged=""):
    """`sheets` maps names to rows."""
    parts = {}
    for n, rows in enumerate(sheets.values(), 1):
        data = "".join(_row(number, row) for number, row in enumerate(rows, 1))
        merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
        parts[f"xl/{n}.xml"] = (
            f"<worksheet {SHEET}><sheetData>{data}</sheetData>{merges}</worksheet>"
        )
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="r{n}" '
        f'state="{"hidden" if name in hidden else "visible"}"/>'
        for n, name in enumerate(sheets, 1)
    )
    targets = [("worksheet", f"{n}.xml") for n in range(1, len(sheets) + 1)]
    styles = "".join(f'<xf numFmtId="{n}" applyNumberFormat="1"/>' for n in (0, 14, 9))
    parts |= {
        "xl/workbook.xml": f"<workbook {SHEET}><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(*targets, ("styles", "styles.xml")),
        "xl/styles.xml": f"<styleSheet {SHEET}><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    return _office("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(text):
    shape = f"<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    parts = {
        "ppt/presentation.xml": (
            f'<p:presentation {SLIDE}><p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
            "</p:presentation>"
        ),
        "ppt/_rels/presentation.xml.rels": _relations(("slide", "1.xml")),
        "ppt/1.xml": f"<p:sld {SLIDE}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>",
    }
    return _office("ppt/presentation.xml", "presentationml.presentation", parts)


def odt(text, after="", first=1):
    """`after` may hold lists in the style L, which numbers them from `first`, like 1.1."""
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "text")
    )
    levels = "".join(
        f'<text:list-level-style-number text:level="{n}" text:display-levels="{n}" '
        f'text:start-value="{first if n == 1 else 1}" style:num-format="1" style:num-suffix="."/>'
        for n in (1, 2, 3)
    )
    content = (
        f"<office:document-content {names}><office:automatic-styles>"
        f'<text:list-style style:name="L">{levels}</text:list-style></office:automatic-styles>'
        f"<office:body><office:text><text:p>{text}</text:p>{after}</office:text></office:body>"
        "</office:document-content>"
    )
    return archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(text):
    container = (
        '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
        '<rootfile full-path="book.opf"/></rootfiles></container>'
    )
    book = (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="one" href="one.xhtml" '
        'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="one"/></spine>'
        "</package>"
    )
    chapter = f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{text}</p></body></html>'
    parts = {"META-INF/container.xml": container, "book.opf": book, "one.xhtml": chapter}
    return archive({"mimetype": "application/epub+zip", **parts})


def pdf(*pages, password=False, filled_in=""):
    """One page for each text, of which an empty one makes a blank page."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    field = f"{4 + 2 * len(pages)} 0 R"
    form = f"/AcroForm<</Fields[{field}]/DR<</Font<</F 3 0 R>>>>>>" if filled_in else ""
    fields = f"/Annots[{field}]" if filled_in else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for text in pages:
        lines = "".join(f"({line})'" for line in text.splitlines())
        stream = f"BT/F 9 Tf 12 TL 40 800 Td{lines} ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{fields}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    objects.append(
        f"<</Subtype/Widget/FT/Tx/T(name)/V({filled_in})/Rect[90 780 290 800]/DA(/F 9 Tf)>>"
    )
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    key = "ab" * 32
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>" if password else ""
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode("latin-1")


def image(size=(300, 200), format="PNG", mode="RGB", color="teal", **options):
    buffer = BytesIO()
    Image.new(mode, size, color).save(buffer, format, **options)
    return buffer.getvalue()
