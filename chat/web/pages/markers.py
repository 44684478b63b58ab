"""What an opened marker says about its compaction."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Substr
from django.utils.translation import gettext_lazy as _

from chat.context.planner import Step
from chat.context.summaries import Statement, Topic, layout, omissions
from chat.context.summaries.omissions import Omission
from chat.models import Compaction, Message, Summary
from chat.state import transcripts

STEPS = {
    Step.SHRINK: _("Older files and tool results became placeholders"),
    Step.DROP: _("Older tool activity was dropped"),
    Step.SUMMARISE: _("Older messages were summarised"),
}
HEADINGS = {
    Topic.GOAL: _("Goal"),
    Topic.INSTRUCTIONS: _("Your standing instructions"),
    Topic.FACTS: _("Facts and decisions"),
    Topic.QUESTIONS: _("Open questions"),
    Topic.NEXT: _("Next steps"),
    Topic.QUOTED: _("Quoted from your messages"),
}
MOST_LISTED = 200
MESSAGES_SEARCHED = 100
CHARACTERS_SEARCHED = 20_000
OMISSIONS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Removed:
    """The first of `count` files or tool results, as (name, depth)."""

    listed: list[tuple[str, int]]
    count: int

    @property
    def more(self) -> int:
        return max(self.count - MOST_LISTED, 0)


def steps(compaction: Compaction) -> list[tuple[str, int]]:
    return [(str(STEPS[step]), compaction.freed[step]) for step in Step if step in compaction.freed]


def cut(compaction: Compaction) -> int:
    """The depth of the last message that it covers or, without a summary, touches."""
    if Step.SUMMARISE in compaction.freed:
        return compaction.summary_reach - 1
    return compaction.through.depth


def removed_files(compaction: Compaction) -> Removed:
    attachments = compaction.conversation.attachments.all()
    return _removed(attachments, "file__name", compaction.removed_files)


def removed_results(compaction: Compaction) -> Removed:
    return _removed(compaction.conversation.tool_calls.all(), "name", compaction.removed_results)


def _removed(rows: QuerySet[Any], name: str, positions: list[int]) -> Removed:
    found = rows.filter(position__in=positions[:MOST_LISTED], message__on_branch=True)
    return Removed(list(found.values_list(name, "message__depth")), len(positions))


def sections(summary: Summary) -> list[tuple[str, list[tuple[int, Statement]]]]:
    """Under each heading, its statements with their index in the summary."""
    statements = summary.statements
    index = {statement: number for number, statement in enumerate(statements)}
    return [
        (members[-1].heading or str(HEADINGS[section]), [(index[each], each) for each in members])
        for section, members in layout.by_section(statements).items()
    ]


def left_out(summary: Summary, before: int) -> tuple[list[Omission], int | None]:
    """Details from messages before depth `before`, newest first, and where to go on from."""
    conversation = summary.conversation
    said = conversation.branch().filter(role=Message.Role.USER, depth__lt=min(before, summary.end))
    rows = said.reverse().values_list("depth", Substr("text", 1, CHARACTERS_SEARCHED))
    messages = list(rows[:MESSAGES_SEARCHED])
    known = "\n".join([summary.text, *transcripts.active_pins(conversation).values()])
    missing = omissions.find(messages, known)
    found = list(islice(missing, OMISSIONS_SHOWN))
    for omission in missing:  # A page ends with a whole message.
        if omission.depth != found[-1].depth:
            return found, found[-1].depth
        found.append(omission)
    return found, messages[-1][0] if len(messages) == MESSAGES_SEARCHED else None
