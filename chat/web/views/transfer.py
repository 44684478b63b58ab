from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from chat.runtime.errors import Refusal
from chat.runtime.threads import in_database
from chat.transfer import exporting, jobs, sample
from chat.transfer.report import Report
from chat.web.views.access import own_chat, signed_in
from chat.web.views.responses import from_htmx, go_to

MEDIA_TYPES = {"json": "application/json", "md": "text/markdown; charset=utf-8"}


@require_http_methods(["GET", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        if not (upload := request.FILES.get("file")):
            raise Refusal(_("No file arrived. Choose it again."))
        jobs.start(user, upload, restores="restore" in request.POST)
        return go_to(request, request.path)
    job = user.import_jobs.last()
    context = {
        "job": job,
        "report": job and Report(**job.report),
        "limit": settings.MAX_IMPORT_BYTES,
    }
    name = "progress.html" if from_htmx(request) else "page.html"
    return render(request, f"chat/transfer/{name}", context)


@require_POST
def stop_import(request: HttpRequest) -> HttpResponse:
    jobs.stop(signed_in(request))
    return go_to(request, reverse("import"))


@require_safe
def export(request: HttpRequest, extension: str, id: UUID | None = None) -> StreamingHttpResponse:
    conversation = own_chat(request, id) if id else None
    name = slugify(conversation.title[:60], allow_unicode=True) if conversation else "chats"
    disposition = content_disposition_header(True, f"{name or 'chat'}.{extension}")
    return StreamingHttpResponse(
        _streamed(exporting.export(conversation or signed_in(request), extension)),
        content_type=MEDIA_TYPES[extension],
        headers={"Content-Disposition": disposition},
    )


async def _streamed(parts: Iterator[str]) -> AsyncIterator[str]:
    """Yield the parts as they are read. Under ASGI, Django would first gather a plain iterator."""

    def read() -> str:
        try:
            return next(parts, "")
        except OperationalError as error:
            # A generator cannot resume, so a retry would pass half a file off as whole.
            raise DatabaseError("The export lost its database.") from error

    while part := await in_database(read):
        yield part


@require_POST
def open_sample(request: HttpRequest) -> HttpResponse:
    return go_to(request, sample.create(signed_in(request)).get_absolute_url())


urlpatterns = [
    path("import/", import_page, name="import"),
    path("import/stop/", stop_import, name="stop-import"),
    path("export.json", export, {"extension": "json"}, name="export-all"),
    path("export.md", export, {"extension": "md"}, name="export-all-markdown"),
    path("chat/<uuid:id>/export.json", export, {"extension": "json"}, name="export"),
    path("chat/<uuid:id>/export.md", export, {"extension": "md"}, name="export-markdown"),
    path("sample/", open_sample, name="sample"),
]
