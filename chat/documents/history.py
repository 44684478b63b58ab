"""A document's versions on the current branch: their numbers, and which one is current."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from chat.models import Document, Message, Version


@dataclass(frozen=True, slots=True)
class History:
    """`versions` and `amendments` are oldest first, and there is at least one version."""

    document: Document
    versions: list[Version]
    amendments: list[Version]
    rejected: set[int]

    @property
    def current(self) -> Version:
        """The one that the user marked, or else the newest that they did not reject."""
        return max(
            self.versions, key=lambda v: (v.marked, v.pk not in self.rejected, v.depth, v.start)
        )

    def number(self, version: Version) -> int:
        """From 1. An amendment has the number of the version that it amends."""
        return [each.pk for each in self.versions].index(version.amends_id or version.pk) + 1

    def parts(self, version: Version) -> list[Version]:
        """`version` and the amendments to it that stand."""
        own = (each for each in self.amendments if each.amends_id == version.pk)
        return [version, *(each for each in own if each.pk not in self.rejected)]

    @property
    def current_number(self) -> int:
        return self.number(self.current)

    @property
    def current_parts(self) -> list[Version]:
        return self.parts(self.current)

    @property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.current_parts)


def histories(documents: Collection[int]) -> dict[int, History]:
    """By document, in the order given. One with no version on the branch is left out."""
    if not documents:
        return {}
    rows = (
        Version.objects.on_branch()
        .filter(document__in=documents)
        .select_related("document")
        .defer("terms", "shingles")
    )
    grouped: dict[int, list[Version]] = defaultdict(list)
    for row in sorted(rows, key=lambda each: (each.depth, each.start)):
        grouped[row.document_id].append(row)
    rejections = {row.rejected_by_id for row in rows} - {None}
    holding = set(
        Message.objects.filter(pk__in=rejections, on_branch=True).values_list("pk", flat=True)
    )
    rejected = {row.pk for row in rows if row.rejected_by_id in holding}
    found = ((pk, _history(grouped[pk], rejected)) for pk in documents)
    return {pk: history for pk, history in found if history}


def _history(rows: Iterable[Version], rejected: set[int]) -> History | None:
    versions = [row for row in rows if not row.amends_id]
    ids = {version.pk for version in versions}
    amendments = [row for row in rows if row.amends_id in ids]
    return History(versions[0].document, versions, amendments, rejected) if versions else None
