"""Images are sent upright, in a format that every provider takes, and no larger than is useful."""

from io import BytesIO
from math import sqrt

from PIL import Image, ImageOps

from knowledge.reading.values import Kind, Problem, Reading, Unreadable

FORMATS = ["AVIF", "BMP", "GIF", "JPEG", "PNG", "TIFF", "WEBP"]
MAX_EDGE = 1568
MAX_PIXELS = 1_150_000
MAX_PNG_BYTES = 500_000


def read(data: bytes, media_type: str) -> Reading:
    if media_type.removeprefix("image/").upper() not in FORMATS:
        raise Unreadable(Problem.IMAGE_FORMAT)
    try:
        image = _fitted(Image.open(BytesIO(data), formats=FORMATS))
    except Image.DecompressionBombError as error:
        raise Unreadable(Problem.TOO_COMPLEX) from error
    except OSError as error:
        raise Unreadable(Problem.CORRUPT) from error
    # PNG keeps the text of a screenshot sharp, but makes a photo ten times the size.
    picture, picture_type = _saved(image, "PNG"), "image/png"
    if len(picture) > MAX_PNG_BYTES:
        picture, picture_type = _saved(image, "JPEG"), "image/jpeg"
    pixels = image.width * image.height
    return Reading(Kind.IMAGE, picture=picture, picture_type=picture_type, pixels=pixels)


def _fitted(image: Image.Image) -> Image.Image:
    """A copy on white. It has no metadata, so a photo's location stays behind."""
    scale = min(1, MAX_EDGE / max(image.size), sqrt(MAX_PIXELS / (image.width * image.height)))
    edge = int(max(image.size) * scale)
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
