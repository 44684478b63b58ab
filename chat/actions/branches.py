"""Moving `on_branch` through the tree. It costs what changes, never the length of the chat."""

from collections import defaultdict

from django.utils.translation import gettext as _

from chat.compaction import summary_jobs
from chat.compaction.shortening import refresh_summary
from chat.models import Conversation, Message
from chat.models.locking import changing
from chat.runtime import events
from chat.runtime.errors import Refusal

BATCH = 5_000


def switch_to(message: Message) -> None:
    """Show the branch through `message`, on to the newest message below it."""
    conversation = message.conversation
    with changing(conversation):
        aside = conversation.messages.filter(on_branch=False)
        # Asked for in any other order, SQLite reads the whole chat to find them.
        rows = sorted(aside.order_by("depth").values_list("pk", "parent", "depth"))
        parents = {pk: parent for pk, parent, _depth in rows}
        if message.pk not in parents:
            return
        if conversation.messages.filter(status=Message.Status.RUNNING).exists():
            raise Refusal(_("A reply is being written. Wait for it or stop it, then switch."))
        path = _path_through(message.pk, parents)
        leave_from(conversation, min(depth for pk, _parent, depth in rows if pk == path[-1]))
        for start in range(0, len(path), BATCH):
            aside.filter(pk__in=path[start : start + BATCH]).update(on_branch=True)
        settle(conversation)


def leave_from(conversation: Conversation, depth: int) -> None:
    """Cut the branch back to what is before `depth`. Call `settle` once it has its new end."""
    summary_jobs.give_up_from(conversation, depth)
    conversation.branch().filter(depth__gte=depth).update(on_branch=False)
    conversation.markers().filter(shown_after__gte=depth).update(shown_after=max(depth - 1, 0))


def settle(conversation: Conversation) -> None:
    refresh_summary(conversation)
    events.chat_changed(conversation.pk)


def _path_through(pk: int, parents: dict[int, int | None]) -> list[int]:
    """From the newest message below `pk`, up to where the current branch is joined."""
    below = defaultdict(bool, {pk: True})
    newest = pk
    for child, parent in parents.items():  # A child is always newer than its parent.
        if parent and below[parent]:
            below[child], newest = True, child
    path = [newest]
    while (parent := parents[path[-1]]) in parents:
        path.append(parent)
    return path
