from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chat import connections
from chat.actions import compactions, conversations
from chat.compaction import summary_jobs
from chat.context.planner import Step
from chat.models import Compaction, Summary
from chat.runtime.errors import Refusal
from chat.state import transcripts
from chat.web.pages import markers
from chat.web.views.access import own_chat, own_message
from chat.web.views.responses import acting, done, go_to, notice

LINES_A_PAGE = 80


@require_POST
def compact_up_to(request: HttpRequest, id: int) -> HttpResponse:
    message = own_message(request, id)
    compactions.compact(message.conversation, up_to=message)
    return notice(request, _("The summary will appear at the end of the chat."))


@require_POST
def continue_in_new_chat(request: HttpRequest, id: UUID) -> HttpResponse:
    new = conversations.continue_in_new_chat(own_chat(request, id))
    return go_to(request, new.get_absolute_url())


@require_safe
def marker(request: HttpRequest, id: int) -> HttpResponse:
    compaction = _own_compaction(request, id)
    conversation, summary = compaction.conversation, compaction.summary
    in_force = conversation.markers().last()
    context = {
        "compaction": compaction,
        "conversation": conversation,
        "steps": markers.steps(compaction),
        "files": markers.removed_files(compaction),
        "results": markers.removed_results(compaction),
        "summarised": Step.SUMMARISE in compaction.freed,
        "cut": markers.cut(compaction),
        "summary": summary,
        "sections": markers.sections(summary) if summary else [],
        "dropped": markers.dropped(summary) if summary else [],
        "can_undo": in_force == compaction and compactions.can_undo(compaction),
        "current": in_force and summary and in_force.summary_id == summary.pk,
        "writes_summaries": connections.resolve(conversation).writes_summaries,
    }
    return render(request, "chat/compaction/opened.html", context)


@require_safe
def summary_in_force(request: HttpRequest, id: UUID) -> HttpResponse:
    """Show the summary that requests now carry in the viewer, a part at a time."""
    conversation = own_chat(request, id)
    compaction = transcripts.in_force(conversation)
    if not compaction or not (summary := compaction.summary):
        raise Http404
    lines = [(heading, *line) for heading, own in markers.sections(summary) for line in own]
    page = Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page"))
    context = {"conversation": conversation, "summary": summary, "page": page}
    return render(request, "chat/compaction/summary.html", context)


@require_safe
def omissions(request: HttpRequest, id: int, before: int) -> HttpResponse:
    summary = _own_summary(request, id)
    found, earlier = markers.left_out(summary, before)
    context = {"summary": summary, "omissions": found, "earlier": earlier}
    return render(request, "chat/compaction/omissions.html", context)


@require_POST
def strike(request: HttpRequest, id: int, index: int) -> HttpResponse:
    compactions.strike(_own_summary(request, id).conversation, id, index)
    return done()


def rewrite(request: HttpRequest, id: int, index: int) -> HttpResponse:
    summary = _own_summary(request, id)
    if request.method != "POST":
        statement = summary.statements[index : index + 1]
        context = {"summary": summary, "index": index, "statement": statement}
        return render(request, "chat/compaction/rewrite.html", context)
    if not (text := request.POST.get("text", "").strip()):
        raise Refusal(_("Write the statement as it should be, or strike it instead."))
    compactions.strike(summary.conversation, id, index, rewritten=text)
    return done()


def _own_compaction(request: HttpRequest, id: int) -> Compaction:
    compactions_ = Compaction.objects.select_related("conversation", "summary")
    return get_object_or_404(compactions_, pk=id, conversation__owner=request.user.pk)


def _own_summary(request: HttpRequest, id: int) -> Summary:
    return get_object_or_404(Summary, pk=id, conversation__owner=request.user.pk)


urlpatterns = [
    path("chat/<uuid:id>/compact/", acting(own_chat, compactions.compact), name="compact"),
    path("chat/<uuid:id>/lift/", acting(own_chat, compactions.lift), name="lift"),
    path(
        "chat/<uuid:id>/lift/decline/",
        acting(own_chat, compactions.decline_lift),
        name="decline-lift",
    ),
    path(
        "chat/<uuid:id>/summary/retry/", acting(own_chat, summary_jobs.retry), name="retry-summary"
    ),
    path(
        "chat/<uuid:id>/summary/consent/",
        acting(own_chat, summary_jobs.consent),
        name="consent-summary",
    ),
    path(
        "chat/<uuid:id>/summary/cancel/",
        acting(own_chat, summary_jobs.cancel),
        name="cancel-summary",
    ),
    path("chat/<uuid:id>/summary/", summary_in_force, name="summary"),
    path("chat/<uuid:id>/continue/", continue_in_new_chat, name="continue-in-new-chat"),
    path("messages/<int:id>/compact/", compact_up_to, name="compact-up-to"),
    path("compactions/<int:id>/", marker, name="marker"),
    path(
        "compactions/<int:id>/undo/",
        acting(_own_compaction, compactions.undo),
        name="undo-compaction",
    ),
    path("summaries/<int:id>/omissions/<int:before>/", omissions, name="omissions"),
    path("summaries/<int:id>/<int:index>/strike/", strike, name="strike"),
    path("summaries/<int:id>/<int:index>/rewrite/", rewrite, name="rewrite"),
]
