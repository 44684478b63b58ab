"""What goes to the child process, and what comes back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Self

from knowledge.tables.values import Table

MAX_SECONDS = 30
MAX_MEMORY = 2 * 1024**3
MAX_CHARACTERS = 10_000_000
MAX_SCANNED_PAGES = 100


class Kind(StrEnum):
    PDF = auto()
    DOCUMENT = auto()
    SLIDES = auto()
    SPREADSHEET = auto()
    EXCEL = auto()
    EPUB = auto()
    HTML = auto()
    CSV = auto()
    TEXT = auto()
    IMAGE = auto()


class Problem(StrEnum):
    EMPTY = auto()
    SCANNED = auto()
    CANCELLED = auto()
    ENCRYPTED = auto()
    CORRUPT = auto()
    TRACKED = auto()
    BINARY = auto()
    IMAGE_FORMAT = auto()
    TOO_LONG = auto()
    TOO_SLOW = auto()
    TOO_COMPLEX = auto()


class Caveat(StrEnum):
    """A way in which the text differs from the file. Its detail is a count, unless noted."""

    HIDDEN_SHEETS = auto()
    HIDDEN_ROWS = auto()
    HIDDEN_COLUMNS = auto()
    HIDDEN_TEXT = auto()
    PICTURES = auto()
    FORMULAS = auto()
    BAD_CHARACTERS = auto()
    NO_TABLE = auto()
    BINARY_DOCUMENT = auto()
    BINARY_WORKBOOK = auto()
    AMBIGUOUS_COLUMNS = auto()  # their names
    RECOGNIZED_PAGES = auto()  # their numbers
    UNREAD_PAGES = auto()  # their numbers


Caveats = dict[str, Any]


class Unreadable(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Hints:
    """What is known about a file besides its bytes."""

    language: str = ""  # the user's
    encoding: str = ""  # the user's choice
    recognized: dict[str, str] = field(default_factory=dict)  # OCR's text, by page number


@dataclass(frozen=True, slots=True)
class Reading:
    kind: Kind
    text: str = ""
    places: tuple[tuple[int, str], ...] = ()  # where each page or sheet starts, and its label
    caveats: Caveats = field(default_factory=dict)
    encoding: str = ""  # of a text that is not Unicode
    tables: tuple[Table, ...] = ()
    blank_pages: tuple[int, ...] = ()
    picture: bytes = b""
    picture_type: str = ""
    pixels: int = 0

    @classmethod
    def of_parts(cls, kind: Kind, parts: Iterable[tuple[str, str]]) -> Self:
        """Join (label, text) pairs, and note where each one starts."""
        texts, places, offset = [], [], 0
        for label, text in parts:
            places.append((offset, label))
            texts.append(text)
            offset += len(text)
        return cls(kind, "".join(texts), tuple(places))
