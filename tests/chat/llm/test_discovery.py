import pytest

from chat.llm import discovery, providers
from chat.llm.values import Endpoint
from chat.runtime import loop


@pytest.mark.parametrize(
    ("provider", "card", "window"),
    [
        ("vllm", {"max_model_len": 6000}, 6000),
        ("anthropic", {"max_input_tokens": 200_000, "max_tokens": 8000}, 200_000),
        ("openrouter", {"context_length": 99_000, "top_provider": {"context_length": 9000}}, 9000),
        ("groq", {"context_window": 7000}, 7000),
        ("mistral", {"max_context_length": 5000}, 5000),
        ("llamacpp", {"meta": {"n_ctx": 3000, "n_ctx_train": 90_000}}, 3000),
        ("llamacpp", {"meta": {"n_ctx_train": 90_000}}, None),
        ("compatible", {"max_model_len": "many", "context_length": 0}, None),
    ],
)
def test_the_window_is_read_from_the_list_of_models(model, endpoint, provider, card, window):
    model.pages["/v1/models"] = {"data": [{"id": "other"}, {"id": model.name, **card}]}
    assert loop.run(discovery.describe(endpoint(provider))).window == window


def test_llama_cpp_tells_its_window_and_slots(model, endpoint):
    model.pages["/props"] = {"default_generation_settings": {"n_ctx": 3000}, "total_slots": 1}
    facts = loop.run(discovery.describe(endpoint()))
    assert (facts.window, facts.slots) == (3000, 1)


def test_lm_studio_gives_the_loaded_window(model, endpoint):
    loaded = [{"config": {"context_length": 3000}}]
    card = {"key": model.name, "max_context_length": 90_000, "loaded_instances": loaded}
    model.reports_window, model.pages["/api/v1/models"] = False, {"models": [card]}
    assert loop.run(discovery.describe(endpoint("lmstudio"))).window == 3000


def test_lm_studio_is_made_to_load_the_model_to_tell_its_window(model, endpoint):
    def listing():
        loaded = [{"config": {"context_length": 4096}}] if model.requests else []
        card = {"key": model.name, "loaded_instances": loaded, "capabilities": {"vision": True}}
        return {"models": [card]}

    model.reports_window, model.pages["/api/v1/models"] = False, listing
    facts = loop.run(discovery.describe(endpoint()))
    assert (facts.provider, facts.window, facts.sees_images) == ("lmstudio", 4096, True)


def test_openais_window_is_its_limit_on_input(model):
    openai = Endpoint("openai", model.url, "gpt-5-mini", 0, hosted=True)
    assert loop.run(discovery.describe(openai)).window == 272_000


def test_a_server_that_is_no_longer_ollama_is_recognised_again(model, endpoint):
    facts = loop.run(discovery.describe(endpoint("ollama")))
    assert (facts.provider, facts.window) == ("compatible", 4096)


def test_gemini_is_asked_on_its_native_api(model):
    model.pages["/v1beta/models/flash"] = {"inputTokenLimit": 900_000}
    gemini = Endpoint("gemini", f"{model.root}/v1beta/openai", "flash", 0, hosted=True)
    assert loop.run(discovery.describe(gemini)).window == 900_000


def test_a_hosted_model_that_does_not_say_gets_its_published_window(model):
    openai = Endpoint("openai", model.url, "gpt-4o", 0, hosted=True)
    assert loop.run(discovery.describe(openai)).window == 128_000


def test_ollama_loads_the_model_to_tell_its_window(model, endpoint):
    def load():
        del model.pages["/api/ps"]
        return {}

    model.ollama, model.takes_tools = True, False
    model.pages = {"/api/ps": {"models": []}, "/api/generate": load}
    facts = loop.run(discovery.describe(endpoint("ollama")))
    assert (facts.window, facts.uses_tools) == (4096, False)


@pytest.mark.parametrize(
    ("url", "hosted"),
    [
        ("http://localhost:8080/v1", False),
        ("http://[::1]:8080/v1", False),
        ("http://192.168.1.4/v1", False),
        ("http://attic.local/v1", False),
        ("https://models.example.org/v1", True),
    ],
)
def test_an_address_tells_whether_a_chat_leaves_the_owners_machines(url, hosted):
    assert providers.is_hosted("compatible", url) == hosted
