"""The smallest real files of each format."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageDraw, ImageFont

OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{RELATIONS}"'
SHEET = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
SLIDE = (
    f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:r="{RELATIONS}"'
)
OPEN = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name.replace("draw", "drawing")}:1.0"'
    for name in ("office", "style", "text", "table", "draw", "chart")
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


def docx(*paragraphs, footnote="", **others):
    """`others` are further parts, such as header or styles, with the ids r3, r4 and so on."""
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
            *((kind, f"{kind}.xml") for kind in ("numbering", "footnotes", *others))
        ),
        **{f"word/{k}.xml": f"<w:{k} {WORD}>{xml}</w:{k}>" for k, xml in others.items()},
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


FORMATS = {"plain": 0, "date": 14, "percent": 9, "red": 164}


def _cell(reference, value):
    """Text, a number, (number, one of FORMATS), or bytes for the XML within a cell."""
    if isinstance(value, bytes):
        kind = ' t="inlineStr"' if value.startswith(b"<is>") else ""
        return f'<c r="{reference}"{kind}>{value.decode()}</c>'
    if isinstance(value, str):
        return f'<c r="{reference}" t="inlineStr"><is><t>{value}</t></is></c>'
    number, style = value if isinstance(value, tuple) else (value, "plain")
    index = list(FORMATS).index(style)
    return f'<c r="{reference}" s="{index}"><v>{number}</v></c>'


def _row(number, values, hidden):
    cells = (_cell(f"{'ABCDEF'[x]}{number}", value) for x, value in enumerate(values))
    return f'<row r="{number}" hidden="{hidden:d}">{"".join(cells)}</row>'


def xlsx(sheets, hidden=(), merged="", before="", after="", **others):
    """`sheets` maps names to rows, or to rows by number. `hidden` has names and row numbers.

    `before` and `after` are XML around the cells, and `others` are parts of the first sheet.
    """
    parts = {f"xl/{kind}.xml": xml for kind, xml in others.items()}
    parts["xl/_rels/1.xml.rels"] = _relations(*((kind, f"{kind}.xml") for kind in others))
    for n, rows in enumerate(sheets.values(), 1):
        numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
        data = "".join(_row(number, row, number in hidden) for number, row in numbered)
        merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
        parts[f"xl/{n}.xml"] = (
            f"<worksheet {SHEET}>{before}<sheetData>{data}</sheetData>{merges}{after}</worksheet>"
        )
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="r{n}" '
        f'state="{"hidden" if name in hidden else "visible"}"/>'
        for n, name in enumerate(sheets, 1)
    )
    targets = [("worksheet", f"{n}.xml") for n in range(1, len(sheets) + 1)]
    styles = "".join(f'<xf numFmtId="{n}" applyNumberFormat="1"/>' for n in FORMATS.values())
    red = '<numFmts><numFmt numFmtId="164" formatCode="$#,##0.00;[Red]$#,##0.00"/></numFmts>'
    parts |= {
        "xl/workbook.xml": f"<workbook {SHEET}><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations(*targets, ("styles", "styles.xml")),
        "xl/styles.xml": f"<styleSheet {SHEET}>{red}<cellXfs>{styles}</cellXfs></styleSheet>",
    }
    return _office("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(text, raised="", comment=""):
    runs = f'<a:r><a:t>{text}</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>{raised}</a:t></a:r>'
    shape = f"<p:sp><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"
    parts = {
        "ppt/presentation.xml": (
            f'<p:presentation {SLIDE}><p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
            "</p:presentation>"
        ),
        "ppt/_rels/presentation.xml.rels": _relations(("slide", "1.xml")),
        "ppt/_rels/1.xml.rels": _relations(("comments", "comments.xml")),
        "ppt/comments.xml": f"<p:cmLst {SLIDE}><p:cm><p:text>{comment}</p:text></p:cm></p:cmLst>",
        "ppt/1.xml": f"<p:sld {SLIDE}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>",
    }
    return _office("ppt/presentation.xml", "presentationml.presentation", parts)


def opendocument(kind, body, styles="", **others):
    """`kind` is text, spreadsheet or presentation. `others` are whole parts, by name."""
    content = (
        f"<office:document-content {OPEN}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return archive({"mimetype": mimetype, "content.xml": content, **others})


def odt(text, after="", first=1):
    """`after` may hold lists in the style L, which numbers them from `first`, like 1.1."""
    levels = "".join(
        f'<text:list-level-style-number text:level="{n}" text:display-levels="{n}" '
        f'text:start-value="{first if n == 1 else 1}" style:num-format="1" style:num-suffix="."/>'
        for n in (1, 2, 3)
    )
    style = f'<text:list-style style:name="L">{levels}</text:list-style>'
    return opendocument("text", f"<text:p>{text}</text:p>{after}", style)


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


def pdf(*pages, password=False, annotations=(), font=""):
    """A page for each text, or for bytes with its operators. Each has all the `annotations`."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    field = " ".join(f"{4 + 2 * len(pages) + n} 0 R" for n in range(len(annotations)))
    form = f"/AcroForm<</Fields[{field}]/DR<</Font<</F 3 0 R>>>>>>" if field else ""
    fields = f"/Annots[{field}]" if field else ""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>",
    ]
    for text in pages:
        lines = "".join(f"({line})'" for line in text.splitlines())
        stream = (
            text.decode() if isinstance(text, bytes) else f"BT/F 9 Tf 12 TL 40 800 Td{lines} ET"
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{fields}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    objects += [f"<<{annotation}>>" for annotation in annotations]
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


def drawn(*pieces):
    """The operators of a PDF page, from (x, y, text) or (x, y, text, size)."""
    shown = (f"BT/F {[*size, 10][0]} Tf {x} {y} Td({text})Tj ET" for x, y, text, *size in pieces)
    return " ".join(shown).encode()


def scanned(stamp=""):
    """The operators of a PDF page that is a grey picture, with a stamp at its foot."""
    picture = b"q 595 0 0 842 0 0 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID EE> EI Q "
    return picture + drawn((400, 20, stamp))


def scan(*pages, format="PDF", turned=0):
    """Pictures of text, as the pages of a PDF or as one image."""
    pictures = []
    for text in pages:
        picture = Image.new("L", (900, 300), "white")
        ImageDraw.Draw(picture).text((40, 40), text, font=ImageFont.load_default(36), spacing=24)
        pictures.append(picture.rotate(turned, expand=True, fillcolor="white"))
    buffer = BytesIO()
    pictures[0].save(buffer, format, save_all=format == "PDF", append_images=pictures[1:])
    return buffer.getvalue()
