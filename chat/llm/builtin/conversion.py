"""Converts the starter model from safetensors to GGUF, which is all that llama.cpp reads."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

SOURCES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")
QUANTISED = gguf.GGMLQuantizationType.Q8_0

Tensor = NDArray[np.float32]


def convert(folder: Path, destination: Path) -> None:
    config, template, tokenizer = (json.loads((folder / name).read_bytes()) for name in SOURCES[:3])
    unfinished = destination.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, tokenizer, config)
    writer.add_chat_template(template["chat_template"])
    _add_tensors(writer, folder / "model.safetensors", config)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        unfinished.replace(destination)
    finally:
        unfinished.unlink(missing_ok=True)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_tensors(writer: gguf.GGUFWriter, path: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for source, tensor in _tensors(path):
        name = names.get_name(source, try_suffixes=[".weight"])
        assert name
        if source.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring pairs, where Transformers rotates a head's two halves.
            halves = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(name, tensor)
        else:
            writer.add_tensor(name, gguf.quantize(tensor, QUANTISED), raw_dtype=QUANTISED)


def _tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """Read the tensors as float32. The safetensors library cannot give BF16 to NumPy."""
    for name, tensor in gguf.utility.SafetensorsLocal(path).tensors.items():
        values = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType.BF16)
        yield name, values.reshape(tensor.shape)
