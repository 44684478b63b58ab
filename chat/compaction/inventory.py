"""The lines of a summary that tell the model what it could ask for: documents and removed files."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from chat import documents
from chat.context.summaries import layout
from chat.context.summaries.statements import Speaker, Statement, Topic
from chat.models import Conversation

SHARE = 0.2  # of the summary's room
MOST_FILES = 20


def listed(conversation: Conversation, end: int, room: int) -> tuple[list[Statement], int]:
    """The lines for what stands before depth `end`, within their share, and their tokens."""
    frame = layout.render([]).tokens
    page = layout.Page(frame + int(room * SHARE), layout.Sizes())
    in_turn = zip_longest(_documents(conversation, end), _files(conversation, end))
    for line in filter(None, chain.from_iterable(in_turn)):
        page.add([line])
    lines = page.fitted()
    return lines, layout.render(lines).tokens - frame


def _documents(conversation: Conversation, end: int) -> Iterator[Statement]:
    for name, number, depth in documents.listed_before(conversation, end):
        yield _line(f"“{name}”, v{number}: message {depth + 1}", depth)


def _files(conversation: Conversation, end: int) -> Iterator[Statement]:
    """The latest first. One that was attached again after `end` is not removed."""
    attached = conversation.attachments.filter(message__on_branch=True)
    again = attached.filter(message__depth__gte=end).values("file")
    removed = attached.filter(file__excluded=False, file__searched=False).exclude(file__in=again)
    rows = removed.order_by("-position").values_list("file__name", "message__depth")[:MOST_FILES]
    for name, depth in dict(rows).items():
        yield _line(f"The file “{name}”", depth)


def _line(text: str, depth: int) -> Statement:
    return Statement(Topic.INVENTORY, text, depth, depth, speaker=Speaker.MATERIAL)
