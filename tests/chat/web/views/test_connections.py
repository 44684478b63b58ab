import pytest
from django.urls import reverse

from chat import connections
from chat.actions import conversations
from chat.context.budget import reply_allowance
from chat.llm import builtin
from chat.models import Connection
from tests.scripted import Error, Reply
from tests.support.histories import say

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


def test_in_a_container_the_local_presets_point_at_its_host(client, settings):
    settings.MODEL_HOST = "host.docker.internal"
    page = client.get(reverse("new-connection", args=["ollama"])).text
    assert 'value="http://host.docker.internal:11434"' in page


def test_a_connection_can_be_tested_before_it_is_saved(connect, model):
    model.key = "sk-secret"
    assert "did not accept the API key" in connect(test="yes", key="sk-wrong").text
    assert "offers 1 model" in connect(test="yes", key="sk-secret").text
    assert not Connection.objects.filter(name="Attic")


def findings(client, model):
    url = reverse("test-connection", args=[model.connection_id])
    return client.post(url, follow=True).text


def test_a_key_that_the_list_of_models_does_not_need_is_said_to_be_untried(connect, model):
    assert "test again after adding a model" in connect(test="yes", key="sk-wrong").text
    model.key = "sk-secret"
    assert "The key was accepted" in connect(test="yes", key="sk-secret").text


def test_testing_tries_the_key_a_reply_and_a_tool_call(client, model, attic):
    model.window = 9000
    model.script("OK", Reply(calls=[("search_chat", {"query": "ferry"})]))
    page = findings(client, attic)
    for finding in ("key was accepted", "allowance of 2,250 tokens", "took the result"):
        assert finding in page
    assert "Window of 9,000 tokens, detected" in page
    assert [(r.max_tokens, r.messages[-1]["role"]) for r in model.requests] == [
        (2250, "user"),
        (2250, "user"),
        (2250, "tool"),
    ]


def test_testing_reports_the_part_that_fails_in_the_servers_words(client, model, attic):
    assert "did not call one" in findings(client, attic)
    model.script("OK", Reply(calls=[("search_chat", {})]), Error(400, "Bad round."))
    assert "A tool call failed" in (page := findings(client, attic))
    assert "Bad round." in page
    model.takes_tools = False
    assert "does not support tools" in findings(client, attic)
    model.script(Error(401, "The key has expired."))
    assert "The key has expired." in (page := findings(client, attic))
    assert "was accepted" not in page


def test_testing_a_model_keeps_what_was_typed(client, model, attic):
    page = client.post(
        reverse("test-model", args=[attic.pk]), {"window_override": 3000}, follow=True
    )
    assert "Window of 3,000 tokens, as set" in page.text
    assert model.requests[0].max_tokens == 750


def test_a_form_error_keeps_the_typed_key_and_headers(connect):
    page = connect(url="nowhere", key="sk-typed", headers="X-Team: blue").text
    assert 'value="sk-typed"' in page
    assert "X-Team: blue" in page


def test_headers_are_sealed_and_do_not_follow_a_new_address(client, model, attic):
    url, fields = reverse("connection", args=[attic.connection_id]), {"name": "A", "url": model.url}
    for bad in ("no colon", "X-Name: é", "Content-Length: 1"):
        assert "Line 1 is no header" in client.post(url, fields | {"headers": bad}).text
    client.post(url, fields | {"headers": "X-Team: sesame"})
    findings(client, attic)
    assert model.requests[0].headers["x-team"] == "sesame"
    assert "sesame" not in str(Connection.objects.values()) + client.get(url).text
    moved = client.post(url, fields | {"url": f"{model.root}/else", "key": "sk-new"})
    assert "Enter the headers again" in moved.text
    client.post(url, fields | {"forget_headers": "on"})
    assert Connection.objects.get(name="A").headers == {}


def test_mending_a_key_detects_the_models_again(client, connect, model):
    model.key, model.pages["/props"] = "sk-secret", {"modalities": {"vision": True}}
    connect(key="sk-wrong")
    connection = Connection.objects.get(name="Attic")
    client.post(reverse("add-model", args=[connection.pk]), {"name": model.name})
    fields = {"name": "Attic", "url": model.url, "key": model.key}
    client.post(reverse("connection", args=[connection.pk]), fields)
    added = connection.language_models.get()
    assert (added.detected_window, added.sees_images) == (4096, True)


def test_a_connection_to_ollama_is_recognised_again_at_a_new_address(client, model):
    connection = Connection.objects.create(provider="ollama", url=f"{model.root}/old")
    for ollama, address in [(False, model.url), (True, model.root)]:
        model.ollama = ollama
        client.post(reverse("connection", args=[connection.pk]), {"name": "A", "url": address})
        assert "scripted" in client.get(reverse("offered-models", args=[connection.pk])).text


def test_a_name_that_the_server_does_not_list_is_queried(client, attic):
    url = reverse("add-model", args=[attic.connection_id])
    assert "Did you mean “scripted”?" in client.post(url, {"name": "scirpted"}).text
    assert attic.connection.language_models.count() == 1
    client.post(url, {"name": "scirpted", "confirmed": "scirpted"})
    assert attic.connection.language_models.count() == 2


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


def test_the_first_model_takes_the_chats_that_the_built_in_one_never_answered(
    owner, settings, model, request
):
    settings.MODEL_URL = ""
    imported, private = conversations.start(owner), conversations.start(owner)
    say(imported, "Hello", role="assistant", model_name="gpt-4o")
    say(private, "Hello", role="assistant", model_name=builtin.STARTER.name)
    attic = request.getfixturevalue("attic")
    assert list(owner.conversations.filter(model=attic)) == [imported]


def test_a_removed_default_passes_to_a_connected_model_but_not_to_a_hosted_one(
    client, owner, settings, model, request
):
    settings.MODEL_URL = ""
    attic = request.getfixturevalue("attic")
    hosted = Connection.objects.create(provider="openai", url=model.url)
    hosted.language_models.create(name="hosted")
    other, chat = attic.connection.language_models.create(name="other"), conversations.start(owner)
    for removed, heir in [(attic, other), (other, None)]:
        client.post(reverse("remove-model", args=[removed.pk]))
        chat.refresh_from_db()
        assert chat.model == connections.default_model() == heir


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
