"""The sections of a request. Each gives its size, its share of the meter and its receipt entry."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import pairwise
from typing import NotRequired, TypedDict

from chat.context import recalled, sizes, wording
from chat.context.values import Entry, Recollection, Reference, Transcript


def gettext_noop(title: str) -> str:
    """Mark a title for translation, as this package may not import Django."""
    return title


class Section(ABC):
    title: str
    counts = True  # towards the meter's percentage, and so towards a compaction

    @abstractmethod
    def size(self, transcript: Transcript) -> int:
        """Its tokens, from stored counts: the meter's transcript has no words."""

    @abstractmethod
    def record(self, transcript: Transcript) -> Mapping[str, object]:
        """Its entry in a receipt: references, and never text."""

    def before(self, entry: Entry, transcript: Transcript) -> str:
        """The paragraph that it puts before `entry`, on the user's side."""
        return ""


class Instructions(Section):
    title = gettext_noop("Instructions and pins")

    class Record(TypedDict):
        pins: list[int]

    def size(self, transcript: Transcript) -> int:
        return sizes.instructions_size(transcript.preamble)

    def record(self, transcript: Transcript) -> Record:
        return {"pins": list(transcript.preamble.pin_ids)}


class Summary(Section):
    title = gettext_noop("Summary")

    class Record(TypedDict):
        summary: int | None

    def size(self, transcript: Transcript) -> int:
        return transcript.summary.tokens if transcript.summary else 0

    def record(self, transcript: Transcript) -> Record:
        return {"summary": transcript.summary.id if transcript.summary else None}

    def before(self, entry: Entry, transcript: Transcript) -> str:
        summary = transcript.summary
        return summary.text if summary and entry is transcript.entries[0] else ""


class Messages(Section):
    title = gettext_noop("Messages")

    class Record(TypedDict):
        blank: list[int]  # the messages that had no text
        continues: int  # the characters that the reply already had

    def size(self, transcript: Transcript) -> int:
        said = sum(map(sizes.text_size, transcript.entries))
        return transcript.unread + said + sizes.made_up_size(transcript)

    def record(self, transcript: Transcript) -> Record:
        blank = [entry.id for entry in transcript.entries if not entry.text]
        return {"blank": blank, "continues": len(transcript.entries[-1].text)}


class Files(Section):
    title = gettext_noop("Files")

    class Record(TypedDict):
        files: list[tuple[int, str]]  # position and `FileUse`

    def size(self, transcript: Transcript) -> int:
        return sum(sizes.file_size(file, transcript.cutoffs) for file in transcript.files)

    def record(self, transcript: Transcript) -> Record:
        return {"files": [(file.position, file.use) for file in transcript.files]}


class Tools(Section):
    title = gettext_noop("Tools")

    class Record(TypedDict):
        withheld: list[int]  # the positions of results that quote an excluded file
        rounds: int  # those that the reply already had

    def size(self, transcript: Transcript) -> int:
        entries, cutoffs = transcript.entries, transcript.cutoffs
        activity = sum(sizes.rounds_size(entry, cutoffs) for entry in entries if entry.rounds)
        return sizes.schemas_size(transcript.preamble) + activity

    def record(self, transcript: Transcript) -> Record:
        uses = (use for entry in transcript.entries for use in entry.uses)
        withheld = [use.position for use in uses if use.result == wording.RESULT_WITHHELD]
        return {"withheld": withheld, "rounds": len(transcript.entries[-1].rounds)}


class Dates(Section):
    title = gettext_noop("Dates")

    class Record(TypedDict):
        zone: NotRequired[str]  # Without it, the request had no date lines.

    def size(self, transcript: Transcript) -> int:
        dated = [entry for entry in transcript.entries if entry.day]
        return sizes.DATE_LINE * (bool(dated) + sum(entry.opens_day for entry in dated))

    def record(self, transcript: Transcript) -> Record:
        return {"zone": transcript.zone}

    def before(self, entry: Entry, transcript: Transcript) -> str:
        due = entry.opens_day or entry is transcript.entries[0]
        return wording.date_line(entry.day) if due and entry.day else ""


class Recall(Section):
    title = gettext_noop("Recalled")
    counts = False

    class Record(TypedDict):
        recalled: list[Reference]
        unsent_files: list[int]
        cut_short: NotRequired[bool]
        above: NotRequired[list[Reference]]
        # Each reply whose recall is in the request, this one included, and the size of that.
        carried: NotRequired[list[tuple[int, int]]]
        searched: NotRequired[list[int]]  # the files that they quote

    def size(self, transcript: Transcript) -> int:
        return sum(each.tokens for each in transcript.recollections.values())

    def record(self, transcript: Transcript) -> Record:
        found = transcript.recollections
        own = found.get(transcript.entries[-2].id, Recollection())
        passages = (passage for each in found.values() for passage in each.passages)
        return {
            "recalled": [passage.reference for passage in own.passages],
            "unsent_files": list(own.unsent_files),
            "cut_short": own.cut_short,
            "above": list(own.above),
            "carried": [
                (reply.id, found[question.id].tokens)
                for question, reply in pairwise(transcript.entries)
                if question.id in found
            ],
            "searched": sorted({passage.file_id for passage in passages if passage.file_id}),
        }

    def before(self, entry: Entry, transcript: Transcript) -> str:
        found = transcript.recollections.get(entry.id)
        return recalled.render(found.passages) if found else ""


# In the order of the meter, and of the paragraphs before an entry.
SECTIONS = (Instructions(), Summary(), Messages(), Files(), Tools(), Dates(), Recall())


class Receipt(
    Instructions.Record,
    Summary.Record,
    Messages.Record,
    Files.Record,
    Tools.Record,
    Dates.Record,
    Recall.Record,
):
    """What a reply's last request was made of, as stored in `Message.receipt`."""

    preamble: int  # the row with the instructions and the tools' schemas
    reach: dict[str, int]  # the cutoffs
    ratio: float
    max_tokens: int


def size(transcript: Transcript) -> int:
    """The tokens that count towards a compaction."""
    return sum(section.size(transcript) for section in SECTIONS if section.counts)
