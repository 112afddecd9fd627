import json
import tracemalloc
import zipfile

import numpy as np
import pytest

from graphqa.errors import InputError
from graphqa.grounding.candidates import Settings
from graphqa.grounding.glosses import Threshold
from graphqa.grounding.weights import Pairings, Parameters
from graphqa.learning.model import FORMAT, Model, question_hash, read_model, write_model

HEADER = "graphqa-model.json"
MODEL = Model(
    Parameters(
        {"a feature": 1.25},
        Pairings(
            ["born"], ["birth", "death"], np.int32([0, 2]), np.int32([0, 1]), np.float32([2, -1])
        ),
    ),
    Settings(beam=5),
    thresholds=(Threshold("major", "urn:City", "urn:population", ">", 150000.0),),
    seen=frozenset(["a", "b"]),
    history=({"questions": 2},),
)


@pytest.fixture
def path(tmp_path):
    write_model(MODEL, tmp_path / "model")
    return tmp_path / "model"


def rewrite(path, **fields):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[HEADER] = json.dumps(json.loads(members[HEADER]) | fields)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_a_model_is_read_as_it_was_written(path):
    model = read_model(path)
    assert model.parameters.named == {"a feature": 1.25}
    assert model.parameters.pairings.weights.tolist() == [2, -1]
    for part in ("settings", "thresholds", "seen", "history"):
        assert getattr(model, part) == getattr(MODEL, part)
    before = path.read_bytes()
    write_model(model, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_a_truncated_model_is_called_damaged(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match="not a GraphQA model, or is damaged"):
        read_model(path)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": FORMAT + 1}, "Upgrade GraphQA"),
        ({"encoder": "another"}, "trained with the encoder another"),
        ({"targets": ["birth"]}, "damaged"),
        ({"settings": {"unknown": 1}}, "damaged"),
    ],
)
def test_a_header_that_cannot_be_used_is_explained(path, fields, cause):
    rewrite(path, **fields)
    with pytest.raises(InputError, match=cause):
        read_model(path)


@pytest.mark.parametrize(
    ("method", "declared", "cause"),
    [
        (zipfile.ZIP_DEFLATED, 257 << 20, "limit of 256 MB"),
        (zipfile.ZIP_DEFLATED, 100, "damaged"),
        (zipfile.ZIP_BZIP2, 100, "damaged"),
    ],
)
def test_a_zip_bomb_is_refused_without_being_unpacked(path, method, declared, cause):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(HEADER, bytes(8 << 20))
        archive.getinfo(HEADER).file_size = declared
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read_model(path)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_only_a_model_is_overwritten(tmp_path):
    with zipfile.ZipFile(tmp_path / "sheet.xlsx", "w") as archive:
        archive.writestr("mine", "")
    for place in (tmp_path / "sheet.xlsx", tmp_path):
        with pytest.raises(InputError, match="exists and is not a GraphQA model"):
            write_model(MODEL, place)
    with pytest.raises(InputError, match="there is no folder"):
        write_model(MODEL, tmp_path / "absent" / "model")


def test_a_hash_ignores_case_and_punctuation():
    assert (
        question_hash("Who is  Ann?") == question_hash("who is ann") != question_hash("who is bo")
    )
