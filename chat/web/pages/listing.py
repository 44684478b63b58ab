"""The list of a user's chats."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import formats, timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from chat.models import Conversation

PAGE = 40


@dataclass(frozen=True, slots=True)
class Row:
    chat: Conversation
    heading: str  # empty unless it opens a period


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    archived: bool
    next: int | None


def page(user_id: int, start: int = 0, size: int = PAGE, archived: bool = False) -> Listing:
    chats = (
        Conversation.objects.filter(owner=user_id, archived=archived, active_at__isnull=False)
        .only("title", "active_at")
        .order_by("-active_at", "pk")
    )
    # One more on each side tells whether the first opens a period, and whether others follow.
    overlap = min(start, 1)
    rows, previous = [], ""
    for chat in chats[start - overlap : start + size + 1]:
        assert chat.active_at
        period = _period(chat.active_at)
        rows.append(Row(chat, period if period != previous else ""))
        previous = period
    rows = rows[overlap:]
    return Listing(rows[:size], archived, start + size if len(rows) > size else None)


def _period(moment: datetime) -> str:
    day = timezone.localdate(moment)
    days = (timezone.localdate() - day).days
    if days <= 0:
        return _("Today")
    if days == 1:
        return _("Yesterday")
    if days <= 7:
        return _("Previous 7 days")
    if days <= 30:
        return _("Previous 30 days")
    return capfirst(formats.date_format(day, "YEAR_MONTH_FORMAT"))
