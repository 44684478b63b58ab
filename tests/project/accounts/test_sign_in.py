import time

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from chat.actions import conversations
from project.accounts import links

PASSWORD = "a long walk by the canal"


@pytest.fixture
def member(member):
    member.set_password(PASSWORD)
    member.save()
    return member


def sign_in(client, password, **extra):
    return client.post("/accounts/sign-in/", {"username": "member", "password": password}, **extra)


def test_a_link_signs_in_once(stranger, owner):
    link = links.sign_in(owner)
    assert stranger.get(link).url == "/"
    assert get_user(stranger) == owner

    second = Client().get(link)
    assert second.status_code == 403
    assert "longthread link" in second.text


def test_a_spent_link_takes_its_signed_in_user_home(stranger, owner):
    link = links.sign_in(owner)
    stranger.get(link)
    assert stranger.get(link).url == "/"


def test_a_link_expires_after_a_day(stranger, owner, monkeypatch):
    link, tomorrow = links.sign_in(owner), time.time() + 86_401
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert stranger.get(link).status_code == 403


@pytest.mark.parametrize("query", ["", "?sesame=", "?sesame=AAAA", "?sesame=%00%ff", "?sesame=é"])
def test_a_damaged_link_is_explained(stranger, query):
    assert "no longer works" in stranger.get(f"/accounts/enter/{query}").text


def test_a_password_signs_in(stranger, member):
    assert sign_in(stranger, PASSWORD).url == "/"


def test_five_wrong_passwords_pause_sign_in_from_that_address(stranger, member):
    for _ in range(5):
        sign_in(stranger, "wrong")
    refused = sign_in(stranger, PASSWORD)
    assert refused.status_code == 429
    assert "15 minutes" in refused.text
    assert not get_user(stranger).is_authenticated
    assert sign_in(stranger, PASSWORD, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_an_owner_who_came_by_link_sets_a_password_without_the_old_one(stranger, owner):
    stranger.get(links.sign_in(owner))
    stranger.post("/accounts/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)
    assert "old_password" in stranger.get("/accounts/password/").text


def test_changing_a_password_takes_the_old_one_and_ends_other_sessions(member_client, stranger):
    sign_in(stranger, PASSWORD)
    new = {"new_password1": "another way home", "new_password2": "another way home"}
    assert member_client.post("/accounts/password/", new).status_code == 200
    assert get_user(stranger).is_authenticated

    member_client.post("/accounts/password/", {**new, "old_password": PASSWORD})
    assert get_user(member_client).is_authenticated
    assert not get_user(stranger).is_authenticated


def test_signing_out_ends_the_session(client):
    assert client.post("/accounts/sign-out/").url == "/accounts/sign-in/"
    assert not get_user(client).is_authenticated


def test_a_signed_out_page_is_told_to_reload(stranger):
    response = stranger.get("/accounts/password/", headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Refresh"]) == (401, "true")


def test_a_session_that_has_run_out_signs_nobody_in(client):
    assert client.get("/accounts/password/").status_code == 200
    Session.objects.update(expire_date=timezone.now())
    assert client.get("/accounts/password/").url.startswith("/accounts/sign-in/")


def test_a_garbled_session_cookie_leads_to_the_sign_in_page(stranger):
    response = stranger.get("/", headers={"Cookie": r'longthread_session="abcdefgh\000ijk"'})
    assert response.url.startswith("/accounts/sign-in/")


def test_a_name_may_be_typed_in_any_case_and_is_locked_out_in_all(stranger, member):
    member.username = "Émile"
    member.save()

    def attempt(name, password):
        return Client().post("/accounts/sign-in/", {"username": name, "password": password})

    assert attempt("éMILE", PASSWORD).url == "/"
    for name in ("émile", "ÉMILE", "Émile", "éMile", "émilE"):
        attempt(name, "wrong")
    assert attempt("ÉMILe", PASSWORD).status_code == 429


def test_signing_in_leads_on_to_ones_own_chat_but_not_to_the_last_persons(member, chat):
    own = conversations.start(member).get_absolute_url()
    for asked, reached in [(own, own), (chat.get_absolute_url(), "/")]:
        assert sign_in(Client(), PASSWORD, query_params={"next": asked}).url == reached
