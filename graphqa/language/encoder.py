"""Sentence vectors, from a small ONNX model that gives each call one CPU thread."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from threading import Event
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from graphqa.cache import cache_folder
from graphqa.errors import BackendError, InputError

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_BATCH, _THREADS = 32, 4
_SUPPLY = (
    f"Fetch {' and '.join(_FILES)} from https://huggingface.co/{ENCODER}, put both in one "
    "folder, and name that folder in the GRAPHQA_ENCODER environment variable."
)

Floats: TypeAlias = NDArray[np.float32]


@lru_cache(maxsize=8192)
def encode(text: str) -> Floats:
    """The unit vector of one text. It depends on nothing else, unlike that of a batch."""
    vector: Floats = _pool([_load()[1].encode(text).ids])[0]
    return vector


def is_word(text: str) -> bool:
    """Whether the encoder knows this as one whole word, and so it is no typo."""
    return len(_load()[1].encode(text).ids) == 3  # with the marks of a start and an end


def encode_all(texts: Sequence[str], singly: bool = False, stop: Event | None = None) -> Floats:
    """A row for each text. Long lists go in batches, which moves their int8 vectors a little."""
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    if singly or len(texts) <= 16 * _BATCH:
        for row, text in enumerate(texts):
            vectors[row] = encode(text)
        return vectors
    pieces = [_load()[1].encode(text).ids for text in texts]
    by_length: dict[int, list[int]] = defaultdict(list)
    for row, ids in enumerate(pieces):
        by_length[len(ids)].append(row)
    batches = [
        rows[start : start + _BATCH]
        for rows in by_length.values()
        for start in range(0, len(rows), _BATCH)
    ]

    def work(batch: list[int]) -> Floats:
        if stop and stop.is_set():
            raise CancelledError
        return _pool([pieces[row] for row in batch])

    with ThreadPoolExecutor(_THREADS) as pool:
        for batch, found in zip(batches, pool.map(work, batches), strict=True):
            vectors[batch] = found
    return vectors


def encoder_files() -> list[Path]:
    """The model and its tokenizer: from the folder the user named, or downloaded once."""
    named = os.environ.get("GRAPHQA_ENCODER")
    folder = Path(named) if named else cache_folder() / "encoder"
    paths = []
    for name in _FILES:
        path = folder / name if (folder / name).is_file() else folder / Path(name).name
        if not path.is_file():
            if named:
                raise InputError(f"{folder}: there is no {path.name} in this folder. {_SUPPLY}")
            _download(name, path)
        paths.append(path)
    return paths


def _download(name: str, path: Path) -> None:
    from huggingface_hub import hf_hub_download, utils

    utils.disable_progress_bars()  # type: ignore[attr-defined]
    utils.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            os.replace(shutil.copy(hf_hub_download(ENCODER, name), scratch), path)
    except Exception as error:  # The hub's client raises the errors of its HTTP library too.
        raise BackendError(
            f"The sentence encoder could not be downloaded ({type(error).__name__}). {_SUPPLY}"
        ) from error


@cache
def _load() -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It would report to its makers.
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()  # In case the caller has imported it already.
    model, vocabulary = encoder_files()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(vocabulary))
    except Exception as error:  # Neither library has a common base for its errors.
        raise BackendError(f"{model.parent}: the encoder's files are damaged. {_SUPPLY}") from error
    tokenizer.padding = None
    return session, tokenizer.compile()


def _pool(pieces: list[list[int]]) -> Floats:
    ids = np.array(pieces, np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    sums = _load()[0].run(None, inputs)[0].sum(axis=1)
    vectors: Floats = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors
