"""The ways in, which are the only pages that a stranger sees, and one's own password."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from sesame.backends import ModelBackend as LinkBackend

from chat.models import Conversation
from chat.web.views.access import signed_in
from project.accounts import actions, links
from project.accounts.forms import SignInForm
from project.accounts.models import ResetLink

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_success_url(self) -> str:
        """Go on to the page that was asked for, unless it is a chat that this person cannot open.

        A tab that was signed out asks for the chat of whoever used it before.
        """
        url = super().get_success_url()
        route = is_valid_path(url)
        if route and route.url_name in ("chat", "message"):
            own = Conversation.objects.filter(pk=route.kwargs["id"], owner=self.request.user.pk)
            return url if own.exists() else "/"
        return url


@login_not_required
@require_GET
def enter(request: HttpRequest) -> HttpResponse:
    # Not through authenticate(), where a spent link would count as a guessed password.
    if user := LinkBackend().authenticate(request, sesame=request.GET.get("sesame")):
        login(request, user, BACKEND)
        request.session["by_link"] = True
    return redirect("/") if request.user.is_authenticated else spent_link(request)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = links.open_invitation(token)
    if invitation is None:
        return spent_link(request)
    form = UserCreationForm[User](request.POST or None)
    if form.is_valid():
        login(request, actions.accept(invitation, form), BACKEND)
        return redirect("/")
    return render(request, "accounts/join.html", {"form": form})


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = "/"

    def get_user(self, uidb64: str) -> Any:
        """Return the person named in the address, if they have a link, and check against that."""
        user = super().get_user(uidb64)
        if link := ResetLink.objects.filter(user=user, user__is_active=True).first():
            self.token_generator = links.ResetTokens(link)
            return user
        return None

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        actions.password_changed(form.user)
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not context["validlink"]:
            return spent_link(self.request)
        return super().render_to_response(context, **options)


def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    # An owner who came by link has no password yet, or has forgotten it.
    kind = SetPasswordForm if request.session.get("by_link") else PasswordChangeForm
    form = kind(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("by_link", None)
        actions.password_changed(user)
        messages.success(request, _("Your password is saved. Other devices are signed out."))
        return redirect("password")
    return render(request, "accounts/password.html", {"form": form})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")


def spent_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=HTTPStatus.FORBIDDEN)
