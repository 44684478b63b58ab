"""What a reply recalled, and answering again with more."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from chat import recall
from chat.actions import files, messages
from chat.models import Message
from chat.web.pages import citations, sources
from chat.web.views.access import own_message
from chat.web.views.responses import acting, done

BEST_FEW = 5


@require_safe
def recalled(request: HttpRequest, id: int) -> HttpResponse:
    """The best few passages, or all of them. Some may be from a chat that this one continues."""
    reply = own_message(request, id)
    references = [each for each in sources.references(reply) if "version_id" not in each]
    references = citations.one_per_table(references)
    shown = references if "all" in request.GET else references[:BEST_FEW]
    passages = recall.quote(shown)
    quoted = Message.objects.filter(pk__in=[each.message_id for each in passages], on_branch=True)
    places = {row["pk"]: row for row in quoted.values("pk", "conversation", "depth")}
    context = {
        "reply": reply,
        "passages": [(each, places.get(each.message_id or 0)) for each in passages],
        "more": len(references) - len(shown),
    }
    return render(request, "chat/timeline/passages.html", context)


@require_POST
def answer_from_file(request: HttpRequest, id: int, file_id: int) -> HttpResponse:
    reply = own_message(request, id)
    files.search_instead(get_object_or_404(reply.conversation.knowledge.files, pk=file_id))
    messages.regenerate(reply)
    return done()


urlpatterns = [
    path("messages/<int:id>/recalled/", recalled, name="recalled"),
    path(
        "messages/<int:id>/further/",
        acting(own_message, messages.look_further_back),
        name="look-further",
    ),
    path("messages/<int:id>/from/<int:file_id>/", answer_from_file, name="answer-from-file"),
]
