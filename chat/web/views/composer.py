import re
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from chat.actions import compactions, messages
from chat.models import Conversation
from chat.runtime.errors import Refusal
from chat.web.views.access import own_chat
from chat.web.views.forms import MessageForm, cleaned
from chat.web.views.responses import acting, done

COMMAND = re.compile(r"/(?P<name>[^\W\d_]+)(\s+(?P<rest>.*))?", re.DOTALL)


@require_POST
def send(request: HttpRequest, id: UUID) -> HttpResponse:
    conversation = own_chat(request, id)
    sent = cleaned(MessageForm(request.POST))
    if command := COMMAND.fullmatch(sent["text"]):
        return _run(conversation, command["name"].lower(), (command["rest"] or "").strip())
    messages.send(
        conversation,
        sent["text"],
        send_id=sent["send_id"],
        parent_id=sent["parent"],
        seen_refusals=[int(pk) for pk in request.POST.getlist("seen_refusal") if pk.isdecimal()],
    )
    return done()


def _run(conversation: Conversation, name: str, rest: str) -> HttpResponse:
    if name == "compact":
        compactions.compact(conversation, rest)
        return done()
    if name not in {"clear", "help"}:
        text = _(
            "There is no command /%(name)s. Use /compact, /clear or /help, "
            "or start with a space to send it as a message."
        )
        raise Refusal(text % {"name": name[:40]})
    if rest:
        text = _("Send /%(name)s by itself, or start with a space to send it as a message.")
        raise Refusal(text % {"name": name})
    # Both open a dialog, as their entries in the menus do.
    return trigger_client_event(done(), "command", {"name": name})


urlpatterns = [
    path("chat/<uuid:id>/send/", send, name="send"),
    path("chat/<uuid:id>/stop/", acting(own_chat, messages.stop), name="stop"),
]
