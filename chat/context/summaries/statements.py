"""The lines that a summary is made of."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    GOAL = "goal"
    INSTRUCTIONS = "instructions"
    FACTS = "facts"
    QUESTIONS = "questions"
    NEXT = "next"
    QUOTED = "quoted"  # the digest: the user's own sentences


@dataclass(frozen=True, slots=True)
class Statement:
    """One line of a summary, drawn from the messages at depths `first` to `last`."""

    section: Topic
    text: str
    first: int
    last: int
    heading: str = ""  # its section's name in the chat's language
