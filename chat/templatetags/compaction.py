from datetime import timedelta

from django import template
from django.db.models import QuerySet
from django.utils import timezone

from chat.actions import compactions
from chat.compaction import summary_jobs
from chat.models import Compaction, Conversation, Pin, Summary, SummaryJob
from chat.state.transcripts import ContextState
from chat.web.pages import memory

register = template.Library()


@register.filter
def confirms(compaction: Compaction) -> bool:
    """A marker that answers /compact starts open."""
    fresh = timezone.now() - compaction.created_at < timedelta(minutes=1)
    return fresh and compaction.trigger == Compaction.Trigger.USER


@register.simple_tag
def summary_job(conversation: Conversation) -> SummaryJob:
    return summary_jobs.job_of(conversation)


@register.simple_tag
def can_lift(conversation: Conversation, state: ContextState) -> bool:
    return compactions.can_lift(conversation, state)


@register.simple_tag
def glance_at(summary: Summary | None) -> memory.Glance | None:
    return memory.glance(summary) if summary else None


@register.simple_tag
def pins_of(conversation: Conversation) -> QuerySet[Pin]:
    return conversation.pins.holding().select_related("source").defer("source__text")
