from typing import Any

from django import template
from django.conf import settings
from django.utils.formats import number_format

from chat.context.values import FileUse, Recalled
from chat.models import Conversation, Message
from chat.models.attachments import use_of
from chat.state.transcripts import ContextState
from chat.web.pages import citations, files, sources
from knowledge.models import File
from knowledge.prefaces import page_ranges
from knowledge.reading.values import MAX_SCANNED_PAGES

register = template.Library()

ROWS = 15


@register.simple_tag
def file_groups(conversation: Conversation, state: ContextState) -> files.Groups:
    return files.groups(conversation, state.transcript.cutoffs)


@register.simple_tag
def staged_files(conversation: Conversation) -> list[files.Staged]:
    return files.staged(conversation)


@register.simple_tag
def upload_limit() -> int:
    return settings.MAX_UPLOAD_BYTES


@register.simple_tag
def scanned_pages_limit() -> int:
    return MAX_SCANNED_PAGES


@register.inclusion_tag("chat/files/rows.html")
def file_rows(
    conversation: Conversation,
    state: ContextState,
    groups: files.Groups,
    group: str,
    start: int = 0,
) -> dict[str, Any]:
    """The panel is drawn again after every message, so it shows a few rows and offers more."""
    listed: list[files.Listed] = getattr(groups, group)
    shown = listed[start : start + ROWS]
    found = File.objects.outlines().in_bulk([each.file_id for each in shown])
    return {
        "conversation": conversation,
        "state": state,
        "group": group,
        "rows": [(each, found[each.file_id]) for each in shown if each.file_id in found],
        "next": start + ROWS,
        "left": len(listed[start + ROWS :]),
    }


@register.simple_tag
def citation_url(passage: Recalled, reply: Message) -> str:
    return citations.address(passage, sources.references(reply))


@register.inclusion_tag("chat/files/row_counts.html")
def row_counts(reply: Message, searched: list[File]) -> dict[str, Any]:
    return {"counts": citations.row_counts(sources.references(reply), searched)}


@register.filter
def use(file: File, state: ContextState) -> FileUse:
    return use_of(file, sees_images=state.profile.sees_images, staged=True)


@register.filter
def shown_tokens(tokens: int, state: ContextState) -> int:
    return state.budget.shown(tokens)


@register.filter
def window_share(tokens: int, state: ContextState) -> str:
    percent = 100 * state.budget.shown(tokens) / state.budget.window
    return "<1" if percent < 1 else number_format(round(percent), force_grouping=True)


@register.filter
def cost(file: File, state: ContextState) -> int:
    return file.cost(sees_images=state.profile.sees_images)


register.filter(page_ranges)
