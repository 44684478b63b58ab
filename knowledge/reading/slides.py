"""PowerPoint decks. What anydoc would pass over is written into them as text, before it reads."""

from lxml import etree

from knowledge.reading import marks, symbols
from knowledge.reading.packages import Element, Package, attribute, paragraphs_text
from knowledge.reading.values import Caveat, Caveats


def prepare(package: Package) -> Caveats:
    deck = package.part("", "officeDocument")
    authors = {
        author.get("id"): author.get("name")
        for name in package.related(deck, "commentAuthors", "authors").values()
        for author in package.tree(name)
    }
    pictures: set[str] = set()
    for name in package.related(deck, "slide").values():
        for part in (name, package.part(name, "notesSlide")):
            spell_out(package.tree(part))
        for comment in package.tree(package.part(name, "comments")).iter("{*}cm", "{*}reply"):
            words = [each.text or "" for each in comment.iterfind("{*}text")]
            words += map(paragraphs_text, comment.iterfind("{*}txBody"))
            author = authors.get(comment.get("authorId"))
            _add_text_box(package.tree(name), marks.comment(" ".join(words), author))
        pictures.update(package.related(name, "image").values())
    return {Caveat.PICTURES: len(pictures)}


def spell_out(drawing: Element) -> None:
    """Mark the superscripts and name the symbols in DrawingML, which sheets' text boxes use too."""
    for run in drawing.iter("{*}r"):
        text, style = run.find("{*}t"), run.find("{*}rPr")
        if text is None or style is None:
            continue
        shown = symbols.in_font(text.text or "", attribute(style.find("{*}latin"), "typeface"))
        shown = symbols.without_private(shown, attribute(style.find("{*}sym"), "typeface"))
        height = float(style.get("baseline", "0").removesuffix("%"))
        shift = marks.RAISE if height > 0 else marks.LOWER if height < 0 else ""
        text.text = marks.shifted(shown, shift)


def _add_text_box(slide: Element, text: str) -> None:
    own, drawing = slide.nsmap.get("p"), slide.nsmap.get("a")
    drawing = drawing or "http://schemas.openxmlformats.org/drawingml/2006/main"
    for element in slide.iterfind("{*}cSld/{*}spTree"):
        for namespace, name in [(own, "sp"), (own, "txBody"), *((drawing, n) for n in "prt")]:
            element = etree.SubElement(element, etree.QName(namespace, name))
        element.text = text
