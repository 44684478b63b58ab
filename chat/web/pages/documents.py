"""What the page says about a chat's documents: the list, the viewer, and the note under a reply."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from textwrap import dedent
from uuid import UUID

from django.db.models import Max, QuerySet
from django.utils.safestring import SafeString

from chat.context.values import Reference
from chat.documents.extraction import fenced
from chat.documents.fitting import Lines, lines_of
from chat.documents.history import History, histories
from chat.models import Conversation, Enclosure, Message, Version
from chat.models.compiled import compiled
from chat.models.spoken import spoken
from chat.web.pages import markdown

ROWS = 6  # in the panel
PAGE = 50
LATEST_VERSIONS = 60  # The panel is drawn after every message, so it reads no more than these.
SHOWN_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Listing:
    histories: list[History]
    more: bool


@dataclass(frozen=True, slots=True)
class Numbered:
    version: Version
    name: str
    number: int


@dataclass(frozen=True, slots=True)
class Staged:
    enclosure: Enclosure
    numbered: Numbered | None


@dataclass(frozen=True, slots=True)
class Sent:
    """A version, or else a message, that went with a reply. With `lines`, only those fitted."""

    numbered: Numbered | None
    depth: int
    lines: Lines | None


def latest(conversation: Conversation) -> Listing:
    """The kept documents, and the few that changed last."""
    owners = _latest_owners(conversation.pk)
    if not owners:
        return Listing([], more=False)
    kept = conversation.documents.filter(kept=True).values_list("pk", flat=True)
    recent = list(dict.fromkeys(owners))
    shown = list(dict.fromkeys([*sorted(kept), *recent[:ROWS]]))
    more = len(owners) == LATEST_VERSIONS or not set(shown).issuperset(recent)
    return Listing(list(histories(shown).values()), more)


def page(conversation: Conversation, start: int) -> Listing:
    """All the documents, a page at a time, those that changed last first."""
    versions = Version.objects.on_branch().filter(conversation=conversation)
    ordered = versions.values("document").annotate(last=Max("depth")).order_by("-last", "document")
    ids = [row["document"] for row in ordered[start : start + PAGE + 1]]
    return Listing(list(histories(ids[:PAGE]).values()), len(ids) > PAGE)


def staged(conversation: Conversation) -> list[Staged]:
    """What goes with the next message. Something staged on another branch does not."""
    rows = _staged(conversation.pk)
    found = _numbered({each.version_id for each in rows if each.version_id})
    return [
        Staged(each, found.get(each.version_id or 0))
        for each in rows
        if each.version_id in found or (not each.version_id and each.message.on_branch)
    ]


def sent_with(replies: Collection[Message]) -> dict[int, list[Sent]]:
    """For each reply, what its receipt lists. What has since been erased is left out."""
    references = {reply.pk: _references(reply) for reply in replies}
    every = [each for listed in references.values() for each in listed]
    found = _numbered({each["version_id"] for each in every if "version_id" in each})
    unread = {each["message_id"] or 0 for each in every if not _is_whole(each, found)}
    said = spoken(unread) if unread else {}

    def sent(each: Reference) -> Sent | None:
        numbered, message = found.get(each.get("version_id", 0)), said.get(each["message_id"] or 0)
        if numbered and _is_whole(each, found):
            return (
                None if numbered.version.amends_id else Sent(numbered, numbered.version.depth, None)
            )
        if not message or not message.text or ("version_id" in each and not numbered):
            return None
        start, end = (numbered.version.start, numbered.version.end) if numbered else (0, None)
        text = message.text[start:end]
        lines = lines_of(text, each["start"] - start, each["end"] - start)
        return Sent(
            numbered, message.depth, lines if each["end"] - each["start"] < len(text) else None
        )

    return {pk: list(filter(None, map(sent, listed))) for pk, listed in references.items()}


def texts(versions: Iterable[Version]) -> dict[Version, str]:
    """Their words, without the indent that code has inside a list."""
    versions = list(versions)
    said = spoken({each.message_id for each in versions})
    found = {}
    for each in versions:
        whole = said[each.message_id].text if each.message_id in said else ""
        indented = re.search(r"\n[ \t]+(?:```|~~~)[^\n]*\n$", whole[: each.start][-200:])
        found[each] = (
            dedent(whole[each.start : each.end]) if indented else whole[each.start : each.end]
        )
    return found


def html(version: Version, text: str) -> SafeString:
    text = text[:SHOWN_CHARACTERS]
    code = version.kind == Version.Kind.CODE
    return markdown.render(fenced(text, version.language) if code else text)


def _references(reply: Message) -> list[Reference]:
    """Those of documents and of enclosed messages, which alone have a label and a message."""
    receipt = reply.receipt or {}
    listed: list[Reference] = [*receipt.get("recalled", []), *receipt.get("above", [])]
    return [each for each in listed if each.get("label") and each["message_id"]]


def _is_whole(reference: Reference, found: dict[int, Numbered]) -> bool:
    numbered = found.get(reference.get("version_id", 0))
    span = reference["start"], reference["end"]
    return numbered is not None and span == (numbered.version.start, numbered.version.end)


def _numbered(version_ids: Collection[int]) -> dict[int, Numbered]:
    if not version_ids:
        return {}
    owners = Version.objects.filter(pk__in=version_ids).values_list("document", flat=True)
    return {
        version.pk: Numbered(version, history.document.name, history.number(version))
        for history in histories(set(owners)).values()
        for version in (*history.versions, *history.amendments)
        if version.pk in version_ids
    }


@compiled
def _latest_owners(chat: UUID) -> QuerySet[Version, int]:
    versions = Version.objects.on_branch().filter(conversation=chat).order_by("-depth")
    return versions.values_list("document", flat=True)[:LATEST_VERSIONS]


@compiled
def _staged(chat: UUID) -> QuerySet[Enclosure]:
    rows = Enclosure.objects.filter(conversation=chat, question=None).select_related("message")
    return rows.only("conversation", "version", "message__depth", "message__on_branch")
