"""Storing files, and reading them.

A scan is read in steps, each under the file's lease: `read` finds the pages that need OCR,
`recognize_page` does one of them, and `read` then makes the text from what they gave.
"""

from contextlib import suppress
from hashlib import sha256
from math import ceil

from django.db import transaction
from django.db.models import F, Q

from knowledge import prefaces, tokens
from knowledge.fields import storable
from knowledge.models import Blob, File, KnowledgeBase
from knowledge.models.files import READER
from knowledge.reading.process import read_apart, recognize_apart
from knowledge.reading.values import (
    MAX_SCANNED_PAGES,
    Caveat,
    Hints,
    Problem,
    Reading,
    Unreadable,
)
from knowledge.search.indexing import withdraw
from knowledge.tables import storing

# Anthropic's published rate. Other providers charge about as much for an image of this size.
PIXELS_PER_TOKEN = 750
MIN_IMAGE_TOKENS = 85
MAX_ATTEMPTS = 3

Status = File.Status


@transaction.atomic
def store(base: KnowledgeBase, name: str, data: bytes, language: str = "") -> File:
    """Store bytes once, under their first name. A file that failed gets a new try."""
    name = " ".join(storable(name).split())
    file, created = File.objects.outlines().get_or_create(
        base=base,
        sha256=sha256(data).hexdigest(),
        defaults={"name": name, "size": len(data), "language": language[:20]},
    )
    if created:
        # By its id, or a cycle of references would keep the bytes in memory.
        Blob.objects.create(file_id=file.pk, data=data)
    elif file.status == Status.FAILED:
        file.name, file.status, file.problem = name, Status.READING, ""
        file.pages_to_recognize = file.pages_recognized = 0
        file.save(
            update_fields=["name", "status", "problem", "pages_to_recognize", "pages_recognized"]
        )
    return file


def read(file_id: int, *, recognizes_pictures: bool = False) -> bool:
    """Make a file ready or failed, or line up its pages for OCR.

    Return False if it is gone, read, waiting for OCR, or being read elsewhere.
    """
    if not (claimed := _claim(file_id, recognizing=False)):
        return False
    file, blob = claimed
    done = {page: text for page, text in blob.recognized.items() if text is not None}
    try:
        if file.attempts > MAX_ATTEMPTS:  # It has brought down whoever tried.
            raise Unreadable(Problem.TOO_COMPLEX)
        with file.renewing():
            hints = Hints(file.language, file.encoding, done)
            reading = read_apart(file.name, bytes(blob.data), hints)
            unread = reading.caveats.get(Caveat.UNREAD_PAGES, [])
            scans = [1] if reading.picture and recognizes_pictures else unread
            if scans and not file.pages_to_recognize:
                return _line_up(file, scans[:MAX_SCANNED_PAGES])
            if unread and len(unread) + len(reading.blank_pages) == len(reading.places):
                cancelled = len(done) < len(blob.recognized)
                raise Unreadable(Problem.CANCELLED if cancelled else Problem.SCANNED)
            return _keep(file, reading)
    except Unreadable as error:
        if file.status == Status.READY:  # The older reader's text is better than none.
            return file.release(reader=READER, attempts=0)
        return file.release(status=Status.FAILED, problem=error.problem, attempts=0)


def recognize_page(file_id: int) -> bool:
    """Run OCR on a file's next page. False if none waits, or it is being done elsewhere."""
    if not (claimed := _claim(file_id, recognizing=True)):
        return False
    file, blob = claimed
    page = min(int(page) for page, text in blob.recognized.items() if text is None)
    text = ""
    if file.attempts <= MAX_ATTEMPTS:
        with file.renewing(), suppress(Unreadable):  # The page is then reported as unread.
            text = recognize_apart(bytes(blob.data), page)
    with transaction.atomic():
        Blob.objects.filter(file__in=file.held()).update(
            recognized=blob.recognized | {str(page): text}
        )
        return file.release(pages_recognized=F("pages_recognized") + 1, attempts=0)


def stop_recognizing(file: File) -> None:
    """Give up the pages that still wait. The one that is being read is dropped with its lease."""
    waiting = File.objects.filter(pk=file.pk, pages_recognized__lt=F("pages_to_recognize"))
    waiting.update(pages_recognized=F("pages_to_recognize"), lease=None, lease_until=None)


def read_again(file: File, **changes: str) -> None:
    """Have a file that is ready read once more. Replies wait for it meanwhile."""
    File.objects.filter(pk=file.pk).exclude(status=Status.FAILED).update(
        status=Status.READING, lease=None, lease_until=None, **changes
    )


def due() -> Q:
    return Q(status=Status.READING) | Q(status=Status.READY, reader__lt=READER)


def _claim(file_id: int, *, recognizing: bool) -> tuple[File, Blob] | None:
    file = File.objects.outlines().filter(due(), pk=file_id).first()
    if not file or file.recognizing != recognizing:
        return None
    unchanged = ("status", "edition", "encoding", "pages_recognized", "pages_to_recognize")
    if not file.claim(**{name: getattr(file, name) for name in unchanged}):
        return None
    file.attempts += 1
    file.renew(attempts=file.attempts)
    blob = Blob.objects.only("data", "recognized").filter(file=file_id).first()
    return file, blob or Blob(data=b"")


@transaction.atomic
def _line_up(file: File, pages: list[int]) -> bool:
    Blob.objects.filter(file__in=file.held()).update(recognized=dict.fromkeys(map(str, pages)))
    return file.release(pages_to_recognize=len(pages), pages_recognized=0, attempts=0)


def _keep(file: File, reading: Reading) -> bool:
    tables = [storing.unsaved(file, table) for table in reading.tables]
    picture = reading.pixels and max(MIN_IMAGE_TOKENS, ceil(reading.pixels / PIXELS_PER_TOKEN))
    cost = picture + tokens.count(reading.text)
    with transaction.atomic():
        # Rows are locked in the order in which deleting a file locks them.
        list(KnowledgeBase.objects.select_for_update().filter(pk=file.base_id).values_list("pk"))
        if not file.held().exists():
            return False
        if reading.picture:
            blob = Blob.objects.filter(file=file)
            blob.update(picture=reading.picture, picture_type=reading.picture_type)
        storing.replace(file, tables)
        preface = prefaces.write(reading.caveats, tables)
        return file.release(
            **_text_changes(file, reading),
            status=Status.READY,
            kind=reading.kind,
            blank_pages=reading.blank_pages,
            caveats=reading.caveats,
            encoding=reading.encoding,
            preface=preface,
            tokens=cost + tokens.count(preface),
            picture_tokens=picture,
            reader=READER,
            attempts=0,
        )


def _text_changes(file: File, reading: Reading) -> dict[str, object]:
    """The fields to set for a new text. The passages of the one before it are withdrawn."""
    if file.kind:
        if (file.text, file.places) == (reading.text, list(map(list, reading.places))):
            return {}
        withdraw(file.base_id, keys=[])
        file.passages.all().delete()
    edition = file.edition + 1
    return {"text": reading.text, "places": reading.places, "edition": edition, "indexed": False}
