from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from chat.admin.conversations import summary_status
from chat.context.planner import Step
from chat.models import Compaction, Piece, Summary
from chat.web.pages import markers
from knowledge.inspection import Inspector, verbatim


@admin.register(Compaction)
class CompactionAdmin(Inspector[Compaction]):
    list_display = [
        *("id", "conversation", "trigger", "step_numbers", "tokens_before", "tokens_after"),
        *("model_name", "duration", "failure", "created_at"),
    ]
    list_filter = ["trigger", ("failure", admin.EmptyFieldListFilter), "undone", "created_at"]
    search_fields = ["conversation__title", "model_name", "failure"]
    fieldsets = [
        (None, {"fields": ["conversation", "created_at", "trigger", "steps", "undone"]}),
        (_("Tokens"), {"fields": ["window", "tokens_before", "tokens_after"]}),
        (
            _("Summary"),
            {
                "fields": [
                    *("model_name", "duration", "prompt_tokens", "completion_tokens"),
                    *("failure", "summary", "summary_text", "now"),
                ]
            },
        ),
    ]

    @admin.display(description=_("Steps"))
    def step_numbers(self, compaction: Compaction) -> str:
        return ", ".join(str(n) for n, step in enumerate(Step, 1) if step in compaction.freed)

    @admin.display(description=_("Steps"))
    def steps(self, compaction: Compaction) -> str:
        return format_html_join("", '<span class="step">{} (−{})</span>', markers.steps(compaction))

    @admin.display(description=_("Duration"))
    def duration(self, compaction: Compaction) -> str:
        return gettext("%.1f s") % compaction.seconds if compaction.seconds else "-"

    @admin.display(description=_("Text"))
    def summary_text(self, compaction: Compaction) -> str:
        return verbatim(compaction.summary.text if compaction.summary else "")

    @admin.display(description=_("Now"))
    def now(self, compaction: Compaction) -> str:
        return summary_status(compaction.conversation)


@admin.register(Summary)
class SummaryAdmin(Inspector[Summary]):
    list_display = ["__str__", "conversation", "written", "tokens", "created_at"]
    list_filter = ["written"]
    list_defer = ["text", "lines"]
    search_fields = ["text"]
    fields = ["conversation", "end", "written", "tokens", "created_at", "text"]


@admin.register(Piece)
class PieceAdmin(Inspector[Piece]):
    list_display = [
        *("__str__", "conversation", "merged", "model_name"),
        *("prompt_tokens", "completion_tokens", "created_at"),
    ]
    list_filter = ["merged"]
    list_defer = ["lines"]
    readonly_fields = ["text"]
    exclude = ["lines"]

    @admin.display(description=_("Text"))
    def text(self, piece: Piece) -> str:
        return verbatim("\n".join(statement.text for statement in piece.statements))
