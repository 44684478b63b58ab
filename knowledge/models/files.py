from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased
from knowledge.models.bases import KnowledgeBase
from knowledge.reading.values import Kind, Problem

KINDS = {
    Kind.PDF.value: "PDF",
    Kind.DOCUMENT.value: _("Document"),
    Kind.SLIDES.value: _("Slides"),
    Kind.SPREADSHEET.value: _("Spreadsheet"),
    Kind.EXCEL.value: "Excel",
    Kind.EPUB.value: "EPUB",
    Kind.HTML.value: _("Web page"),
    Kind.CSV.value: "CSV",
    Kind.TEXT.value: _("Text"),
    Kind.IMAGE.value: _("Image"),
}
PROBLEMS = {
    Problem.EMPTY.value: _("It holds no text. Check that it is the file you meant."),
    Problem.SCANNED.value: _(
        "Its pages hold no text, so it is probably a scan. "
        "Run it through text recognition (OCR), and attach the result."
    ),
    Problem.ENCRYPTED.value: _("It is encrypted. Attach a copy saved without a password."),
    Problem.CORRUPT.value: _("It is damaged or incomplete. Save or download it again."),
    Problem.TRACKED.value: _(
        "It has tracked changes, and in this format deleted text would blend in. Save it as .docx."
    ),
    Problem.BINARY.value: _(
        "It is a binary file, and neither a document nor an image. "
        "If it is an archive, unpack it and attach the files."
    ),
    Problem.IMAGE_FORMAT.value: _("This image format cannot be read. Save it as JPEG or PNG."),
    Problem.TOO_LONG.value: _("It holds more than ten million characters. Attach a part of it."),
    Problem.TOO_SLOW.value: _("Reading it took too long. Attach a part of it."),
    Problem.TOO_COMPLEX.value: _(
        "It is too big or too deeply nested to unpack. Attach a simpler version, or a part of it."
    ),
}
BULKY = ("text", "places")  # These may be megabytes.


class FileQuerySet(models.QuerySet["File"]):
    def outlines(self) -> "FileQuerySet":
        return self.defer(*BULKY)


class File(Leased):
    class Status(models.TextChoices):
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="files")
    name = TextField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    problem = models.CharField(max_length=20, blank=True, choices=PROBLEMS)
    kind = models.CharField(max_length=20, blank=True, choices=KINDS)
    tokens = models.PositiveIntegerField(default=0)
    excluded = models.BooleanField(default=False)
    searched = models.BooleanField(default=False, help_text="Only matching passages are sent.")
    indexed = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    places = JSONField(
        default=list, blank=True, help_text="[offset in the text, label] for each page or sheet."
    )
    blank_pages = JSONField(default=list, blank=True, help_text="The pages that hold no text.")
    text = TextField(blank=True)

    objects = FileQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["base", "sha256"], name="file_stored_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def error(self) -> str:
        """Why it could not be read, and what to do about it."""
        if not self.problem:
            return ""
        words = {"name": self.name, "problem": self.get_problem_display()}
        return _("“%(name)s” could not be read. %(problem)s") % words

    @property
    def is_image(self) -> bool:
        return self.kind == Kind.IMAGE

    @property
    def has_gaps(self) -> bool:
        """Whether the user must be told of parts that the model does not get."""
        return bool(self.blank_pages) or self.kind == Kind.EXCEL

    @property
    def searchable(self) -> bool:
        return self.status == self.Status.READY and not self.is_image


class Blob(models.Model):
    """A file's bytes. They live in the database, so one transaction stores or erases a file."""

    file = models.OneToOneField(File, models.CASCADE, primary_key=True, related_name="blob")
    picture = models.BinaryField(null=True, help_text="An image as the model gets it.")
    picture_type = models.CharField(max_length=20, blank=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Bytes of file {self.pk}"
