from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chat.actions import documents as actions
from chat.documents import naming
from chat.documents.history import History, histories
from chat.models import Document, Enclosure, Message, Version
from chat.runtime.errors import Refusal
from chat.web.pages import diffs, documents
from chat.web.views.access import own_chat, own_message
from chat.web.views.responses import acting, done


def own_document(request: HttpRequest, id: int) -> Document:
    return get_object_or_404(Document, pk=id, conversation__owner=request.user.pk)


def own_version(request: HttpRequest, id: int) -> Version:
    return get_object_or_404(Version, pk=id, conversation__owner=request.user.pk)


def own_enclosure(request: HttpRequest, id: int) -> Enclosure:
    return get_object_or_404(Enclosure, pk=id, conversation__owner=request.user.pk)


@require_safe
def listing(request: HttpRequest, id: UUID, start: int) -> HttpResponse:
    conversation = own_chat(request, id)
    context = {
        "conversation": conversation,
        "listing": documents.page(conversation, min(start, 2**31)),
        "start": start,
        "previous": max(start - documents.PAGE, 0),
        "next": start + documents.PAGE,
    }
    return render(request, "chat/documents/all.html", context)


@require_safe
def view(request: HttpRequest, id: int) -> HttpResponse:
    """The current version, or the one in `version`. With `against`, how it differs from that."""
    return _viewer(request, own_document(request, id))


@require_safe
def joining(request: HttpRequest, id: int) -> HttpResponse:
    document = own_document(request, id)
    listed = documents.page(document.conversation, 0).histories
    others = [each.document for each in listed if each.document != document]
    return render(request, "chat/documents/join.html", {"document": document, "others": others})


@require_safe
def text(request: HttpRequest, id: int) -> HttpResponse:
    version = own_version(request, id)
    return HttpResponse(documents.texts([version])[version], "text/plain; charset=utf-8")


@require_safe
def download(request: HttpRequest, id: int) -> HttpResponse:
    """The version as a file, which no browser will show as a page of this site."""
    version = own_version(request, id)
    code = version.kind == Version.Kind.CODE
    name = naming.file_name(version.document.name, version.language, code=code)
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    words = documents.texts([version])[version]
    return HttpResponse(f"{words}\n", "application/octet-stream", headers=headers)


@require_POST
def rename(request: HttpRequest, id: int) -> HttpResponse:
    actions.rename(own_document(request, id), request.POST.get("name", ""))
    return done()


@require_POST
def join(request: HttpRequest, id: int) -> HttpResponse:
    document, chosen = own_document(request, id), request.POST.get("into", "")
    others = document.conversation.documents
    if not (into := others.filter(pk=chosen).first() if chosen.isdecimal() else None):
        raise Refusal(_("Choose another document of this chat to join it with."))
    actions.join(document, into)
    return _viewer(request, into)


@require_POST
def part(request: HttpRequest, id: int) -> HttpResponse:
    return _viewer(request, actions.part(own_version(request, id)))


@require_POST
def make(request: HttpRequest, id: int) -> HttpResponse:
    return _viewer(request, actions.make(own_message(request, id)))


def _viewer(request: HttpRequest, document: Document) -> HttpResponse:
    if not (history := histories([document.pk]).get(document.pk)):
        raise Http404
    version = _chosen(request, history, "version") or history.current
    against = _chosen(request, history, "against")
    against = None if against == version else against
    parts = history.parts(version)
    texts = documents.texts([*parts, against] if against else parts)
    shown = [] if against else [(each, documents.html(each, texts[each])) for each in parts]
    context = {
        "history": history,
        "document": history.document,
        "version": version,
        "current": history.current,
        "against": against,
        "parts": shown,
        "is_long": len(texts[version]) > documents.SHOWN_CHARACTERS,
        "diff": diffs.diff(texts[against], texts[version]) if against else None,
        "source": Message.objects.only("conversation", "depth").get(pk=version.message_id),
    }
    return render(request, "chat/documents/viewer.html", context)


def _chosen(request: HttpRequest, history: History, name: str) -> Version | None:
    chosen = request.GET.get(name)
    return next((each for each in history.versions if str(each.pk) == chosen), None)


urlpatterns = [
    path("chat/<uuid:id>/documents/<int:start>/", listing, name="documents"),
    path("documents/<int:id>/", view, name="document"),
    path("documents/<int:id>/rename/", rename, name="rename-document"),
    path("documents/<int:id>/others/", joining, name="other-documents"),
    path("documents/<int:id>/join/", join, name="join-documents"),
    path("documents/<int:id>/keep/", acting(own_document, actions.keep), name="keep-document"),
    path(
        "documents/<int:id>/unkeep/",
        acting(own_document, actions.stop_keeping),
        name="stop-keeping",
    ),
    path(
        "documents/<int:id>/dismiss/",
        acting(own_document, actions.dismiss),
        name="dismiss-document",
    ),
    path("versions/<int:id>/text/", text, name="version-text"),
    path("versions/<int:id>/download/", download, name="download-version"),
    path("versions/<int:id>/part/", part, name="part-version"),
    path("versions/<int:id>/mark/", acting(own_version, actions.mark_current), name="mark-version"),
    path(
        "versions/<int:id>/stage/", acting(own_version, actions.stage_version), name="stage-version"
    ),
    path("messages/<int:id>/document/", make, name="make-document"),
    path(
        "messages/<int:id>/stage/", acting(own_message, actions.stage_message), name="stage-message"
    ),
    path("enclosures/<int:id>/unstage/", acting(own_enclosure, actions.unstage), name="unstage"),
]
