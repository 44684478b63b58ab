from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from knowledge.inspection import Inspector, verbatim
from knowledge.models import File


@admin.register(File)
class FileAdmin(Inspector[File]):
    list_display = [
        "name",
        "kind",
        "status",
        "size",
        "tokens",
        "excluded",
        "searched",
        "created_at",
    ]
    list_filter = ["status", "kind", "excluded", "searched"]
    list_defer = ["text", "places"]
    search_fields = ["name"]
    readonly_fields = ["chat", "owner", "whole_text"]
    exclude = ["base", "places", "text"]

    @admin.display(description=_("Chat"))
    def chat(self, file: File) -> str:
        chat = file.base.conversation
        address = reverse("admin:chat_conversation_change", args=[chat.pk])
        return format_html('<a href="{}">{}</a>', address, chat)

    @admin.display(description=_("Owner"))
    def owner(self, file: File) -> str:
        return str(file.base.owner)

    @admin.display(description=_("Text"))
    def whole_text(self, file: File) -> str:
        return verbatim(file.text)
