from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chat.actions import pins
from chat.models import Pin
from chat.web.views.access import own_chat, own_message
from chat.web.views.responses import done, notice


@require_POST
def pin_note(request: HttpRequest, id: UUID) -> HttpResponse:
    pins.pin(own_chat(request, id), request.POST.get("note", "").strip())
    return _pinned(request)


@require_POST
def pin_message(request: HttpRequest, id: int) -> HttpResponse:
    pins.pin_message(own_message(request, id))
    return _pinned(request)


@require_POST
def pin_sentence(request: HttpRequest, id: UUID, depth: int) -> HttpResponse:
    conversation = own_chat(request, id)
    source = get_object_or_404(conversation.branch(), depth=depth)
    pins.pin(conversation, request.POST.get("sentence", ""), source=source)
    return _pinned(request)


@require_POST
def unpin(request: HttpRequest, id: int) -> HttpResponse:
    pins.unpin(get_object_or_404(Pin, pk=id, conversation__owner=request.user.pk))
    return done()


def _pinned(request: HttpRequest) -> HttpResponse:
    return notice(request, _("Pinned. It goes word for word with every message from now on."))


urlpatterns = [
    path("chat/<uuid:id>/pin/", pin_note, name="pin-note"),
    path("chat/<uuid:id>/pin/<int:depth>/", pin_sentence, name="pin-sentence"),
    path("messages/<int:id>/pin/", pin_message, name="pin-message"),
    path("pins/<int:id>/unpin/", unpin, name="unpin"),
]
