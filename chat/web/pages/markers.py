"""What an opened marker says about its compaction."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from chat.compaction import sources
from chat.context.planner import Step
from chat.context.summaries import Statement, Topic, layout, omissions, strikes
from chat.context.summaries.omissions import Omission
from chat.context.summaries.statements import Drop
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
    Topic.INVENTORY: _("Documents and removed files"),
}
REASONS = {
    Drop.DETAIL: _("A number, name or quotation that the chat does not bear out"),
    Drop.UNSUPPORTED: _("Nothing in the chat says so"),
    Drop.CONTRADICTED: _("The chat says the opposite"),
    Drop.NO_RULE: _("Not a rule of yours"),
    Drop.SETTLED: _("Already answered"),
    Drop.STRUCK: _("You struck it"),
    Drop.NO_ROOM: _("No room left"),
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
    """Under each heading, its statements with their index in the summary.

    An earlier marker's summary may still hold what was struck later, and that is not shown.
    """
    statements = summary.statements
    index = {statement: number for number, statement in enumerate(statements)}
    shown = strikes.spare(statements, summary.conversation.strikes.in_force())
    return [
        (layout.own_heading(members) or str(HEADINGS[section]), [(index[s], s) for s in members])
        for section, members in layout.by_section(shown).items()
    ]


def dropped(summary: Summary) -> list[tuple[str, int]]:
    """Each reason for which lines were left out, with their number."""
    counts = summary.drops
    struck = summary.conversation.strikes.filter(source__on_branch=True, first__lt=summary.end)
    counts[Drop.STRUCK] = struck.count()
    return [(str(REASONS[reason]), counts[reason]) for reason in Drop if counts[reason]]


def left_out(summary: Summary, before: int) -> tuple[list[Omission], int | None]:
    """Details from messages before depth `before`, newest first, and where to go on from."""
    conversation = summary.conversation
    said = conversation.branch().filter(role=Message.Role.USER, depth__lt=min(before, summary.end))
    messages = sources.utterances(
        conversation, said.reverse(), CHARACTERS_SEARCHED, MESSAGES_SEARCHED
    )
    known = "\n".join([summary.text, *transcripts.active_pins(conversation).values()])
    missing = omissions.find(messages, known, conversation.strikes.in_force())
    found = list(islice(missing, OMISSIONS_SHOWN))
    for omission in missing:  # A page ends with a whole message.
        if omission.depth != found[-1].depth:
            return found, found[-1].depth
        found.append(omission)
    return found, messages[-1].first if len(messages) == MESSAGES_SEARCHED else None
