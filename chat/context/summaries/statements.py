"""The lines that a summary is made of, and the words that they are drawn from."""

import datetime
from dataclasses import dataclass
from enum import StrEnum
from zlib import crc32


class Topic(StrEnum):
    GOAL = "goal"
    INSTRUCTIONS = "instructions"
    FACTS = "facts"
    QUESTIONS = "questions"
    NEXT = "next"
    QUOTED = "quoted"  # a sentence of the chat, word for word
    INVENTORY = "inventory"  # a document or a removed file, listed by the product


class Speaker(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    MATERIAL = "material"  # a file or a tool's result, or a reply that reports on one


class Drop(StrEnum):
    """Why a line is not in the summary."""

    DETAIL = "detail"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    NO_RULE = "no_rule"
    SETTLED = "settled"
    STRUCK = "struck"
    NO_ROOM = "no_room"


@dataclass(frozen=True, slots=True)
class Statement:
    """One line of a summary, drawn from the messages at depths `first` to `last`."""

    section: Topic
    text: str
    first: int
    last: int
    heading: str = ""  # its section's name in the chat's language
    speaker: Speaker | None = None  # None for a line of version 0.1, which was never checked
    date: str = ""  # the day of message `last`, as 2025-03-04
    amends: bool = False  # it is the user's later word on a rule
    carried: bool = False  # it came with the summary that a continued chat starts with

    @property
    def quoted(self) -> bool:
        """Whether it is the chat's own words, as against a model's statement about them."""
        return self.section in (Topic.QUOTED, Topic.INSTRUCTIONS)

    @property
    def day(self) -> datetime.date | None:
        return datetime.date.fromisoformat(self.date) if self.date else None

    @property
    def key(self) -> str:
        """A name for the line that holds none of its words."""
        return f"{self.first}:{crc32(self.text.encode()):x}"


@dataclass(frozen=True, slots=True)
class Utterance:
    """Words to be summarised, from the messages at depths `first` to `last`."""

    speaker: Speaker
    text: str
    tokens: int
    first: int
    last: int
    date: str = ""
    origin: str = ""  # for an excerpt, its file or tool, as "The file plan.txt"
    aside: str = ""  # placeholders for the message's files and tool calls
