from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from chat.actions import branches
from chat.web.pages import find, search
from chat.web.views.access import own_chat, own_message, signed_in
from chat.web.views.forms import cleaned


class MatchForm(forms.Form):
    number = forms.IntegerField(required=False)


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    context = {"query": query, "results": search.everywhere(signed_in(request).pk, query)}
    return render(request, "chat/search/results.html", context)


@require_safe
def match(request: HttpRequest, id: UUID) -> HttpResponse:
    """Answer Find in this chat with the count of the matches, and the place of one."""
    conversation, number = own_chat(request, id), cleaned(MatchForm(request.GET))["number"]
    found = find.match(conversation, request.GET.get("q", ""), 1 if number is None else number)
    return render(request, "chat/search/found.html", {"found": found})


@require_POST
def open_on_its_branch(request: HttpRequest, id: int) -> HttpResponse:
    message = own_message(request, id)
    branches.switch_to(message)
    return redirect("message", message.conversation_id, message.depth)


urlpatterns = [
    path("search/", results, name="search"),
    path("chat/<uuid:id>/find/", match, name="find"),
    path("messages/<int:id>/open/", open_on_its_branch, name="open-on-branch"),
]
