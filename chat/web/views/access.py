"""Loads what a request names. Someone else's record looks like one that does not exist."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from chat.models import Conversation, Message
from chat.models.compiled import compiled

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    """Return the request's user. LoginRequiredMiddleware has turned everyone else away."""
    assert isinstance(request.user, User)
    return request.user


def own_chat(request: HttpRequest, id: UUID) -> Conversation:
    if conversation := _owned.first(id, signed_in(request).pk):
        return conversation
    raise Http404


@compiled
def _owned(id: UUID, owner: int) -> QuerySet[Conversation]:
    return Conversation.objects.filter(pk=id, owner=owner)


def own_message(request: HttpRequest, id: int) -> Message:
    messages = Message.objects.select_related("conversation")
    return get_object_or_404(messages, pk=id, conversation__owner=request.user.pk)


def owner_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded
