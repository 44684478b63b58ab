from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from chat.state import transcripts
from chat.web.pages import outline
from chat.web.views.access import own_chat


@require_safe
def show(request: HttpRequest, id: UUID, first: int = 0, end: int | None = None) -> HttpResponse:
    """Show the chat's outline in the viewer, or that of a stretch which was unfolded in it."""
    conversation = own_chat(request, id)
    last = transcripts.last_message(conversation)
    length = last.depth + 1 if last else 0
    cut = transcripts.cutoffs(conversation).summary
    context = {
        "conversation": conversation,
        "outline": outline.of(conversation, first, min(end or length, length), cut),
        "length": length,
        "cut": cut,
        "in_subject": "subject" in request.GET,
    }
    return render(request, f"chat/outline/{'viewer' if end is None else 'rows'}.html", context)


urlpatterns = [
    path("chat/<uuid:id>/outline/", show, name="outline"),
    path("chat/<uuid:id>/outline/<int:first>/<int:end>/", show, name="outline"),
]
