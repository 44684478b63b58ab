"""Asks a server which models it has, and what their windows are."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from chat.llm.diagnosis import LARGEST_WINDOW, SMALLEST_WINDOW, Kind, diagnose
from chat.llm.errors import ModelError, Rejected
from chat.llm.providers import COMPATIBLE, root
from chat.llm.remedies import explain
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
SEES_IMAGES = re.compile(r"gpt-(4o|4\.1|[5-9])|claude|gemini")
LOAD_SECONDS = 180


@dataclass(frozen=True, slots=True)
class Facts:
    """What a server says of a model. None where it does not say."""

    provider: str
    window: int | None = None
    slots: int | None = None
    uses_tools: bool | None = None
    sees_images: bool | None = None


async def model_names(endpoint: Endpoint) -> list[str]:
    try:
        return sorted(await _cards(endpoint))
    except Rejected as error:
        raise explain(endpoint, diagnose(error)) from None


async def describe(endpoint: Endpoint) -> Facts:
    """Raises `ModelError` only if a request for a reply would fail too."""
    try:
        cards = await _cards(endpoint)
    except Rejected as error:
        # A key may be allowed to chat and not to list models, so only a passing failure counts.
        if (found := diagnose(error)).kind in {Kind.BUSY, Kind.RATE}:
            raise explain(endpoint, found) from None
        cards = {}
    card = cards.get(endpoint.model) or {}
    facts = _from_card(endpoint, card)
    if endpoint.provider == "ollama" or await _is_ollama(endpoint, facts):
        return await _from_ollama(endpoint)
    if endpoint.provider == "gemini":
        native = replace(endpoint, url=endpoint.url.removesuffix("/openai"))
        about = await _ask(native, f"{native.url}/models/{quote(endpoint.model)}")
        facts = replace(facts, window=_window(about.get("inputTokenLimit")))
    elif not endpoint.hosted:
        facts = await _from_llama_cpp(endpoint, facts)
        if not facts.window:
            facts = await _from_lm_studio(endpoint, facts)
    if endpoint.hosted and not facts.window:
        facts = replace(facts, window=await asyncio.to_thread(_published_window, endpoint.model))
    return facts


async def _cards(endpoint: Endpoint) -> dict[str, Json]:
    match endpoint.provider:
        case "ollama":
            url, holder, name = f"{root(endpoint.url)}/api/tags", "models", "name"
        case "anthropic":
            url, holder, name = f"{root(endpoint.url)}/v1/models?limit=1000", "data", "id"
        case _:
            url, holder, name = f"{endpoint.url}/models", "data", "id"
    answer = await fetch(endpoint, url)
    if not isinstance(answer, dict | list):
        raise Rejected(404, "")
    cards = _objects(answer.get(holder) if isinstance(answer, dict) else answer)
    prefix = "models/" if endpoint.provider == "gemini" else ""
    return {str(card[name]).removeprefix(prefix): card for card in cards if name in card}


def _from_card(endpoint: Endpoint, card: Json) -> Facts:
    windows = [_window(_at(card, path)) for path in WINDOW_FIELDS]
    parameters = card.get("supported_parameters")
    return Facts(
        endpoint.provider,
        window=min(filter(None, windows), default=None),
        uses_tools="tools" in parameters if isinstance(parameters, list) else None,
        sees_images=any(_at(card, path) for path in IMAGE_FIELDS)
        or "image" in str(_at(card, "architecture.input_modalities"))
        or (endpoint.hosted and bool(SEES_IMAGES.search(endpoint.model))),
    )


async def _from_llama_cpp(endpoint: Endpoint, facts: Facts) -> Facts:
    props = await _ask(endpoint, f"{root(endpoint.url)}/props?model={quote(endpoint.model)}")
    slots = props.get("total_slots")
    return replace(
        facts,
        window=_window(_at(props, "default_generation_settings.n_ctx")) or facts.window,
        slots=slots if isinstance(slots, int) and slots > 0 else None,
        sees_images=facts.sees_images or bool(_at(props, "modalities.vision")),
    )


async def _from_lm_studio(endpoint: Endpoint, facts: Facts) -> Facts:
    """Only a loaded model has a window. `max_context_length` is just the most it could have."""
    listing = await _ask(endpoint, f"{root(endpoint.url)}/api/v1/models")
    for card in _objects(listing.get("models")):
        for loaded in _objects(card.get("loaded_instances")):
            if endpoint.model in (card.get("key"), loaded.get("id")):
                return replace(
                    facts,
                    window=_window(_at(loaded, "config.context_length")),
                    sees_images=bool(_at(card, "capabilities.vision")),
                )
    return facts


async def _is_ollama(endpoint: Endpoint, facts: Facts) -> bool:
    if endpoint.provider != COMPATIBLE or facts.window:
        return False
    running = await _ask(endpoint, f"{root(endpoint.url)}/api/ps")
    return isinstance(running.get("models"), list)


async def _from_ollama(endpoint: Endpoint) -> Facts:
    """The window that Ollama itself gives the model. The trained one may not fit in memory."""
    api, model = f"{root(endpoint.url)}/api", {"model": endpoint.model}
    try:
        shown = await fetch(endpoint, f"{api}/show", model)
    except Rejected as error:
        raise explain(endpoint, diagnose(error)) from None
    configured = re.search(r"num_ctx\s+(\d+)", str(_at(shown, "parameters")))
    window = await _loaded_window(endpoint) or _window(configured and int(configured[1]))
    if not window:
        await _ask(endpoint, f"{api}/generate", model, LOAD_SECONDS)  # with no prompt, it loads
        window = await _loaded_window(endpoint)
    able = _at(shown, "capabilities")
    return Facts(
        "ollama",
        window,
        slots=1,
        uses_tools="tools" in able if able else None,
        sees_images="vision" in able if able else None,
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
    """A question that only some servers understand."""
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
