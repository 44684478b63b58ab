"""Moving `on_branch` through the tree. It costs what changes, never the length of the chat."""

from typing import Any

from django.db import connection
from django.db.models import F, OuterRef, Subquery
from django.utils.translation import gettext as _

from chat.compaction import summary_jobs
from chat.compaction.shortening import refresh_summary
from chat.models import Conversation, Message
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal

BATCH = 5_000
_PATH = """
    WITH RECURSIVE below (id) AS (
        SELECT id FROM chat_message WHERE id = %s AND NOT on_branch
        UNION ALL
        SELECT child.id FROM below JOIN chat_message child ON child.parent_id = below.id
    ), path (id, parent_id, depth) AS (
        SELECT id, parent_id, depth FROM chat_message WHERE id = (SELECT MAX(id) FROM below)
        UNION ALL
        SELECT up.id, up.parent_id, up.depth FROM path
        JOIN chat_message up ON up.id = path.parent_id WHERE NOT up.on_branch
    )
    SELECT id, depth FROM path
"""


def switch_to(message: Message) -> None:
    """Show the branch through `message`, on to the newest message below it."""
    conversation = message.conversation
    with changing(conversation):
        if not (path := _path_through(message.pk)):
            return
        if conversation.messages.filter(status=Message.Status.RUNNING).exists():
            raise Refusal(_("A reply is being written. Wait for it or stop it, then switch."))
        leave_from(conversation, min(path.values()))
        ids = list(path)
        for start in range(0, len(ids), BATCH):
            Message.objects.filter(pk__in=ids[start : start + BATCH]).update(on_branch=True)
        _return_markers(conversation)
        settle(conversation)


def leave_from(conversation: Conversation, depth: int) -> None:
    """Cut the branch back to what is before `depth`. Call `settle` once it has its new end."""
    summary_jobs.give_up_from(conversation, depth)
    followed = conversation.branch().filter(depth=OuterRef("shown_after")).values("pk")
    first_move = conversation.markers().filter(shown_after__gte=depth, made_after=None)
    first_move.update(made_after=Subquery(followed))
    conversation.branch().filter(depth__gte=depth).update(on_branch=False)
    conversation.markers().filter(shown_after__gte=depth).update(shown_after=max(depth - 1, 0))


def settle(conversation: Conversation) -> None:
    """Bring the summary and the open tabs in line with a branch that has changed."""
    refresh_summary(conversation)
    events.chat_changed(conversation.pk)


def _return_markers(conversation: Conversation) -> None:
    """Move each marker that an edit has moved up as near to its own place as this branch goes."""
    moved = conversation.markers().filter(shown_after__lt=F("made_after__depth"))
    for pk, shown, message, depth in moved.values_list(
        "pk", "shown_after", "made_after", "made_after__depth"
    ):
        aside = conversation.messages.filter(on_branch=False, depth__range=(shown, depth))
        parents: dict[int, Any] = dict(aside.values_list("pk", "parent"))
        while message in parents:
            message, depth = parents[message], depth - 1
        conversation.compactions.filter(pk=pk).update(shown_after=max(depth, shown))


def _path_through(pk: int) -> dict[int, int]:
    """Return the ids and depths from the newest message below `pk` up to the current branch.

    It is empty if `pk` is on that branch.
    """
    with connection.cursor() as cursor:
        cursor.execute(_PATH, [pk])
        return dict(cursor.fetchall())
