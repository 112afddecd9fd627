"""A trained model, and its file: NumPy arrays and a JSON header in one zip, with no pickle."""

from __future__ import annotations

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from graphqa.ccg.lexicon import english_with
from graphqa.errors import InputError
from graphqa.files import atomic_write, cause
from graphqa.grounding.candidates import Feature, Grounder, Settings
from graphqa.grounding.glosses import Glosses, Threshold
from graphqa.grounding.weights import Pairings, Parameters, Weights
from graphqa.language.encoder import DIMENSIONS, ENCODER
from graphqa.language.tokens import name_words
from graphqa.learning.focusing import focus
from graphqa.learning.wordings import Wordings
from graphqa.store.interface import Live, Store

FORMAT = 1
BASE = Path(__file__).parent.parent / "data" / "base.model"
_HEADER = "graphqa-model.json"
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_LARGEST = 256 << 20
"""The bytes that a model's file may unpack to. The base model has one million."""
_ARRAYS = ("starts", "columns", "weights", "projection")


@dataclass(frozen=True, slots=True)
class Model:
    """With no arguments, the model that knows only its priors."""

    parameters: Parameters = field(default_factory=Parameters)
    settings: Settings = field(default_factory=Settings)
    calibration: Mapping[str, float] = field(default_factory=dict)
    """The weights of the signs of confidence."""
    thresholds: tuple[Threshold, ...] = ()
    seen: frozenset[str] = frozenset()
    """The `question_hash` of every question behind the weights and the calibration."""
    history: tuple[Mapping[str, Any], ...] = ()
    """The settings of each training that led to this model, oldest first."""
    wordings: Wordings = field(default_factory=Wordings)
    """What it has read in sentences, for listing. Their effect is already in the weights."""
    entries: str = ""
    """Additions to the grammar, in the notation of its lexicon."""
    features: tuple[Feature, ...] = ()
    """A user's own. A file keeps their weights, but not the functions."""

    def grounder(self, store: Store, glosses: Glosses | None = None) -> Grounder:
        """The model bound to a graph, with the words of a vocabulary added to its own."""
        known = (glosses or Glosses()).with_thresholds(self.thresholds, store)
        weights, lexicon = Weights(self.parameters, store), english_with(self.entries)
        live = partial(focus, self.grounder) if isinstance(store, Live) else None
        return Grounder(store, weights, known, self.settings, lexicon, self.features, focus=live)


def question_hash(text: str) -> str:
    """The same for any case, spacing and punctuation."""
    return hashlib.blake2b(" ".join(name_words(text)).encode(), digest_size=6).hexdigest()


def read_model(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file, or else the bundled base model."""
    path = BASE if path is None else Path(path)
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, archive)
            header = json.loads(_member(archive, _HEADER))
            _check_header(path, header)
            arrays = [np.load(io.BytesIO(_member(archive, f"{name}.npy"))) for name in _ARRAYS]
        return _model(header, *arrays)
    except OSError as error:
        raise InputError(f"{path}: {cause(error)}. Name a model made by graphqa train.") from error
    except (*_BAD_ZIP, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not a GraphQA model, or is damaged. Make one with graphqa train."
        ) from error


def check_replaceable(path: Path) -> None:
    """Refuse a place that holds anything but a model, or where no file can be made."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to. Choose another.")
    if not path.exists():
        return
    if path.is_file() and zipfile.is_zipfile(path):
        with suppress(*_BAD_ZIP), zipfile.ZipFile(path) as archive:
            if _HEADER in archive.namelist():
                return
    raise InputError(f"{path} exists and is not a GraphQA model. Choose another name.")


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """The same model always gives the same bytes."""
    check_replaceable(Path(path))
    parameters, pairings = model.parameters, model.parameters.pairings
    header = {
        "format": FORMAT,
        "encoder": ENCODER,
        "settings": asdict(model.settings),
        "history": list(model.history),
        "named": {name: round(weight, 4) for name, weight in sorted(parameters.named.items())},
        "cues": list(pairings.cues),
        "targets": list(pairings.targets),
        "calibration": dict(model.calibration),
        "thresholds": list(model.thresholds),
        "seen": sorted(model.seen),
        "wordings": model.wordings.to_json(),
        "entries": model.entries,
    }
    halves = pairings.weights.astype(np.float16), parameters.projection.astype(np.float16)
    members = {_HEADER: json.dumps(header).encode()}
    arrays: list[np.ndarray] = [pairings.starts, pairings.columns, *halves]
    for name, array in zip(_ARRAYS, arrays, strict=True):
        buffer = io.BytesIO()
        np.save(buffer, array)
        members[f"{name}.npy"] = buffer.getvalue()
    with atomic_write(Path(path)) as file, zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > _LARGEST:
        raise InputError(
            f"{path} unpacks to more than a model's limit of {_LARGEST >> 20} MB. "
            "Name a model made by graphqa train."
        )


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the archive declares, which `ZipFile.read` does not ensure."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("other methods unpack without a bound")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _check_header(path: Path, header: dict[str, Any]) -> None:
    if header["format"] > FORMAT:
        raise InputError(
            f"{path} has model format {header['format']}, and this GraphQA reads up to {FORMAT}. "
            "Upgrade GraphQA."
        )
    if header["encoder"] != ENCODER:
        raise InputError(
            f"{path} was trained with the encoder {header['encoder']}. Train it again."
        )


def _model(
    header: dict[str, Any], starts: Any, columns: Any, weights: Any, projection: Any
) -> Model:
    sizes = len(header["cues"]) + 1, len(columns), (DIMENSIONS, DIMENSIONS)
    if (len(starts), len(weights), projection.shape) != sizes or (
        columns >= len(header["targets"])
    ).any():
        raise ValueError("the arrays do not fit the header")
    pairings = Pairings(
        header["cues"], header["targets"], starts, columns, weights.astype(np.float32)
    )
    return Model(
        Parameters(header["named"], pairings, projection.astype(np.float32)),
        Settings(**header["settings"]),
        header["calibration"],
        tuple(Threshold(*parts) for parts in header["thresholds"]),
        frozenset(header["seen"]),
        tuple(header["history"]),
        Wordings.from_json(header.get("wordings", {})),
        header.get("entries", ""),
    )
