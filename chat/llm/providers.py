"""Each provider's particulars, as a preset. No other module tests a provider's name."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

BUILTIN, COMPATIBLE = "builtin", "compatible"
OLLAMA, LLAMA_CPP, LM_STUDIO, VLLM = "ollama", "llamacpp", "lmstudio", "vllm"
CLOUD = ("-cloud", ":cloud")
LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".ts.net")


@dataclass(frozen=True, slots=True)
class Preset:
    label: str
    url: str = ""
    hosted: bool = False
    builtin: bool = False
    engine: bool = False  # it runs the model itself, and keeps a prompt cache
    keeps_prompts: bool = False  # that cache also holds prompts that others have displaced
    resumes: bool = False  # it may go on with a reply whose start ends the request
    domain: str = ""  # under which it has further hosts
    protocol: str = "openai"  # a module of `protocols`
    probe: str = ""  # a function of `discovery`, for what the list of models does not say
    effort: str = "openai"  # a case of `efforts`, for how to ask for more or less thinking
    cloud_host: str = ""  # to which a local server passes on the models named with `CLOUD`
    refuses: tuple[str, ...] = ()  # keys of `diagnosis.OPTIONS`, which need not be learned
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    unsigned_call: Mapping[str, Any] | None = None  # the signature for another model's call
    input_limits: Mapping[int, int] = field(default_factory=dict)  # by the published window
    takes_window: bool = False  # it allocates the window that a request names
    buffers_calls: bool = False  # it may send nothing until a tool call is whole


_LLAMA_CPP = Preset(
    "llama.cpp",
    "http://localhost:8080/v1",
    engine=True,
    keeps_prompts=True,
    resumes=True,
    effort="template",
    extra_body={"return_progress": True},
)
_OPENAI = Preset(
    "OpenAI",
    "https://api.openai.com/v1",
    hosted=True,
    protocol="responses",
    refuses=("max_tokens",),
    input_limits={400_000: 272_000, 1_050_000: 922_000},
)
PRESETS = {
    BUILTIN: replace(_LLAMA_CPP, url="", builtin=True),
    OLLAMA: Preset(
        "Ollama",
        "http://localhost:11434",
        engine=True,
        protocol="ollama",
        probe="ollama",
        effort="ollama",
        cloud_host="ollama.com",
        takes_window=True,
        buffers_calls=True,
    ),
    LM_STUDIO: Preset("LM Studio", "http://localhost:1234/v1", engine=True),
    LLAMA_CPP: _LLAMA_CPP,
    VLLM: Preset("vLLM", "http://localhost:8001/v1", engine=True, effort="template"),
    "openai": _OPENAI,
    "anthropic": Preset(
        "Anthropic",
        "https://api.anthropic.com/v1",
        hosted=True,
        protocol="anthropic",
        effort="anthropic",
        buffers_calls=True,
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
    "deepseek": Preset(
        "DeepSeek",
        "https://api.deepseek.com/v1",
        hosted=True,
        effort="switch",
        refuses=("missing_reasoning",),
    ),
    "kimi": Preset(
        "Kimi",
        "https://api.moonshot.ai/v1",
        hosted=True,
        domain=".moonshot.cn",
        effort="switch",
        refuses=("missing_reasoning",),
    ),
    "groq": Preset("Groq", "https://api.groq.com/openai/v1", hosted=True),
    "openrouter": Preset(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        hosted=True,
        effort="nested",
        # Otherwise it silently cuts out the middle of a long request.
        extra_body={"plugins": [{"id": "context-compression", "enabled": False}]},
    ),
    "azure": replace(
        _OPENAI,
        label="Azure OpenAI",
        url="https://RESOURCE.openai.azure.com/openai/v1",
        domain=".azure.com",
    ),
    COMPATIBLE: Preset("OpenAI-compatible", probe="unknown"),
}


def recognise(url: str) -> str:
    """The provider of a bare address, by its host. A local port proves nothing."""
    for name, preset in PRESETS.items():
        in_domain = preset.domain and host(url).endswith(preset.domain)
        if in_domain or (preset.hosted and host(url) == host(preset.url)):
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


def is_hosted(provider: str, url: str) -> bool:
    """Whether a request leaves the owner's machines."""
    if PRESETS[provider].hosted:
        return True
    name = urlsplit(url).hostname or ""
    try:
        return ip_address(name).is_global
    except ValueError:
        return "." in name and not name.endswith(LOCAL_SUFFIXES)
