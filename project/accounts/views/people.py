"""The owner's page of people and invitations."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chat.runtime.errors import Refusal
from chat.web.views.access import owner_only
from chat.web.views.responses import go_to
from project.accounts import actions, links
from project.accounts.models import Invitation

PAGE_SIZE = 100

InvitationForm = modelform_factory(Invitation, fields=["name"])


@owner_only
def people(request: HttpRequest) -> HttpResponse:
    users = User.objects.order_by("-is_superuser", "username")
    invitations = [
        (invitation, _absolute(request, links.invitation_path(invitation)))
        for invitation in Invitation.objects.open().order_by("-expires_at")
    ]
    context = {
        "people": Paginator(users, PAGE_SIZE).get_page(request.GET.get("page")),
        "invitations": invitations,
        "public_address": settings.URL,
    }
    return render(request, "accounts/people.html", context)


@owner_only
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        raise Refusal(_("That name cannot be stored. Use up to 150 ordinary characters."))
    form.save()
    return redirect("people")


@owner_only
@require_POST
def withdraw(request: HttpRequest, invitation: UUID) -> HttpResponse:
    Invitation.objects.filter(pk=invitation).delete()
    return redirect("people")


@owner_only
@require_POST
def reset_link(request: HttpRequest, person: int) -> HttpResponse:
    user = get_object_or_404(User, pk=person, is_active=True)
    context = {"person": user, "link": _absolute(request, links.reset_path(user))}
    return render(request, "accounts/reset_link.html", context)


@owner_only
@require_POST
def deactivate(request: HttpRequest, person: int) -> HttpResponse:
    actions.deactivate(get_object_or_404(User, pk=person))
    return redirect("people")


@owner_only
@require_POST
def reactivate(request: HttpRequest, person: int) -> HttpResponse:
    actions.reactivate(get_object_or_404(User, pk=person))
    return redirect("people")


@owner_only
@require_POST
def erase(request: HttpRequest, person: int) -> HttpResponse:
    actions.erase(get_object_or_404(User, pk=person))
    messages.success(request, _("The account and all its chats are erased."))
    return go_to(request, reverse("people"))


def _absolute(request: HttpRequest, path: str) -> str:
    return settings.URL + path if settings.URL else request.build_absolute_uri(path)
