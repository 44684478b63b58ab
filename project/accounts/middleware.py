from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseRedirect

from chat.web.views.responses import from_htmx


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., Any]
    ) -> HttpResponseRedirect:
        response = super().handle_no_permission(request, view_func)
        if from_htmx(request):
            # Or htmx would follow the redirect, and swap the sign-in page into the chat.
            response.status_code = 401
            response["HX-Refresh"] = "true"
        return response
