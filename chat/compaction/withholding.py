"""Keeps the names of excluded and deleted files out of summaries."""

import re
from collections.abc import Callable, Collection
from functools import partial

from chat.models import Conversation
from knowledge.models import File

WITHDRAWN = "[a withdrawn file]"


def mention(names: Collection[str]) -> re.Pattern[str]:
    """A pattern for any of these file names, as a whole word."""
    return re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?!\w)")


def mask(conversation: Conversation) -> Callable[[str], str]:
    """A function that hides the names of the chat's excluded files in a text."""
    excluded = File.objects.filter(base=conversation.knowledge_id, excluded=True)
    names = list(excluded.values_list("name", flat=True))
    return partial(mention(names).sub, WITHDRAWN) if names else str
