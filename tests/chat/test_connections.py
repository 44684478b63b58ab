from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from chat import connections, llm
from chat.llm.values import ChatMessage, Request, ToolSchema
from chat.models import Connection, LanguageModel
from chat.runtime import loop

pytestmark = pytest.mark.usefixtures("db", "model")


def resolve(language_model=None):
    return connections.resolve(SimpleNamespace(model_id=language_model and language_model.pk))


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


def test_a_model_that_refused_tools_is_offered_none(model):
    model.takes_tools = False
    assert resolve().uses_tools
    request = Request((ChatMessage("user", "Hello"),), 200, (ToolSchema("look", "", {}),))
    assert loop.run(llm.complete(resolve().endpoint, request)).text == "Noted."
    assert not resolve().uses_tools


def test_a_local_chat_is_never_summarised_by_a_hosted_model(model):
    ollama = Connection.objects.create(provider="ollama", url=model.root)
    large, small, cloud = (ollama.language_models.create(name=n) for n in ("l", "s", "s-cloud"))
    for chosen, used in [(small, small), (cloud, large), (connections.startup_model(), large)]:
        Connection.objects.filter(pk=ollama.pk).update(summariser=chosen)
        assert connections.summariser(resolve(large)).model_id == used.pk
