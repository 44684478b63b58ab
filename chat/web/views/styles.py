from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

SHEETS = (
    *("base", "controls", "overlays", "layout", "sidebar", "timeline", "prose", "composer"),
    *("files", "tools", "models", "compaction", "search"),
)


@require_safe
@gzip_page
@cache_control(private=True, max_age=365 * 86_400, immutable=True)
def stylesheet(request: HttpRequest) -> HttpResponse:
    """The chat page's stylesheets in one request, since nothing is drawn until all have come."""
    folder: Path = settings.ASSETS / "static/css"
    css = b"\n".join((folder / f"{name}.css").read_bytes() for name in SHEETS)
    return HttpResponse(css, content_type="text/css; charset=utf-8")


urlpatterns = [path("chat.css", stylesheet, name="stylesheet")]
