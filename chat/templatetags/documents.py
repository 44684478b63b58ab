from django import template
from django.db.models import QuerySet

from chat import documents as recalling
from chat.models import Conversation, Message, Version
from chat.state.transcripts import ContextState
from chat.web.pages import documents

register = template.Library()


@register.simple_tag
def latest_documents(conversation: Conversation) -> documents.Listing:
    return documents.latest(conversation)


@register.simple_tag
def staged_documents(conversation: Conversation) -> list[documents.Staged]:
    return documents.staged(conversation)


@register.simple_tag
def kept_share(listing: documents.Listing, state: ContextState) -> dict[str, int]:
    """The tokens that the kept documents take and may take, as the model counts them."""
    used = sum(recalling.kept_size(each) for each in listing.histories if each.document.kept)
    budget = state.budget
    return {"used": budget.shown(used), "room": budget.shown(recalling.kept_room(budget))}


@register.simple_tag
def versions_in(message: Message) -> QuerySet[Version]:
    own = message.document_versions.filter(conversation=message.conversation_id)
    return own.select_related("document").order_by("start")
