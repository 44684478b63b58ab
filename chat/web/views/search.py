from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from chat.actions import branches
from chat.web.pages import search
from chat.web.views.access import own_message, signed_in


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    context = {"query": query, "results": search.everywhere(signed_in(request).pk, query)}
    return render(request, "chat/search/results.html", context)


@require_POST
def open_on_its_branch(request: HttpRequest, id: int) -> HttpResponse:
    message = own_message(request, id)
    branches.switch_to(message)
    return redirect("message", message.conversation_id, message.depth)


urlpatterns = [
    path("search/", results, name="search"),
    path("messages/<int:id>/open/", open_on_its_branch, name="open-on-branch"),
]
