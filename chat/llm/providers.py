"""Each provider's particulars, as a preset. No other module tests a provider's name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

BUILTIN, COMPATIBLE = "builtin", "compatible"
OLLAMA, LLAMA_CPP, LM_STUDIO, VLLM = "ollama", "llamacpp", "lmstudio", "vllm"
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".ts.net")


@dataclass(frozen=True, slots=True)
class Preset:
    label: str
    url: str = ""
    hosted: bool = False
    builtin: bool = False
    engine: bool = False  # it runs the model itself, and keeps a prompt cache
    domain: str = ""  # if each customer has a host of their own under it
    protocol: str = "openai"  # a module of `protocols`
    probe: str = ""  # a function of `discovery`, for what the list of models does not say
    cloud_suffixes: tuple[str, ...] = ()  # of the models that a local server passes on to a host
    refuses: tuple[str, ...] = ()  # keys of `diagnosis.OPTIONS`, which need not be learned
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    unsigned_call: Mapping[str, Any] | None = None  # the signature for another model's call
    takes_window: bool = False  # it allocates the window that a request names
    buffers_calls: bool = False  # it sends nothing until a tool call is whole


PRESETS = {
    BUILTIN: Preset("", builtin=True, engine=True, extra_body={"return_progress": True}),
    OLLAMA: Preset(
        "Ollama",
        "http://localhost:11434",
        engine=True,
        protocol="ollama",
        probe="ollama",
        cloud_suffixes=("-cloud", ":cloud"),
        takes_window=True,
        buffers_calls=True,
    ),
    LM_STUDIO: Preset("LM Studio", "http://localhost:1234/v1", engine=True),
    LLAMA_CPP: Preset(
        "llama.cpp", "http://localhost:8080/v1", engine=True, extra_body={"return_progress": True}
    ),
    VLLM: Preset("vLLM", "http://localhost:8001/v1", engine=True),
    "openai": Preset("OpenAI", "https://api.openai.com/v1", hosted=True, refuses=("max_tokens",)),
    "anthropic": Preset(
        "Anthropic", "https://api.anthropic.com/v1", hosted=True, protocol="anthropic"
    ),
    "gemini": Preset(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        hosted=True,
        probe="gemini",
        unsigned_call={"google": {"thought_signature": "skip_thought_signature_validator"}},
    ),
    "mistral": Preset(
        "Mistral", "https://api.mistral.ai/v1", hosted=True, refuses=("call_ids", "stream_options")
    ),
    "groq": Preset("Groq", "https://api.groq.com/openai/v1", hosted=True),
    "openrouter": Preset(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        hosted=True,
        # Otherwise it silently cuts out the middle of a long request.
        extra_body={"plugins": [{"id": "context-compression", "enabled": False}]},
    ),
    "azure": Preset(
        "Azure OpenAI",
        "https://RESOURCE.openai.azure.com/openai/v1",
        hosted=True,
        domain=".azure.com",
        refuses=("max_tokens",),
    ),
    COMPATIBLE: Preset("OpenAI-compatible", probe="unknown"),
}


def recognise(url: str) -> str:
    """The provider of a bare address, by its host. A local port proves nothing."""
    for name, preset in PRESETS.items():
        if preset.hosted and f".{host(url)}".endswith(preset.domain or f".{host(preset.url)}"):
            return name
    return COMPATIBLE


def may_be_ollama(url: str) -> bool:
    return host(url).endswith(":11434")


def host(url: str) -> str:
    """The host and port, without any user name or password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def root(url: str) -> str:
    """The address under which a server keeps its own API, beside the OpenAI-compatible one."""
    return url.rstrip("/").removesuffix("/v1")


def is_loopback(url: str) -> bool:
    name = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_hosted(provider: str, url: str, model: str = "") -> bool:
    """Whether a request leaves the owner's machines."""
    if PRESETS[provider].hosted or model.endswith(PRESETS[provider].cloud_suffixes):
        return True
    name = urlsplit(url).hostname or ""
    try:
        return ip_address(name).is_global
    except ValueError:
        return "." in name and not name.endswith(LOCAL_SUFFIXES)
