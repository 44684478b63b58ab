import pytest
from django.urls import reverse

from chat import connections
from chat.actions import conversations
from chat.context.budget import reply_allowance
from chat.models import Connection

HTMX = {"HX-Request": "true"}


@pytest.fixture
def connect(client, model):
    def connect(**fields):
        fields = {"name": "Attic", "url": model.url} | fields
        return client.post(reverse("new-connection", args=["vllm"]), fields, headers=HTMX)

    return connect


@pytest.fixture
def attic(connect, client, model):
    model.key = "sk-secret"
    connect(key=model.key)
    connection = Connection.objects.get(name="Attic")
    client.post(reverse("add-model", args=[connection.pk]), {"name": model.name})
    return connection.language_models.get()


def test_a_key_is_stored_encrypted_and_never_shown(client, attic):
    assert attic.detected_window == 4096  # which took the key
    assert "sk-secret" not in str(Connection.objects.values())
    for url in (reverse("models"), reverse("connection", args=[attic.connection_id])):
        page = client.get(url).text
        assert "Attic" in page
        assert "sk-secret" not in page
        assert attic.connection.sealed_key not in page


def test_a_stored_key_is_kept_but_does_not_follow_a_new_address(client, model, attic):
    url = reverse("connection", args=[attic.connection_id])
    client.post(url, {"name": "Loft", "url": model.url})
    assert Connection.objects.get(name="Loft").key == "sk-secret"
    for extra in ({}, {"test": "yes"}):
        moved = client.post(url, {"name": "Loft", "url": f"{model.root}/else", **extra})
        assert "Enter the key again" in moved.text
    client.post(url, {"name": "Loft", "url": model.url, "forget_key": "on"})
    assert Connection.objects.get(name="Loft").sealed_key == ""


def test_a_key_sealed_under_another_secret_is_asked_for_again(client, owner, settings, attic):
    settings.SECRET_KEY = "another " * 8
    client.force_login(owner)
    assert "The stored key cannot be read" in client.get(reverse("models")).text


@pytest.mark.parametrize(
    "url", ["localhost:8080", "http://", "http://a:b@c", "http://c:port", "http://["]
)
def test_a_bad_address_is_refused(connect, url):
    assert "Enter your server’s address" in connect(url=url).text
    assert not Connection.objects.filter(name="Attic")


def test_a_connection_can_be_tested_before_it_is_saved(connect, model):
    model.key = "sk-secret"
    assert "did not accept the API key" in connect(test="yes", key="sk-wrong").text
    assert "offers 1 model" in connect(test="yes", key="sk-secret").text
    assert not Connection.objects.filter(name="Attic")


def test_testing_finds_a_changed_window_and_asks_for_a_reply(client, model, attic):
    model.window = 9000
    response = client.post(reverse("test-connection", args=[attic.connection_id]), headers=HTMX)
    assert "scripted answered" in response.text
    assert len(model.requests) == 1
    assert "Window of 9,000 tokens, detected" in client.get(reverse("models")).text


def test_the_owners_figures_replace_detected_and_learned_ones(client, attic):
    connections.learn_window(connections.profile_of(attic), 1000)
    client.post(
        reverse("model", args=[attic.pk]), {"window_override": 3000, "reply_allowance": 2900}
    )
    attic.refresh_from_db()
    profile = connections.profile_of(attic)
    assert (profile.window, profile.uses_tools) == (3000, False)
    assert reply_allowance(profile.window, profile.reply_allowance) == 1500


def test_new_chats_start_with_the_default(client, owner, attic):
    assert conversations.start(owner).model is None
    client.post(reverse("make-default", args=[attic.pk]))
    assert conversations.start(owner).model == attic
    client.post(reverse("make-default", args=[connections.startup_model().pk]))
    assert conversations.start(owner).model is None


def test_the_first_model_added_takes_over_from_the_built_in_one(client, settings, model, request):
    settings.MODEL_URL = ""
    assert request.getfixturevalue("attic") == connections.default_model()


def test_a_summarising_model_is_one_of_the_same_connection(client, attic):
    small = attic.connection.language_models.create(name="small")
    for chosen, stored in [(small, small), (connections.startup_model(), None)]:
        client.post(reverse("summariser", args=[attic.connection_id]), {"summariser": chosen.pk})
        assert Connection.objects.get(name="Attic").summariser == stored


def test_a_chat_outlives_its_connection(client, chat, attic):
    picker = reverse("pick-model", args=[chat.pk])
    client.post(picker, {"model": attic.pk})
    chat.refresh_from_db()
    assert connections.resolve(chat).model_id == attic.pk
    client.post(reverse("remove-connection", args=[attic.connection_id]))
    assert connections.resolve(chat).model_id == connections.startup_model().pk
    assert "has been removed" in client.post(picker, {"model": attic.pk}, headers=HTMX).text


def test_a_member_may_pick_a_model_but_not_manage_them(client, member, model, attic):
    client.force_login(member)
    menu = client.get(reverse("pick-model", args=[conversations.start(member).pk])).text
    assert f"Sent to 127.0.0.1:{model.port}" in menu
    assert "Manage models" not in menu
    assert client.get(reverse("models")).status_code == 404
    assert client.post(reverse("remove-model", args=[attic.pk])).status_code == 404
