"""What lies on top of a PDF page: form fields, typed text and comments."""

from collections.abc import Callable, Iterator
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from knowledge.reading import marks
from knowledge.reading.pdf.glyphs import Box

INVISIBLE = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
WORDLESS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
BUTTONS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


@dataclass(frozen=True, slots=True)
class Annotation:
    box: Box
    text: str
    name: str = ""  # of a field, for where no label stands near it
    comment: bool = False


def read(page: pypdfium2.PdfPage) -> Iterator[Annotation]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        handle = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(handle) & INVISIBLE and (found := _read(page, handle)):
                yield found
        finally:
            raw.FPDFPage_CloseAnnot(handle)


def _read(page: pypdfium2.PdfPage, handle: Any) -> Annotation | None:
    kind = raw.FPDFAnnot_GetSubtype(handle)
    if kind in WORDLESS:
        return None
    raw.FPDFAnnot_GetRect(handle, rect := raw.FS_RECTF())
    (left, right), (bottom, top) = sorted([rect.left, rect.right]), sorted([rect.bottom, rect.top])
    box = Box(left, bottom, right, top)
    if kind == raw.FPDF_ANNOT_WIDGET:
        text, name = _field(page.formenv, handle)
        return Annotation(box, text, name) if text else None
    text = _entry(handle, b"Contents")
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        text = f"(struck out) {text}"
    text = marks.comment(text, _entry(handle, b"T"))
    return Annotation(box, text, comment=True) if text else None


def _field(form: Any, handle: Any) -> tuple[str, str]:
    """A field's value or state, and its name."""
    if form:
        kind = raw.FPDFAnnot_GetFormFieldType(form, handle)
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, handle)
        name = _string(raw.FPDFAnnot_GetFormFieldName, form, handle)
    if not form or kind < 0:  # Merging and splitting leave fields that no form lists.
        kind = BUTTONS[0] if _entry(handle, b"AS") else raw.FPDF_FORMFIELD_TEXTFIELD
        value, name = _entry(handle, b"V"), _entry(handle, b"T")
    if kind in BUTTONS:
        return marks.box((_entry(handle, b"AS") or value) not in ("", "Off")), name
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, handle))
        chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, handle, n))
        labels = (_string(raw.FPDFAnnot_GetOptionLabel, form, handle, n) for n in chosen)
        value = ", ".join(labels) or value
    return " ".join(value.split()), _entry(handle, b"TU") or name


def _entry(handle: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, handle, key)


def _string(function: Callable[..., int], *arguments: object) -> str:
    """Call a function of PDFium's twice: for the length of a string, and for the string."""
    buffer = create_string_buffer(function(*arguments, None, 0))
    function(*arguments, cast(buffer, POINTER(c_ushort)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
