"""What all admin pages share: they only show, and no list reads a whole table."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar

from django.contrib import admin
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

M = TypeVar("M", bound=Model)

COUNTED = 1_000
SEARCHED = 50_000
SHOWN_CHARACTERS = 200_000


class ShortPaginator(Paginator[Any]):
    object_list: QuerySet[Any]

    @cached_property
    def count(self) -> int:
        return self.object_list.values("pk")[:COUNTED].count()


class ShortList(ChangeList):
    model_admin: "Inspector[Any]"

    def get_queryset(self, *args: Any, **kwargs: Any) -> QuerySet[Any]:
        return super().get_queryset(*args, **kwargs).defer(*self.model_admin.list_defer)

    def older(self) -> str:
        """Return the query string for older records, if the count stopped short of them."""
        if self.result_count < COUNTED:
            return ""
        age = self.model_admin.age
        last = self.queryset.values_list(age, flat=True)[COUNTED - 1]
        return self.get_query_string({f"{age}__lt": str(last)}, [PAGE_VAR])


class Inspector(admin.ModelAdmin[M]):
    """A read-only admin, as an edit here would bypass the summaries, the index and open tabs."""

    age = "id"  # The indexed field that grows with time.
    list_defer: Sequence[str] = ()
    change_list_template = "admin/short_list.html"
    paginator = ShortPaginator
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    view_on_site = False
    search_help_text = format_lazy(
        _("Searches the newest {count:,} that match the filters."), count=SEARCHED
    )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return ShortList

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return [f"-{self.age}"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        if search_term:
            ages = queryset.order_by(f"-{self.age}").values_list(self.age, flat=True)
            for too_old in ages[SEARCHED : SEARCHED + 1]:
                queryset = queryset.filter(**{f"{self.age}__gt": too_old})
        return super().get_search_results(request, queryset, search_term)


def verbatim(text: str) -> str:
    shown = text[:SHOWN_CHARACTERS]
    if left_out := len(text) - len(shown):
        shown += "\n" + gettext("[Characters not shown: %d]") % left_out
    return format_html('<pre class="verbatim" tabindex="0">{}</pre>', shown) if text else "-"


def list_link(model: type[Model], label: object, **filters: Any) -> str:
    address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return format_html('<a href="{}?{}">{}</a>', address, urlencode(filters), label)
