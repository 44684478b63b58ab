"""Text recognition for one page or picture. It is called in the child process only."""

import re
from io import BytesIO
from math import atan2, cos, sin
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from rapidocr import RapidOCR

from knowledge.reading import images, pdf

EDGE = 2000  # pixels, which is 170 to the inch on A4
SETTINGS = {
    "Global.log_level": "critical",
    "Global.text_score": 0.0,
    "Global.use_cls": False,  # It would turn each line over, and leave them in the wrong order.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}
SURE = 0.8  # The engine's confidence in a piece of text.
MOSTLY = 0.6  # of a page's width of text, which must be sure for the page to count as read
SPARSEST = 0.8  # letters in a square of a line's height. Print has about 2.5.
GREEK = re.compile("[\u0370-\u03ff]")
ILLEGIBLE = "[illegible]"


class Piece(NamedTuple):
    """A run of words, placed as if the page were straight."""

    left: float
    middle: float
    width: float
    height: float
    text: str


def recognize(data: bytes, page: int) -> str:
    """The text of a page, or "" if it has none that can be read with confidence."""
    engine: Any = RapidOCR(params=SETTINGS)  # The type of its result depends on the settings.
    image = _picture(data, page)
    if not (first := engine(image)).txts:
        return ""
    # Text that is upside down reads as nonsense, of which the engine is unsure.
    for angle in (90, 270) if _is_sideways(first.boxes) else (0, 180):
        result = engine(image.rotate(angle, expand=True)) if angle else first
        pieces = _pieces(result) if result.txts else []
        sure = sum(piece.width for piece in pieces if piece.text != ILLEGIBLE)
        if sure > MOSTLY * sum(piece.width for piece in pieces):
            return _lines(pieces)
    return ""


def _picture(data: bytes, page: int) -> Image.Image:
    if b"%PDF-" not in data[:1024]:
        return images.flattened(Image.open(BytesIO(data), formats=images.FORMATS), EDGE)
    with pdf.opened(data) as document:
        source = document[page - 1]
        picture: Image.Image = source.render(EDGE / max(source.get_size())).to_pil()
        return picture.convert("RGB")


def _is_sideways(boxes: Any) -> bool:
    widths, heights = np.ptp(boxes, axis=1).T
    return bool(heights.sum() > 1.5 * widths.sum())


def _pieces(result: Any) -> list[Piece]:
    tilt = median(atan2(box[1][1] - box[0][1], box[1][0] - box[0][0]) for box in result.boxes)
    turn = np.array([[cos(tilt), -sin(tilt)], [sin(tilt), cos(tilt)]])
    pieces = []
    for box, text, score in zip(result.boxes @ turn, result.txts, result.scores, strict=True):
        (left, top), (width, height) = box.min(axis=0), np.ptp(box, axis=0)
        sure = score >= SURE and is_whole(text, width / height)
        if sure or width > 2 * height:  # Anything smaller is a speck.
            words = text.strip() if sure else ILLEGIBLE
            pieces.append(Piece(left, top + height / 2, width, height, words))
    return pieces


def is_whole(text: str, length: float) -> bool:
    """Whether `text` is all that stands in a piece `length` times as long as it is high.

    The engine skips the letters that it does not know, all Cyrillic and half of the Greek ones,
    and is sure of the rest.
    """
    letters = len(text.encode("utf-8"))  # A Chinese character is as wide as several others.
    return letters >= SPARSEST * length and len(GREEK.findall(text)) <= max(3, len(text) / 4)


def _lines(pieces: list[Piece]) -> str:
    """Join the pieces that stand side by side, so that a table keeps its rows."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < min(piece.height, rows[-1][0].height) / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return "\n".join("  ".join(piece.text for piece in sorted(row)) for row in rows)
