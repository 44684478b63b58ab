"""Images are sent upright, in a format that every provider takes, and no larger than is useful."""

from io import BytesIO
from math import sqrt

from PIL import Image, ImageOps

from knowledge.reading.values import Caveat, Hints, Kind, Problem, Reading, Unreadable

FORMATS = ["AVIF", "BMP", "GIF", "JPEG", "PNG", "TIFF", "WEBP"]
MAX_EDGE = 1568
MAX_PIXELS = 1_150_000
MAX_PNG_BYTES = 500_000


def read(data: bytes, media_type: str, hints: Hints) -> Reading:
    if media_type.removeprefix("image/").upper() not in FORMATS:
        raise Unreadable(Problem.IMAGE_FORMAT)
    try:
        source = Image.open(BytesIO(data), formats=FORMATS)
        pages = getattr(source, "n_frames", 1) if source.format == "TIFF" else 1
        scale = min(1, sqrt(MAX_PIXELS / (source.width * source.height)))
        image = flattened(source, min(MAX_EDGE, int(max(source.size) * scale)))
    except Image.DecompressionBombError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except OSError as error:
        raise Unreadable(Problem.CORRUPT) from error
    # PNG keeps the text of a screenshot sharp, but makes a photo ten times the size.
    picture, picture_type = _saved(image, "PNG"), "image/png"
    if len(picture) > MAX_PNG_BYTES:
        picture, picture_type = _saved(image, "JPEG"), "image/jpeg"
    text = hints.recognized.get("1", "")
    return Reading(
        Kind.IMAGE,
        text,
        caveats={Caveat.RECOGNIZED_PAGES: [1] if text else [], Caveat.PICTURES: pages - 1},
        picture=picture,
        picture_type=picture_type,
        pixels=image.width * image.height,
    )


def flattened(image: Image.Image, edge: int) -> Image.Image:
    """An upright copy on white, at most `edge` pixels a side, without metadata such as location."""
    image.draft(None, (edge, edge))
    image = ImageOps.exif_transpose(image)
    if image.mode == "I;16":  # Converting would clip its greys to white.
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA")
    image.thumbnail((edge, edge), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    return flat


def _saved(image: Image.Image, format: str) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=85)
    return buffer.getvalue()
