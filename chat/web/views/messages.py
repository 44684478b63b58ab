from collections.abc import Callable
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from chat.actions import branches, erasure, messages
from chat.models import Conversation, Message
from chat.models.spoken import spoken
from chat.web.pages import timeline
from chat.web.views.access import own_chat, own_message
from chat.web.views.forms import MessageForm, cleaned
from chat.web.views.responses import acting, done


@require_safe
def more(
    request: HttpRequest,
    id: UUID,
    depth: int,
    read: Callable[[Conversation, int], timeline.Stretch],
) -> HttpResponse:
    conversation = own_chat(request, id)
    stretch = read(conversation, depth)
    context = {
        "conversation": conversation,
        "stretch": stretch,
        "cutoffs": stretch.cutoffs,
        "hide_older": read is timeline.after,
        "hide_newer": read is timeline.before,
    }
    return render(request, "chat/timeline/stretch.html", context)


@require_safe
def part(request: HttpRequest, id: int, name: str) -> HttpResponse:
    """Render a part of a message that loads on demand, so that a page of them stays light."""
    message = own_message(request, id)
    if message.status == Message.Status.FORGOTTEN:
        raise Http404
    context = {"message": message, "conversation": message.conversation}
    return render(request, f"chat/timeline/{name}.html", context)


@require_safe
def text(request: HttpRequest, id: int) -> HttpResponse:
    said = spoken([own_message(request, id).pk])
    return HttpResponse(said[id].text, content_type="text/plain; charset=utf-8")


@require_POST
def edit(request: HttpRequest, id: int) -> HttpResponse:
    message = own_message(request, id)
    sent = cleaned(MessageForm(request.POST))
    messages.edit(message, sent["text"], send_id=sent["send_id"])
    return done()


urlpatterns = [
    path("chat/<uuid:id>/before/<int:depth>/", more, {"read": timeline.before}, name="older"),
    path("chat/<uuid:id>/after/<int:depth>/", more, {"read": timeline.after}, name="newer"),
    path("messages/<int:id>/menu/", part, {"name": "menu"}, name="message-menu"),
    path("messages/<int:id>/editor/", part, {"name": "editor"}, name="editor"),
    path("messages/<int:id>/whole/", part, {"name": "whole"}, name="whole-message"),
    path("messages/<int:id>/text/", text, name="message-text"),
    path("messages/<int:id>/edit/", edit, name="edit"),
    path(
        "messages/<int:id>/regenerate/", acting(own_message, messages.regenerate), name="regenerate"
    ),
    path("messages/<int:id>/retry/", acting(own_message, messages.retry), name="retry"),
    path(
        "messages/<int:id>/continue/", acting(own_message, messages.continue_reply), name="continue"
    ),
    path(
        "messages/<int:id>/switch/", acting(own_message, branches.switch_to), name="switch-branch"
    ),
    path("messages/<int:id>/forget/", acting(own_message, erasure.forget), name="forget"),
]
