from math import ceil
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models.functions import Length, Substr
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.http import require_POST, require_safe

from chat.actions import files as actions
from chat.actions import reading
from chat.runtime.errors import Refusal
from chat.state import transcripts
from chat.web.pages import citations, files
from chat.web.views.access import own_chat
from chat.web.views.responses import acting, done, from_htmx
from knowledge.models import Blob, File
from knowledge.models.files import ENCODINGS
from knowledge.reading.values import Kind

PART = 20_000  # characters


def own_file(request: HttpRequest, id: int) -> File:
    outlines = File.objects.outlines()
    return get_object_or_404(outlines, pk=id, base__conversation__owner=request.user.pk)


@require_POST
def upload(request: HttpRequest, id: UUID) -> HttpResponse:
    conversation = own_chat(request, id)
    if not (uploads := request.FILES.getlist("file")):
        raise Refusal(_("No file arrived. Choose it again."))
    for each in uploads:
        actions.check_size(each.name or "", each.size or 0)
    for each in uploads:
        actions.attach(conversation, each.name or "", each.read(), _language(request))
    return done()


def _language(request: HttpRequest) -> str:
    """The browser's first language, which need not be one that the pages are translated into."""
    preferred = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return preferred[0][0] if preferred else get_language()


@require_POST
def choose_encoding(request: HttpRequest, id: int) -> HttpResponse:
    reading.choose_encoding(own_file(request, id), request.POST.get("encoding", ""))
    return _contents(request, id)


@require_POST
def detach(request: HttpRequest, id: UUID, attachment_id: int) -> HttpResponse:
    attachments = own_chat(request, id).attachments.with_outlines()
    if attachment := attachments.filter(pk=attachment_id).first():
        actions.detach(attachment)
    return done()


@require_safe
def more(request: HttpRequest, id: UUID, group: str, start: int) -> HttpResponse:
    conversation = own_chat(request, id)
    if group not in files.Groups.__slots__:
        raise Http404
    state = transcripts.context_state(conversation)
    context = {"conversation": conversation, "state": state, "group": group, "start": start}
    return render(request, "chat/files/more.html", context)


@require_safe
def view(request: HttpRequest, id: int) -> HttpResponse:
    return _contents(request, id)


def _contents(request: HttpRequest, id: int) -> HttpResponse:
    """Show the text that the model gets, a part at a time."""
    file = own_file(request, id)
    row = File.objects.filter(pk=id)
    length = row.values_list(Length("text"), flat=True).first() or 0
    part = Paginator(range(ceil(length / PART)), 1).get_page(request.GET.get("part"))
    text = row.values_list(Substr("text", (part.number - 1) * PART + 1, PART), flat=True).first()
    name = "chat/files/dialog.html" if from_htmx(request) else "chat/files/page.html"
    text = (file.preface if part.number == 1 else "") + (text or "")
    context = {"file": file, "part": part, "text": text, "encodings": ENCODINGS}
    return render(request, name, context)


@require_safe
def passage(request: HttpRequest, id: int) -> HttpResponse:
    """Show cited passages in the viewer beside the chat."""
    file = own_file(request, id)
    excerpt = citations.excerpt(file, request.GET.get("at", ""))
    title = ", ".join(filter(None, [file.name, excerpt.place]))
    context = {"file": file, "excerpt": excerpt, "title": title}
    return render(request, "chat/files/passage.html", context)


@require_safe
def original(request: HttpRequest, id: int) -> HttpResponse:
    """Open a PDF in the browser's own viewer. Any other file is downloaded."""
    file = own_file(request, id)
    if file.kind != Kind.PDF:
        return redirect("download-file", id)
    blob = get_object_or_404(Blob.objects.only("data"), file=file)
    headers = {"Content-Disposition": content_disposition_header(False, file.name)}
    return HttpResponse(blob.data, "application/pdf", headers=headers)


@require_safe
def download(request: HttpRequest, id: int) -> HttpResponse:
    """Send a file's bytes in such a way that no browser shows them as a page of this site."""
    file = own_file(request, id)
    blob = get_object_or_404(Blob.objects.only("data"), file=file)
    headers = {
        "Content-Disposition": content_disposition_header(True, file.name),
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return HttpResponse(blob.data, "application/octet-stream", headers=headers)


@require_safe
def picture(request: HttpRequest, id: int) -> HttpResponse:
    pictures = Blob.objects.defer("data").exclude(picture_type="")
    blob = get_object_or_404(pictures, file=own_file(request, id))
    return HttpResponse(blob.picture, blob.picture_type)


urlpatterns = [
    path("chat/<uuid:id>/files/", upload, name="upload"),
    path("chat/<uuid:id>/files/<int:attachment_id>/detach/", detach, name="detach"),
    path("chat/<uuid:id>/files/<slug:group>/<int:start>/", more, name="more-files"),
    path("files/<int:id>/", view, name="file"),
    path("files/<int:id>/download/", download, name="download-file"),
    path("files/<int:id>/passage/", passage, name="file-passage"),
    path("files/<int:id>/original/", original, name="file-original"),
    path("files/<int:id>/picture/", picture, name="file-picture"),
    path("files/<int:id>/encoding/", choose_encoding, name="file-encoding"),
    path("files/<int:id>/cancel/", acting(own_file, reading.cancel_recognition), name="cancel-ocr"),
    path("files/<int:id>/again/", acting(own_file, actions.attach_again), name="attach-again"),
    path("files/<int:id>/search/", acting(own_file, actions.search_instead), name="search-file"),
    path("files/<int:id>/exclude/", acting(own_file, actions.exclude), name="exclude-file"),
    path("files/<int:id>/delete/", acting(own_file, actions.delete), name="delete-file"),
]
