"""The documents of the part of a chat that a summary covers."""

from collections.abc import Iterator
from dataclasses import replace

from chat.documents.history import histories
from chat.documents.naming import Source
from chat.documents.storing import derived_name
from chat.models import Conversation, Version

MOST_LISTED = 12
LATEST_VERSIONS = 200


def listed_before(conversation: Conversation, end: int) -> Iterator[tuple[str, int, int]]:
    """The name, number and depth of the current versions before depth `end`.

    Documents that were revised come first. A name is drawn from those messages alone, since
    erasing a later one leaves the summary standing.
    """
    versions = Version.objects.on_branch().filter(
        conversation=conversation, depth__range=(0, end - 1)
    )
    owners = list(versions.order_by("-depth").values_list("document", flat=True)[:LATEST_VERSIONS])
    ranked = sorted(dict.fromkeys(owners), key=lambda pk: owners.count(pk) == 1)
    for history in histories(ranked[:MOST_LISTED]).values():
        if covered := [each for each in history.versions if 0 <= each.depth < end]:
            current, document = replace(history, versions=covered).current, history.document
            named = document.naming == Source.USER
            name = document.name if named else derived_name([covered[0], current]).text
            yield name, history.number(current), current.depth
