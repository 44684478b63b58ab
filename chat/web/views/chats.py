from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chat import recall
from chat.actions import conversations, erasure
from chat.models import Preferences
from chat.state import transcripts
from chat.web.pages import listing, timeline
from chat.web.views.access import own_chat, signed_in
from chat.web.views.forms import InstructionsForm, SettingsForm, TitleForm, cleaned
from chat.web.views.responses import acting, done, go_to


@require_safe
def start(request: HttpRequest) -> HttpResponse:
    return redirect(conversations.start(signed_in(request)))


@require_safe
def show(request: HttpRequest, id: UUID, depth: int | None = None) -> HttpResponse:
    conversation = own_chat(request, id)
    recall.warm(conversation)
    stretch = timeline.around(conversation, depth)
    context = {
        "conversation": conversation,
        "state": transcripts.context_state(conversation),
        "stretch": stretch,
        "cutoffs": stretch.cutoffs,
        "linked": depth,
        "listing": listing.page(conversation.owner_id),
    }
    return render(request, "chat/chat.html", context)


@require_safe
def more(request: HttpRequest, start: int) -> HttpResponse:
    context = {"listing": listing.page(signed_in(request).pk, start)}
    return render(request, "chat/list/rows.html", context)


@require_safe
def archived(request: HttpRequest, start: int = 0) -> HttpResponse:
    context = {"listing": listing.page(signed_in(request).pk, start, archived=True)}
    return render(request, "chat/list/rows.html" if start else "chat/archived.html", context)


@require_POST
def rename(request: HttpRequest, id: UUID) -> HttpResponse:
    conversations.rename(own_chat(request, id), **cleaned(TitleForm(request.POST)))
    return done()


@require_POST
def configure(request: HttpRequest, id: UUID) -> HttpResponse:
    conversations.configure(own_chat(request, id), **cleaned(SettingsForm(request.POST)))
    return done()


@require_POST
def archive(request: HttpRequest, id: UUID, archived: bool) -> HttpResponse:
    conversations.archive(own_chat(request, id), archived)
    return done()


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    erasure.delete(own_chat(request, id))
    return go_to(request, reverse("new-chat"))


def preferences(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    saved = Preferences.objects.filter(user=user).values_list("instructions", flat=True).first()
    form = InstructionsForm(request.POST or None, initial={"instructions": saved})
    if form.is_valid():
        Preferences.objects.update_or_create(user=user, defaults=form.cleaned_data)
        messages.success(request, _("Saved. New chats will start with these instructions."))
        return redirect("preferences")
    return render(request, "chat/preferences.html", {"form": form})


urlpatterns = [
    path("", start, name="new-chat"),
    path("chats/<int:start>/", more, name="more-chats"),
    path("chats/archived/", archived, name="archived"),
    path("chats/archived/<int:start>/", archived, name="archived"),
    path("settings/instructions/", preferences, name="preferences"),
    path("chat/<uuid:id>/", show, name="chat"),
    path("chat/<uuid:id>/at/<int:depth>/", show, name="message"),
    path("chat/<uuid:id>/rename/", rename, name="rename"),
    path("chat/<uuid:id>/settings/", configure, name="configure"),
    path("chat/<uuid:id>/archive/", archive, {"archived": True}, name="archive"),
    path("chat/<uuid:id>/unarchive/", archive, {"archived": False}, name="unarchive"),
    path(
        "chat/<uuid:id>/dismiss-nudge/",
        acting(own_chat, conversations.dismiss_nudge),
        name="dismiss-nudge",
    ),
    path("chat/<uuid:id>/clear/", acting(own_chat, erasure.clear), name="clear"),
    path("chat/<uuid:id>/delete/", delete, name="delete"),
]
