from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    repository: str
    file: str
    window: int
    capable: bool  # of calling tools and of writing a summary that can be trusted
    sampling: Mapping[str, float] = field(default_factory=dict)  # in llama.cpp's names

    @property
    def path(self) -> Path:
        return Path(settings.MODEL_CACHE) / self.file


MAIN = Model(
    "Qwen3 1.7B",
    "Qwen/Qwen3-1.7B-GGUF",
    "Qwen3-1.7B-Q8_0.gguf",
    8192,
    capable=True,
    # What its model card advises with thinking off.
    sampling={"temp": 0.7, "top_p": 0.8, "top_k": 20, "min_p": 0, "penalty_present": 1.5},
)
STARTER = Model(
    "SmolLM2 135M",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "SmolLM2-135M-Instruct-Q8_0.gguf",
    2048,
    capable=False,
)
