from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from sesame.utils import get_user


@login_not_required
def enter(request: HttpRequest) -> HttpResponse:
    if user := get_user(request, update_last_login=False):
        login(request, user)
    return redirect("/")
