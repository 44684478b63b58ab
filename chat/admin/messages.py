from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Max, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from chat.models import Attachment, Message, Pin, ToolCall
from chat.replies import receipts
from knowledge.inspection import Inspector, list_link, verbatim


@admin.register(Message)
class MessageAdmin(Inspector[Message]):
    list_display = ["id", "opening", "conversation", "role", "status", "tokens", "created_at"]
    list_display_links = ["id", "opening"]
    list_filter = ["role", "status", "on_branch"]
    list_defer = ["text", "reasoning", "receipt"]
    search_fields = ["text", "error"]
    fieldsets = [
        (None, {"fields": ["conversation", "role", "status", "error", "whole_text", "reasoning"]}),
        (_("Place"), {"fields": ["created_at", "parent", "depth", "on_branch", "contents"]}),
        (
            _("Tokens"),
            {"fields": ["tokens", "model_name", "prompt_tokens", "completion_tokens", "fill"]},
        ),
        (_("What the model saw"), {"fields": ["last_request"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        messages = super().get_queryset(request).annotate(start=Left("text", 100))
        with suppress(KeyError, ValueError):
            messages = messages.filter(pk__lte=_newest(UUID(request.GET["conversation"])))
        if request.GET.get("status__exact") in (None, Message.Status.DONE):
            return messages
        return messages.exclude(status=Message.Status.DONE)  # SQLite needs this to use the index.

    @admin.display(description=_("Text"))
    def opening(self, message: Any) -> str:
        return Truncator(message.start).chars(80) or "-"

    @admin.display(description=_("Text"))
    def whole_text(self, message: Message) -> str:
        return verbatim(message.text)

    @admin.display(description=_("Contents"))
    def contents(self, message: Message) -> str:
        if message.role == Message.Role.USER:
            return list_link(Attachment, _("Attachments"), message=message.pk)
        return list_link(ToolCall, _("Tool calls"), message=message.pk)

    @admin.display(description=_("Request"))
    def last_request(self, message: Message) -> str:
        if not (sections := receipts.rebuild(message)):
            return "-"
        return render_to_string("chat/compaction/receipt_sections.html", {"sections": sections})


def _newest(chat: UUID) -> int:
    """Return an upper bound on the chat's message ids. Without it PostgreSQL scans newer chats."""
    own = Message.objects.filter(conversation=chat)
    aside = own.filter(on_branch=False).aggregate(newest=Max("pk", default=0))["newest"]
    return int(max(aside, own.branch().values_list("pk", flat=True).last() or 0))


@admin.register(ToolCall)
class ToolCallAdmin(Inspector[ToolCall]):
    list_display = ["name", "conversation", "message_id", "round", "status", "sent_tokens"]
    list_filter = ["status"]
    list_defer = ["arguments", "said", "echo", "sent", "whole"]
    search_fields = ["name", "arguments"]
    fields = [
        *("name", "status", "conversation", "message", "round", "call_id", "said", "arguments"),
        *("call_tokens", "sent_tokens", "as_sent", "unclipped", "files", "messages"),
    ]

    @admin.display(description=_("Result as sent"))
    def as_sent(self, call: ToolCall) -> str:
        return verbatim(call.sent)

    @admin.display(description=_("Whole result"))
    def unclipped(self, call: ToolCall) -> str:
        return verbatim(call.whole)


@admin.register(Attachment)
class AttachmentAdmin(Inspector[Attachment]):
    list_display = ["id", "file", "conversation", "message_id"]
    list_display_links = ["id", "file"]
    list_defer = ["file__text", "file__places"]
    list_select_related = ["file", "conversation"]
    search_fields = ["file__name"]


@admin.register(Pin)
class PinAdmin(Inspector[Pin]):
    list_display = ["id", "conversation", "active"]
    list_filter = ["active"]
    search_fields = ["text"]
