from django.db import models
from django.utils.translation import gettext_lazy as _

from knowledge.fields import JSONField, TextField
from knowledge.leases import Leased
from knowledge.models.bases import KnowledgeBase
from knowledge.reading.values import Caveat, Kind, Problem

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
        "It is a scan, and text recognition (OCR) found nothing that it could read. "
        "Attach a sharper scan, or a version with text."
    ),
    Problem.CANCELLED.value: _(
        "Its text recognition (OCR) was cancelled. Attach it again to retry."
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
ENCODINGS = {
    "utf-8-sig": "Unicode (UTF-8)",
    "cp1252": _("Western European (Windows-1252)"),
    "mac-roman": _("Western European (Mac)"),
    "cp850": _("Western European (DOS 850)"),
    "iso8859-15": _("Western European (ISO-8859-15)"),
    "cp1250": _("Central European (Windows-1250)"),
    "iso8859-2": _("Central European (ISO-8859-2)"),
    "cp1257": _("Baltic (Windows-1257)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "koi8-r": _("Cyrillic (KOI8-R)"),
    "cp1253": _("Greek (Windows-1253)"),
    "cp1254": _("Turkish (Windows-1254)"),
    "cp1255": _("Hebrew (Windows-1255)"),
    "cp1256": _("Arabic (Windows-1256)"),
    "cp1258": _("Vietnamese (Windows-1258)"),
    "cp874": _("Thai (Windows-874)"),
    "cp932": _("Japanese (Shift JIS)"),
    "euc_jis_2004": _("Japanese (EUC-JP)"),
    "cp949": _("Korean (Windows-949)"),
    "gb18030": _("Simplified Chinese (GB 18030)"),
    "big5hkscs": _("Traditional Chinese (Big5)"),
}
BULKY = ("text", "places")  # These may be megabytes.
# Raise it when files are read better than before. The stored ones are then read again.
READER = 1


class FileQuerySet(models.QuerySet["File"]):
    def outlines(self) -> "FileQuerySet":
        return self.defer(*BULKY)

    def outdated(self) -> "FileQuerySet":
        """Those that an older reader has read. They keep their text until the new one is ready."""
        return self.filter(status=File.Status.READY, reader__lt=READER)


class File(Leased):
    class Status(models.TextChoices):
        READING = "reading", _("Reading")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="files")
    name = TextField(_("name"))
    size = models.PositiveBigIntegerField(_("size"))
    sha256 = models.CharField(_("sha256"), max_length=64)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.READING)
    problem = models.CharField(_("problem"), max_length=20, blank=True, choices=PROBLEMS)
    kind = models.CharField(_("kind"), max_length=20, blank=True, choices=KINDS)
    tokens = models.PositiveIntegerField(_("tokens"), default=0)
    excluded = models.BooleanField(_("excluded"), default=False)
    searched = models.BooleanField(
        _("searched"), default=False, help_text=_("Only matching passages are sent.")
    )
    goes_whole = models.BooleanField(
        _("goes whole"),
        default=False,
        help_text=_("It is searched only until the next message, which takes it whole."),
    )
    indexed = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    places = JSONField(
        default=list, blank=True, help_text="[offset in the text, label] for each page or sheet."
    )
    blank_pages = JSONField(
        _("blank pages"), default=list, blank=True, help_text=_("The pages that hold no text.")
    )
    text = TextField(blank=True)
    preface = TextField(
        _("preface"), blank=True, help_text=_("What the model is told about the text.")
    )
    caveats = JSONField(
        _("caveats"), default=dict, blank=True, help_text=_("How the text differs from the file.")
    )
    picture_tokens = models.PositiveIntegerField(
        _("picture tokens"), default=0, help_text=_("The picture's share.")
    )
    language = models.CharField(
        _("language"), max_length=20, blank=True, help_text=_("Of the user who attached it.")
    )
    encoding = models.CharField(
        _("encoding"),
        max_length=20,
        blank=True,
        choices=ENCODINGS,
        help_text=_("Empty if it is Unicode."),
    )
    pages_to_recognize = models.PositiveIntegerField(default=0, editable=False)
    pages_recognized = models.PositiveIntegerField(default=0, editable=False)
    reader = models.PositiveSmallIntegerField(default=0, editable=False)
    edition = models.PositiveIntegerField(
        default=0, editable=False, help_text="How often it has been read."
    )
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)

    objects = FileQuerySet.as_manager()

    class Meta:
        verbose_name = _("file")
        verbose_name_plural = _("files")
        indexes = [models.Index(fields=["status", "reader"], name="file_due")]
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
        """Whether the user must be told how the model's text may differ from the file."""
        noted = self.blank_pages or self.caveats or self.encoding
        return self.status == self.Status.READY and bool(noted)

    @property
    def recognizing(self) -> bool:
        """Whether pages of it are waiting for OCR."""
        return self.pages_recognized < self.pages_to_recognize

    @property
    def recognized(self) -> bool:
        """Whether OCR has found text in it."""
        return Caveat.RECOGNIZED_PAGES in self.caveats

    def cost(self, *, sees_images: bool) -> int:
        """Its tokens, for a model that does or does not take the picture."""
        return self.tokens if sees_images else self.tokens - self.picture_tokens

    @property
    def searchable(self) -> bool:
        return self.status == self.Status.READY and not self.is_image


class Blob(models.Model):
    """A file's bytes. They live in the database, so one transaction stores or erases a file."""

    file = models.OneToOneField(File, models.CASCADE, primary_key=True, related_name="blob")
    picture = models.BinaryField(null=True, help_text="An image as the model gets it.")
    picture_type = models.CharField(max_length=20, blank=True)
    data = models.BinaryField()
    recognized = JSONField(
        default=dict, blank=True, help_text="OCR's text by page number. Null while a page waits."
    )

    def __str__(self) -> str:
        return f"Bytes of file {self.pk}"
