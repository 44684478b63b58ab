"""How full the context was over a chat's life. Any length fits in `COLUMNS` columns."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Count, F, Max, Min

from chat.models import Conversation

COLUMNS = 120
# In the plot's own units, in which it is 100 high.
WIDTH = 600


@dataclass(frozen=True, slots=True)
class Mark:
    """The compactions that fall in one column. `last` is the id of the newest."""

    x: int
    count: int
    last: int


@dataclass(frozen=True, slots=True)
class Chart:
    messages: int
    messages_per_column: int
    threshold_y: int
    peak: int
    highest: str
    lowest: str
    marks: list[Mark]

    @property
    def compactions(self) -> int:
        return sum(mark.count for mark in self.marks)


def chart(conversation: Conversation) -> Chart | None:
    """Build the chart of context use. None if no reply has a figure, as after an import."""
    last = conversation.branch().values_list("depth", flat=True).last() or 1
    span = ceil((last + 1) / COLUMNS)
    replies = conversation.branch().filter(fill__isnull=False).values(column=F("depth") / span)
    columns = list(replies.annotate(low=Min("fill"), high=Max("fill")).order_by("column"))
    if not columns:
        return None

    def x(column: float) -> int:
        return round(min(column / max(last // span, 1), 1) * WIDTH)

    def points(edge: str) -> list[str]:
        return [f"{x(each['column'])},{100 - min(each[edge], 100)}" for each in columns]

    markers = conversation.markers().values(column=F("shown_after") / span)
    marked = markers.annotate(count=Count("pk"), last=Max("pk")).order_by("column")
    return Chart(
        messages=last + 1,
        messages_per_column=span,
        threshold_y=100 - conversation.threshold,
        peak=max(each["high"] for each in columns),
        highest=" ".join(points("high")),
        lowest=" ".join(reversed(points("low"))),
        marks=[Mark(x(each["column"] + 0.5), each["count"], each["last"]) for each in marked],
    )
