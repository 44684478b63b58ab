"""Storing and reading files."""

from hashlib import sha256
from math import ceil

from django.db import transaction

from knowledge import tokens
from knowledge.fields import storable
from knowledge.models import Blob, File, KnowledgeBase
from knowledge.reading.process import read_apart
from knowledge.reading.values import Reading, Unreadable

# Anthropic's published rate. Other providers charge about as much for an image of this size.
PIXELS_PER_TOKEN = 750
MIN_IMAGE_TOKENS = 85


@transaction.atomic
def store(base: KnowledgeBase, name: str, data: bytes) -> File:
    """The same bytes are stored once, under their first name. A file that failed gets a new try."""
    name = " ".join(storable(name).split())
    file, created = File.objects.outlines().get_or_create(
        base=base, sha256=sha256(data).hexdigest(), defaults={"name": name, "size": len(data)}
    )
    if created:
        Blob.objects.create(file=file, data=data)
    elif file.status == File.Status.FAILED:
        file.name, file.status, file.problem = name, File.Status.READING, ""
        file.save(update_fields=["name", "status", "problem"])
    return file


def read(file_id: int) -> bool:
    """Makes a stored file ready or failed. False if it is gone, read, or being read elsewhere."""
    file = File.objects.outlines().filter(pk=file_id).first()
    if not (file and file.claim(status=File.Status.READING)):
        return False
    data = Blob.objects.filter(file=file).values_list("data", flat=True).first()
    try:
        with file.renewing():
            return _keep(file, read_apart(file.name, bytes(data or b"")))
    except Unreadable as error:
        return file.release(status=File.Status.FAILED, problem=error.problem)


def _keep(file: File, reading: Reading) -> bool:
    cost = _cost(reading)
    with transaction.atomic():
        if reading.picture:  # Rows are locked in the order in which deleting a file locks them.
            blob = Blob.objects.filter(file__in=file.held())
            blob.update(picture=reading.picture, picture_type=reading.picture_type)
        return file.release(
            status=File.Status.READY,
            kind=reading.kind,
            text=reading.text,
            places=reading.places,
            blank_pages=reading.blank_pages,
            tokens=cost,
        )


def _cost(reading: Reading) -> int:
    if reading.picture:
        return max(MIN_IMAGE_TOKENS, ceil(reading.pixels / PIXELS_PER_TOKEN))
    return tokens.count(reading.text)
