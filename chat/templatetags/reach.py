from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

LABELS = {
    "summary": _("In the summary"),
    "files": _("No longer sent"),
    "results": _("Result no longer sent"),
    "activity": _("No longer sent"),
}


@register.inclusion_tag("chat/reach_tag.html", takes_context=True)
def reach_tag(context: template.Context, kind: str, position: int) -> dict[str, Any]:
    """A quiet tag, shown once the context's `reach` has passed `position`.

    It is always in the page, so that static/js/reach.js can keep it right with no new render.
    """
    passed = position < getattr(context.get("reach"), kind, 0)
    return {"kind": kind, "position": position, "label": LABELS[kind], "passed": passed}
