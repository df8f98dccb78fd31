"""Sentence embeddings from a small ONNX model, cached on disk."""

import logging
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from tools.cache import DiskCache
from tools.ranking.lexical import Scores
from tools.storage import sha256

_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MOST_TOKENS = 256


class Embedder:
    """Blocking. `name` is a model on the Hugging Face hub, a folder, or "none"."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        self._name = name
        self._cache = DiskCache(cache_dir, "embeddings")
        self._lock = threading.Lock()
        self._model: tuple[Any, Any] | None = None
        self.problem = "the embedding model is switched off" if name == "none" else ""

    def embed(self, texts: Sequence[str]) -> Scores | None:
        """One unit vector a text, or None if the model cannot be had. `problem` says why."""
        if self.problem or not texts:
            return None
        keys = [sha256(f"{self._name}\n{text}")[:32] for text in texts]
        stored = self._cache.get_many(keys)
        if missing := {k: text for k, text in zip(keys, texts, strict=True) if k not in stored}:
            if not self._load():
                return None
            with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
                fresh = dict(zip(missing, pool.map(self._encode, missing.values()), strict=True))
            self._cache.put_many(fresh)
            stored |= fresh
        return np.array([np.frombuffer(stored[key], np.float16) for key in keys], np.float32)

    def _encode(self, text: str) -> bytes:
        # One text at a time: a quantised model's output depends on what shares its batch.
        assert self._model
        session, tokenizer = self._model
        ids = np.array([tokenizer.encode(text[: _MOST_TOKENS * 12]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        wanted = {each.name: inputs[each.name] for each in session.get_inputs()}
        vector = session.run(None, wanted)[0][0].mean(axis=0)
        return bytes((vector / (np.linalg.norm(vector) or 1)).astype(np.float16).tobytes())

    def _load(self) -> bool:
        with self._lock:
            if not self._model and not self.problem:
                try:
                    self._model = _open(*map(self._file, _FILES))
                except Exception as error:  # noqa: BLE001 - the hub and ONNX share no error type
                    cause = type(error).__name__
                    self.problem = f"the embedding model {self._name} could not be loaded ({cause})"
            return self._model is not None

    def _file(self, name: str) -> str:
        if Path(self._name).is_dir():
            return str(Path(self._name, name))
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.utils.tqdm import disable_progress_bars

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        cached = try_to_load_from_cache(self._name, name)
        with disable_progress_bars():
            return cached if isinstance(cached, str) else hf_hub_download(self._name, name)


def _open(weights: str, vocabulary: str) -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"]), tokenizer
