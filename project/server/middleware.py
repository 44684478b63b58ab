from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin


class CompressPages(GZipMiddleware):
    """Compresses pages, but not downloads, which are large and mostly compressed already."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type", "").startswith("text/html"):
            return super().process_response(request, response)
        return response


class NeverCache(MiddlewareMixin):
    """Forbids caching unless a view asks for it, as a cached page would outlive erasure."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response
