"""The embedding model: loaded once per process, when first wanted, and never waited for unasked."""

import logging
import threading
import time
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

Vector = NDArray[np.int8]

FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MOST_TOKENS = 256
RETRY_SECONDS = 600
# A unit vector's parts stay well under a half, so this spends a byte's range on what occurs.
SCALE = 400


class Embedder:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        weights, vocabulary = (_fetch(name, file) for file in FILES)
        self.name = name
        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        # One thread, no arena and no second copy of the weights: replies need the machine.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str) -> Vector:
        """One text at a time: a quantised model's result depends on the rest of its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean = states[0].mean(axis=0)
        vector: Vector = np.rint(mean * SCALE / np.linalg.norm(mean)).clip(-127, 127).astype("i1")
        return vector


_loading = threading.Lock()
_loaded: dict[str, Embedder] = {}
_retry_at: dict[str, float] = {}


def load() -> Embedder | None:
    """The model, once it has been downloaded and loaded. None if it is off or cannot be had."""
    name = settings.EMBEDDING_MODEL
    with _loading:
        if _is_due(name):
            try:
                _loaded[name] = Embedder(name)
            except Exception as error:  # The hub, ONNX and the tokenizer share no base class.
                _retry_at[name] = time.monotonic() + RETRY_SECONDS
                logger.warning(
                    "Recall uses keywords alone, as the embedding model %s could not be loaded. "
                    "Check the network and LONGTHREAD_EMBEDDING_MODEL. The cause: %s",
                    name,
                    error,
                )
    return _loaded.get(name)


def at_hand() -> Embedder | None:
    """The model if it is loaded. If not, it starts to load for the next caller."""
    name = settings.EMBEDDING_MODEL
    if _is_due(name) and not _loading.locked():
        threading.Thread(target=load, name="embedding-model", daemon=True).start()
    return _loaded.get(name)


def _is_due(name: str) -> bool:
    return bool(name) and name not in _loaded and time.monotonic() >= _retry_at.get(name, 0)


def _fetch(name: str, file: str) -> str:
    if Path(name).is_dir():
        return str(Path(name, file))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file)
    return cached if isinstance(cached, str) else hf_hub_download(name, file, token=False)
