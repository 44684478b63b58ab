"""Asks a server which models it has, and what their windows are."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from chat.llm import protocols
from chat.llm.diagnosis import LARGEST_WINDOW, SMALLEST_WINDOW, Kind, diagnose
from chat.llm.errors import ModelError, Rejected
from chat.llm.explanations import explain
from chat.llm.providers import CLOUD, COMPATIBLE, LLAMA_CPP, LM_STUDIO, OLLAMA, VLLM, host, root
from chat.llm.transport import Json, fetch
from chat.llm.values import Endpoint

WINDOW_FIELDS = (
    "max_model_len",  # vLLM
    "max_input_tokens",  # Anthropic, LiteLLM
    "context_length",  # OpenRouter
    "top_provider.context_length",
    "context_window",  # Groq
    "max_context_length",  # Mistral
    "meta.n_ctx",  # llama.cpp
)
IMAGE_FIELDS = ("capabilities.vision", "capabilities.image_input.supported", "modalities.vision")
SEES_IMAGES = re.compile(r"gpt-(4o|4\.1|[5-9])|claude|gemini|kimi-k(2\.[5-9]|[3-9])")
THINKS = re.compile(
    r"\bo\d|gpt-([5-9]|oss)|gemini|claude|grok|magistral|deepseek|kimi|reason|think|\br1\b",
    re.IGNORECASE,
)
LOAD_SECONDS = 180


@dataclass(frozen=True, slots=True)
class Facts:
    """What a server says of a model. None where it does not say."""

    provider: str
    window: int | None = None
    slots: int | None = None
    uses_tools: bool | None = None
    sees_images: bool | None = None
    thinks: bool = False
    remote_host: str = ""  # to which the server passes the model's requests on


async def model_names(endpoint: Endpoint) -> list[str]:
    try:
        return sorted(await _cards(endpoint))
    except Rejected as error:
        raise explain(endpoint, diagnose(error)) from None


async def is_ollama(endpoint: Endpoint) -> bool:
    running = await _ask(endpoint, f"{root(endpoint.url)}/api/ps")
    return isinstance(running.get("models"), list)


async def describe(endpoint: Endpoint) -> Facts:
    """Ask the server about a model. Raises `ModelError` only if a reply would fail too."""
    try:
        cards = await _cards(endpoint)
    except Rejected as error:
        # A key may be allowed to chat and not to list models, so only a passing failure counts.
        if (found := diagnose(error)).kind in {Kind.BUSY, Kind.RATE}:
            raise explain(endpoint, found) from None
        if found.kind == Kind.NOT_FOUND and endpoint.preset.probe == "ollama":  # It is no longer.
            return await describe(replace(endpoint, provider=COMPATIBLE))
        cards = {}
    facts = _from_card(endpoint, cards.get(endpoint.model) or {})
    probes = {"ollama": _from_ollama, "gemini": _from_gemini, "unknown": _from_unknown}
    facts = await probes.get(endpoint.preset.probe, _from_local_server)(endpoint, facts)
    if endpoint.hosted and not facts.window:
        window = await asyncio.to_thread(_published_window, endpoint.model)
        facts = replace(facts, window=endpoint.preset.input_limits.get(window or 0, window))
    return facts


async def _cards(endpoint: Endpoint) -> dict[str, Json]:
    answer = await fetch(endpoint, protocols.WIRES[endpoint.preset.protocol].models_url(endpoint))
    if isinstance(answer, dict):
        answer = answer.get("data") or answer.get("models")
    elif not isinstance(answer, list):
        raise Rejected(404, "")
    prefix = "models/" if endpoint.preset.probe == "gemini" else ""
    cards = {card.get("id") or card.get("name"): card for card in _objects(answer)}
    return {str(name).removeprefix(prefix): card for name, card in cards.items() if name}


def _from_card(endpoint: Endpoint, card: Json) -> Facts:
    windows = [_window(_at(card, path)) for path in WINDOW_FIELDS]
    parameters = card.get("supported_parameters")
    is_vllm = endpoint.preset.probe == "unknown" and card.get("owned_by") == "vllm"
    return Facts(
        VLLM if is_vllm else endpoint.provider,
        window=min(filter(None, windows), default=None),
        uses_tools="tools" in parameters if isinstance(parameters, list) else None,
        thinks=isinstance(parameters, list) and "reasoning" in parameters,
        sees_images=any(_at(card, path) for path in IMAGE_FIELDS)
        or "image" in str(_at(card, "architecture.input_modalities"))
        or (endpoint.hosted and bool(SEES_IMAGES.search(endpoint.model))),
    )


async def _from_gemini(endpoint: Endpoint, facts: Facts) -> Facts:
    native = replace(endpoint, url=endpoint.url.removesuffix("/openai"))
    about = await _ask(native, f"{native.url}/models/{quote(endpoint.model)}")
    return replace(facts, window=_window(about.get("inputTokenLimit")))


async def _from_local_server(endpoint: Endpoint, facts: Facts) -> Facts:
    if endpoint.hosted:
        return facts
    facts = await _from_llama_cpp(endpoint, facts)
    return facts if facts.window else await _from_lm_studio(endpoint, facts)


async def _from_llama_cpp(endpoint: Endpoint, facts: Facts) -> Facts:
    props = await _ask(endpoint, f"{root(endpoint.url)}/props?model={quote(endpoint.model)}")
    slots = props.get("total_slots")
    return replace(
        facts,
        provider=LLAMA_CPP if "default_generation_settings" in props else facts.provider,
        window=_window(_at(props, "default_generation_settings.n_ctx")) or facts.window,
        slots=slots if isinstance(slots, int) and slots > 0 else None,
        sees_images=facts.sees_images or bool(_at(props, "modalities.vision")),
    )


async def _from_lm_studio(endpoint: Endpoint, facts: Facts, load: bool = True) -> Facts:
    """Read the loaded instance's window. `max_context_length` is only the most it could have."""
    listing = await _ask(endpoint, f"{root(endpoint.url)}/api/v1/models")
    for card in _objects(listing.get("models")):
        instances = _objects(card.get("loaded_instances"))
        named = [each for each in instances if each.get("id") == endpoint.model]
        if not named and card.get("key") != endpoint.model:
            continue
        if load and not instances:  # A request loads it, with the window that chats will get.
            hello = [{"role": "user", "content": "Hi"}]
            body = {"model": endpoint.model, "messages": hello, "max_tokens": 1}
            await _ask(endpoint, f"{endpoint.url}/chat/completions", body, LOAD_SECONDS)
            return await _from_lm_studio(endpoint, facts, load=False)
        return replace(
            facts,
            provider=LM_STUDIO,
            window=_window(_at([*named, *instances, {}][0], "config.context_length")),
            sees_images=bool(_at(card, "capabilities.vision")),
            thinks=bool(_at(card, "capabilities.reasoning")),
        )
    return facts


async def _from_unknown(endpoint: Endpoint, facts: Facts) -> Facts:
    """Recognise Ollama behind its OpenAI-compatible address."""
    found = not facts.window and await is_ollama(endpoint)
    return await (_from_ollama if found else _from_local_server)(endpoint, facts)


async def _from_ollama(endpoint: Endpoint, facts: Facts) -> Facts:
    """Read the window that Ollama gives the model. The trained one may not fit in memory."""
    api, model = f"{root(endpoint.url)}/api", {"model": endpoint.model}
    try:
        shown = await fetch(endpoint, f"{api}/show", model)
    except Rejected as error:
        raise explain(endpoint, diagnose(error)) from None
    remote = host(str(_at(shown, "remote_host") or "")).removesuffix(":443")
    if remote or endpoint.model.endswith(CLOUD):  # It runs at its maximum, and is never loaded.
        info = _at(shown, "model_info") or {}
        window = _window(next((info[key] for key in info if key.endswith(".context_length")), None))
    else:
        configured = re.search(r"num_ctx\s+(\d+)", str(_at(shown, "parameters")))
        window = await _loaded_window(endpoint) or _window(configured and int(configured[1]))
        if not window:
            await _ask(
                endpoint, f"{api}/generate", model, LOAD_SECONDS
            )  # No prompt: it only loads.
            window = await _loaded_window(endpoint)
    able = _at(shown, "capabilities")
    return Facts(
        OLLAMA,
        window,
        slots=1,
        uses_tools="tools" in able if able else None,
        sees_images="vision" in able if able else None,
        thinks="thinking" in (able or ()),
        remote_host=remote,
    )


async def _loaded_window(endpoint: Endpoint) -> int | None:
    running = await _ask(endpoint, f"{root(endpoint.url)}/api/ps")
    for card in _objects(running.get("models")):
        if card.get("name") in (endpoint.model, f"{endpoint.model}:latest"):
            return _window(card.get("context_length"))
    return None


def _published_window(model: str) -> int | None:
    from genai_prices import Usage, calc_price

    with suppress(LookupError):
        return _window(calc_price(Usage(), model).model.context_window)
    return None


async def _ask(endpoint: Endpoint, url: str, body: Json | None = None, seconds: int = 5) -> Json:
    """Fetch what only some servers offer. The result is empty on any failure."""
    with suppress(Rejected, ModelError):
        if isinstance(answer := await fetch(endpoint, url, body, seconds), dict):
            return answer
    return {}


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _window(value: Any) -> int | None:
    return value if isinstance(value, int) and SMALLEST_WINDOW <= value <= LARGEST_WINDOW else None
