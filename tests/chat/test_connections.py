from datetime import timedelta

import pytest
from django.utils import timezone

from chat import connections, llm
from chat.models import Connection, Conversation, LanguageModel
from chat.runtime import loop

pytestmark = pytest.mark.usefixtures("db", "model")


def resolve(language_model=None):
    return connections.resolve(Conversation(model=language_model))


def prepared():
    loop.run(connections.prepare(resolve()))
    return resolve()


def test_resolving_takes_one_query(model, django_assert_num_queries):
    added = Connection.objects.create(url=model.url).language_models.create(name="added")
    resolve()
    with django_assert_num_queries(2):
        assert (resolve().name, resolve(added).name) == ("scripted", "added")


def test_the_window_is_discovered_unless_it_is_set(model, settings):
    model.window, model.slots, settings.WINDOW = 6000, 1, None
    assert not resolve().ready
    profile = prepared()
    assert (profile.ready, profile.window, profile.slots) == (True, 6000, 1)
    settings.WINDOW = 3000
    assert resolve().window == 3000


def test_a_server_that_is_down_is_asked_again_later(model, settings):
    settings.WINDOW = None
    model.__exit__()
    with pytest.raises(llm.ModelError, match="cannot be reached"):
        prepared()
    assert not resolve().ready


def test_ollama_behind_its_compatible_address_is_spoken_to_natively(model, settings):
    model.ollama, settings.WINDOW = True, None
    profile = prepared()
    assert (profile.endpoint.provider, profile.window) == ("ollama", 4096)


def test_a_learned_window_beats_a_configured_one_until_it_expires():
    for nonsense in (3, 9000):
        connections.learn_window(resolve(), nonsense)
        assert resolve().window == 4096
    connections.learn_window(resolve(), 2000)
    assert resolve().window == 2000
    LanguageModel.objects.update(learned_at=timezone.now() - timedelta(days=2))
    assert resolve().window == 4096


def test_what_was_learned_stays_with_its_own_model(settings):
    connections.learn_window(resolve(), 2000)
    settings.MODEL = "another"
    assert resolve().window == 4096
    settings.MODEL = "scripted"
    assert resolve().window == 2000


def test_the_startup_key_is_not_stored_nor_sent_to_an_earlier_address(model, settings):
    earlier = connections.startup_model()
    settings.MODEL_URL, settings.API_KEY = f"{model.root}/new/v1", "sk-secret"
    endpoint = resolve(earlier).endpoint
    assert (endpoint.url, endpoint.key) == (settings.MODEL_URL, "sk-secret")
    assert earlier.connection.key == ""
    assert {connection.sealed_key for connection in Connection.objects.all()} == {""}


@pytest.mark.parametrize(
    ("name", "shown"), [("big:cloud", {}), ("mine", {"remote_host": "https://ollama.com:443"})]
)
def test_ollamas_cloud_models_have_their_whole_window_and_leave_the_machine(model, name, shown):
    model.ollama = True
    model.pages["/api/show"] = {"model_info": {"gptoss.context_length": 131_072}, **shown}
    ollama = Connection.objects.create(provider="ollama", url=model.root)
    cloud = ollama.language_models.create(name=name)
    loop.run(connections.detect(resolve(cloud)))
    profile = resolve(cloud)
    assert (profile.window, profile.destination) == (131_072, "ollama.com")
    assert (profile.hosted, profile.endpoint.free) == (True, False)


def test_detection_leaves_the_owners_switches_alone(model, settings):
    model.pages["/props"], settings.WINDOW = {"modalities": {"vision": True}}, None
    assert prepared().sees_images
    for features in ({}, {"detected_features": {}}):  # the second as an earlier version stored it
        LanguageModel.objects.update(sees_images=False, uses_tools=False, **features)
        loop.run(connections.detect(resolve()))
        assert (resolve().sees_images, resolve().uses_tools) == (False, False)


def test_a_local_chat_is_never_summarised_by_a_hosted_model(model):
    ollama = Connection.objects.create(provider="ollama", url=model.root)
    large, small, cloud = (ollama.language_models.create(name=n) for n in ("l", "s", "s-cloud"))
    for chosen, used in [(small, small), (cloud, large), (connections.startup_model(), large)]:
        Connection.objects.filter(pk=ollama.pk).update(summariser=chosen)
        assert connections.summariser(resolve(large)).model_id == used.pk
