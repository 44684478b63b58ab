from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

LABELS = {
    "files": _("No longer sent"),
    "results": _("Result no longer sent"),
    "activity": _("No longer sent"),
}


@register.inclusion_tag("chat/cutoff_tag.html", takes_context=True)
def cutoff_tag(context: template.Context, kind: str, position: int) -> dict[str, Any]:
    """A quiet tag, shown once the context's `cutoffs` have passed `position`.

    It is always in the page, so that static/js/cutoffs.js can keep it right with no new render.
    """
    passed = position < getattr(context.get("cutoffs"), kind, 0)
    return {"kind": kind, "position": position, "label": LABELS[kind], "passed": passed}
