"""The servers that have a preset, and where a request to one goes."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

BUILTIN = "builtin"
COMPATIBLE = "compatible"
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".ts.net")


@dataclass(frozen=True, slots=True)
class Preset:
    label: str
    url: str
    hosted: bool = False


PRESETS = {
    "ollama": Preset("Ollama", "http://localhost:11434"),
    "lmstudio": Preset("LM Studio", "http://localhost:1234/v1"),
    "llamacpp": Preset("llama.cpp", "http://localhost:8080/v1"),
    "vllm": Preset("vLLM", "http://localhost:8001/v1"),
    "openai": Preset("OpenAI", "https://api.openai.com/v1", hosted=True),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", hosted=True),
    "gemini": Preset(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", hosted=True
    ),
    "mistral": Preset("Mistral", "https://api.mistral.ai/v1", hosted=True),
    "groq": Preset("Groq", "https://api.groq.com/openai/v1", hosted=True),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", hosted=True),
    "azure": Preset("Azure OpenAI", "https://RESOURCE.openai.azure.com/openai/v1", hosted=True),
    COMPATIBLE: Preset("OpenAI-compatible", ""),
}


def recognise(url: str) -> str:
    """The provider of a bare address. A local port proves nothing, so only hosts count."""
    if host(url).endswith(".azure.com"):
        return "azure"
    known = {host(preset.url): name for name, preset in PRESETS.items() if preset.hosted}
    return known.get(host(url), COMPATIBLE)


def may_be_ollama(url: str) -> bool:
    return host(url).endswith(":11434")


def host(url: str) -> str:
    """The host and port, without any user name or password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def root(url: str) -> str:
    """The address under which a server keeps its own API, beside the OpenAI-compatible one."""
    return url.rstrip("/").removesuffix("/v1")


def is_hosted(provider: str, url: str, model: str = "") -> bool:
    """Whether a request leaves the owner's machines."""
    if provider == BUILTIN:
        return False
    if PRESETS[provider].hosted or (provider == "ollama" and model.endswith(("-cloud", ":cloud"))):
        return True
    name = urlsplit(url).hostname or ""
    try:
        return ip_address(name).is_global
    except ValueError:
        return "." in name and not name.endswith(LOCAL_SUFFIXES)
