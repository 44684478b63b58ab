import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from chat.actions import conversations, files
from chat.models import Message
from chat.runtime import events
from knowledge.models import Blob
from project.accounts.models import Invitation

PASSWORD = "a long walk by the canal"


def shown_link(response):
    return re.search(r'readonly value="([^"]+)"', response.text)[1]


def join(link, name, password=PASSWORD):
    client = Client()
    form = {"username": name, "password1": password, "password2": password}
    return client, client.post(link, form)


def reset(link):
    client = Client()
    page = client.get(link, follow=True)
    form = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    client.post(page.request["PATH_INFO"], form)
    return client


@pytest.fixture
def invitation(client):
    return shown_link(client.post("/accounts/invitations/", {"name": "Ada"}, follow=True))


@pytest.fixture
def sockets_ended(monkeypatch):
    ended = set()
    monkeypatch.setattr(events, "access_ended", ended.add)
    return ended


def test_an_invitation_makes_one_ordinary_account(invitation):
    ada = get_user(join(invitation, "ada")[0])
    assert (ada.username, ada.is_staff, ada.is_superuser) == ("ada", False, False)
    assert join(invitation, "eve")[1].status_code == 403
    assert not User.objects.filter(username="eve").exists()


@pytest.mark.parametrize(("name", "password"), [("OWNER", PASSWORD), ("ada", "password")])
def test_a_taken_name_or_weak_password_does_not_spend_the_invitation(invitation, name, password):
    assert "errorlist" in join(invitation, name, password)[1].text
    assert join(invitation, "ada")[1].url == "/"


def test_an_invitation_expires(invitation):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(invitation, "ada")[1].status_code == 403


def test_a_withdrawn_invitation_is_refused(client, invitation):
    client.post(f"/accounts/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert join(invitation, "ada")[1].status_code == 403


def test_an_invitations_id_is_not_enough(invitation):
    assert join(f"/accounts/join/{Invitation.objects.get().pk.hex}/", "eve")[1].status_code == 403


def test_links_name_the_public_address(client, settings):
    settings.URL = "https://chat.example.com"
    page = client.post("/accounts/invitations/", follow=True)
    assert shown_link(page).startswith("https://chat.example.com/accounts/join/")


def test_a_reset_link_works_once_and_ends_old_sessions(
    client, member, member_client, sockets_ended
):
    link = shown_link(client.post(f"/accounts/people/{member.pk}/reset-link/"))
    assert get_user(reset(link)) == member
    assert not get_user(member_client).is_authenticated
    assert sockets_ended == {member.pk}
    assert not get_user(reset(link)).is_authenticated


def test_deactivation_ends_sessions_for_good_and_voids_reset_links(
    client, member, member_client, sockets_ended
):
    link = shown_link(client.post(f"/accounts/people/{member.pk}/reset-link/"))
    client.post(f"/accounts/people/{member.pk}/deactivate/")
    assert sockets_ended == {member.pk}
    assert Client().get(link, follow=True).status_code == 403

    client.post(f"/accounts/people/{member.pk}/reactivate/")
    member.refresh_from_db()
    assert member.is_active
    assert not get_user(member_client).is_authenticated
    assert not get_user(reset(link)).is_authenticated


def test_a_new_reset_link_voids_the_one_before(client, member):
    first, second = (
        shown_link(client.post(f"/accounts/people/{member.pk}/reset-link/")) for _ in range(2)
    )
    assert not get_user(reset(first)).is_authenticated
    assert get_user(reset(second)) == member


def test_a_link_that_would_switch_accounts_says_so(client, member, invitation):
    link = shown_link(client.post(f"/accounts/people/{member.pk}/reset-link/"))
    for address in (invitation, link):
        assert "You are signed in as owner" in client.get(address, follow=True).text
        assert "You are signed in" not in Client().get(address, follow=True).text


@pytest.mark.parametrize("route", ["sign out", "admin log out", "admin password", "join"])
def test_open_tabs_close_however_a_session_ends(client, owner, invitation, sockets_ended, route):
    User.objects.update(password=make_password("the old one"))
    client.force_login(User.objects.get())
    sockets_ended.clear()
    new = {"old_password": "the old one", "new_password1": PASSWORD, "new_password2": PASSWORD}
    address, form = {
        "sign out": ("/accounts/sign-out/", {}),
        "admin log out": ("/admin/logout/", {}),
        "admin password": ("/admin/password_change/", new),
        "join": (invitation, {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}),
    }[route]
    client.post(address, form)
    assert sockets_ended == {owner.pk}


@pytest.mark.parametrize("action", ["deactivate", "erase"])
def test_the_owner_cannot_be_locked_out(client, owner, action):
    assert "cannot be deactivated" in client.post(f"/accounts/people/{owner.pk}/{action}/").text
    assert get_user(client) == owner


def test_erasing_a_person_leaves_nothing_of_theirs_and_all_of_the_others(client, member, chat):
    theirs = conversations.start(member)
    for conversation in (chat, theirs):
        conversation.messages.create(depth=0, role="user", text=f"Said by {conversation.owner}")
    files.attach(theirs, "notes.txt", b"Said by member, in a file")

    client.post(f"/accounts/people/{member.pk}/erase/")

    assert not User.objects.filter(username="member").exists()
    assert [message.text for message in Message.objects.all()] == ["Said by owner"]
    assert not Blob.objects.exists()
