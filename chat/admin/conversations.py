from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from chat import connections
from chat.admin.chart import chart
from chat.compaction import summary_jobs
from chat.models import Attachment, Compaction, Conversation, Message, Piece, Pin, Summary, ToolCall
from chat.web.views.access import owner_only
from knowledge.inspection import Inspector, list_link
from knowledge.models import File


@admin.register(Conversation)
class ConversationAdmin(Inspector[Conversation]):
    age = "created_at"
    list_display = ["__str__", "owner", "model", "created_at", "active_at", "archived"]
    list_filter = ["archived", "sample", "summary_job__status", "created_at"]
    list_select_related = ["owner", "model"]
    list_defer = ["instructions", "returned_draft"]
    search_fields = ["title", "owner__username"]
    fieldsets = [
        (None, {"fields": ["owner", "contents", "context_use", "tokens_used", "summary"]}),
        (
            _("Settings"),
            {"fields": ["model", "instructions", "threshold", "shortens_itself", "archived"]},
        ),
        (_("Dates"), {"fields": ["created_at", "active_at"]}),
    ]

    def get_urls(self) -> list[URLPattern]:
        retry = self.admin_site.admin_view(owner_only(require_POST(self.retry_summary)))
        return [path("<uuid:id>/retry-summary/", retry, name="retry-summary"), *super().get_urls()]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Conversation], search_term: str
    ) -> tuple[QuerySet[Conversation], bool]:
        """List only chats that have had a message, since each visit to / makes an empty one."""
        return super().get_search_results(request, queryset.exclude(active_at=None), search_term)

    def retry_summary(self, request: HttpRequest, id: UUID) -> HttpResponse:
        conversation = get_object_or_404(Conversation, pk=id)
        if not connections.resolve(conversation).writes_summaries:
            told = _("This chat's model writes no summaries. Its owner can choose another.")
            self.message_user(request, told, messages.ERROR)
            return redirect("admin:chat_conversation_change", id)
        summary_jobs.retry(conversation)
        self.message_user(request, _("The summary is being written again."))
        return redirect("admin:chat_conversation_change", id)

    @admin.display(description=_("Contents"))
    def contents(self, conversation: Conversation) -> str:
        parts: dict[Any, Any] = {
            Message: _("Messages"),
            ToolCall: _("Tool calls"),
            Attachment: _("Attachments"),
            Compaction: _("Compactions"),
            Summary: _("Summaries"),
            Piece: _("Pieces"),
            Pin: _("Pins"),
        }
        links = [
            list_link(part, name, conversation=conversation.pk) for part, name in parts.items()
        ]
        links.insert(2, list_link(File, _("Files"), base=conversation.knowledge_id))
        return format_html_join(" · ", "{}", ([link] for link in links))

    @admin.display(description=_("Context use"))
    def context_use(self, conversation: Conversation) -> str:
        return render_to_string("admin/chart.html", {"chart": chart(conversation)})

    @admin.display(description=_("Tokens used"))
    def tokens_used(self, conversation: Conversation) -> str:
        sums = {"sent": Sum("prompt_tokens", default=0), "got": Sum("completion_tokens", default=0)}
        replies = conversation.messages.aggregate(**sums)
        pieces = conversation.pieces.aggregate(**sums)
        total = {name: replies[name] + pieces[name] for name in sums}
        rows = {_("Replies"): replies, _("Summaries"): pieces, _("In all"): total}
        return render_to_string("admin/tokens.html", {"rows": rows})

    @admin.display(description=_("Summary"))
    def summary(self, conversation: Conversation) -> str:
        return summary_status(conversation)


def summary_status(conversation: Conversation) -> str:
    context = {
        "job": summary_jobs.job_of(conversation),
        "compaction": conversation.markers().last(),
    }
    return render_to_string("admin/summary_status.html", context)
