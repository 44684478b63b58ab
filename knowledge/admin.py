from django.contrib import admin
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
    readonly_fields = ["whole_text"]
    exclude = ["base", "places", "text"]

    @admin.display(description=_("Text"))
    def whole_text(self, file: File) -> str:
        return verbatim(file.text)
