from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from chat.actions import tools as actions
from chat.models import ToolCall, ToolServer
from chat.runtime.errors import Refusal
from chat.tools.catalogue import servers_for
from chat.web.views.access import own_chat, owner_only, signed_in
from chat.web.views.responses import done
from chat.web.views.tool_forms import ServerForm


@owner_only
@require_http_methods(["GET", "POST"])
def settings(request: HttpRequest, id: int | None = None) -> HttpResponse:
    """The list of servers with a form to add one, or the form of the server `id`."""
    server = _own_server(request, id) if id else ToolServer(owner=signed_in(request))
    form = ServerForm(request.POST or None, instance=server)
    if form.is_valid():
        try:
            return _save(request, server)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    servers = ToolServer.objects.filter(owner=signed_in(request))
    template = "chat/tools/server.html" if id else "chat/tools/settings.html"
    return render(request, template, {"form": form, "servers": servers})


def _save(request: HttpRequest, server: ToolServer) -> HttpResponse:
    actions.save_server(server)
    count = len(server.tools)
    told = ngettext("%(name)s has %(count)d tool.", "%(name)s has %(count)d tools.", count)
    messages.success(request, told % {"name": server, "count": count})
    return redirect("tools")


@owner_only
@require_POST
def refresh(request: HttpRequest, id: int) -> HttpResponse:
    return _save(request, _own_server(request, id))


@owner_only
@require_POST
def share(request: HttpRequest, id: int) -> HttpResponse:
    actions.share(_own_server(request, id), "shared" in request.POST)
    return redirect("tools")


@owner_only
@require_POST
def remove(request: HttpRequest, id: int) -> HttpResponse:
    actions.remove_server(_own_server(request, id))
    return HttpResponseClientRefresh()


@require_POST
def switch(request: HttpRequest, id: UUID, server_id: int) -> HttpResponse:
    conversation = own_chat(request, id)
    server = get_object_or_404(servers_for(conversation.owner_id), pk=server_id)
    match to := request.POST.get("to"):
        case "on" | "off" if "tool" in request.POST:
            actions.switch_tool(conversation, server, request.POST["tool"], on=to == "on")
        case "on":
            actions.switch_on(conversation, server)
        case "ask":
            actions.ask_again(conversation, server)
        case _:
            actions.switch_off(conversation, server)
    return done()


@require_POST
def answer(request: HttpRequest, id: int) -> HttpResponse:
    call = _own_call(request, id)
    if (given := request.POST.get("answer")) in ("once", "always"):
        actions.allow(call, always=given == "always")
    else:
        actions.decline(call)
    return done()


@require_safe
def result(request: HttpRequest, id: int) -> HttpResponse:
    return HttpResponse(_own_call(request, id).result, content_type="text/plain; charset=utf-8")


def _own_server(request: HttpRequest, id: int) -> ToolServer:
    return get_object_or_404(ToolServer, pk=id, owner=request.user.pk)


def _own_call(request: HttpRequest, id: int) -> ToolCall:
    return get_object_or_404(ToolCall, pk=id, conversation__owner=request.user.pk)


urlpatterns = [
    path("settings/tools/", settings, name="tools"),
    path("settings/tools/<int:id>/", settings, name="tool-server"),
    path("settings/tools/<int:id>/refresh/", refresh, name="refresh-tool-server"),
    path("settings/tools/<int:id>/share/", share, name="share-tool-server"),
    path("settings/tools/<int:id>/remove/", remove, name="remove-tool-server"),
    path("chat/<uuid:id>/tools/<int:server_id>/", switch, name="switch-tools"),
    path("tool-calls/<int:id>/answer/", answer, name="answer-tool-call"),
    path("tool-calls/<int:id>/result/", result, name="tool-result"),
]
