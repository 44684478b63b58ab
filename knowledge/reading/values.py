from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self

MAX_SECONDS = 30
MAX_MEMORY = 2 * 1024**3
MAX_CHARACTERS = 10_000_000


class Kind(StrEnum):
    PDF = auto()
    DOCUMENT = auto()
    SLIDES = auto()
    SPREADSHEET = auto()
    EXCEL = auto()  # read as it shows, without its hidden sheets, rows and columns
    EPUB = auto()
    HTML = auto()
    CSV = auto()
    TEXT = auto()
    IMAGE = auto()


class Problem(StrEnum):
    EMPTY = auto()
    SCANNED = auto()
    ENCRYPTED = auto()
    CORRUPT = auto()
    TRACKED = auto()
    BINARY = auto()
    IMAGE_FORMAT = auto()
    TOO_LONG = auto()
    TOO_SLOW = auto()
    TOO_COMPLEX = auto()


class Unreadable(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Reading:
    kind: Kind
    text: str = ""
    places: tuple[tuple[int, str], ...] = ()  # where each page or sheet starts, and its label
    blank_pages: tuple[int, ...] = ()
    picture: bytes = b""
    picture_type: str = ""
    pixels: int = 0

    @classmethod
    def of_parts(cls, kind: Kind, parts: Iterable[tuple[str, str]]) -> Self:
        """Joins (label, text) pairs, and notes where each one starts."""
        texts, places, offset = [], [], 0
        for label, text in parts:
            places.append((offset, label))
            texts.append(text)
            offset += len(text)
        return cls(kind, "".join(texts), tuple(places))
