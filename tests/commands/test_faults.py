"""Real processes that are killed or run out of room, and files that rot."""

import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from graphqa.errors import InputError
from graphqa.files import file_sizes
from graphqa.learning.model import Model, check_replaceable, read_model, write_model
from graphqa.store.loading.loader import load_files

ROOT = Path(__file__).parents[2]
KILLED = """
import os, sys
from graphqa.commands.main import main

setattr(os, sys.argv.pop(1), lambda *_: os.kill(os.getpid(), 9))
main()
"""


def run(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


@pytest.fixture
def model(tmp_path):
    write_model(Model(), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_killed_training_leaves_the_earlier_model(village_file, model, tmp_path, call):
    before, questions = model.read_bytes(), tmp_path / "questions.csv"
    questions.write_text("question,answer\nWhat is the capital of Norway?,Oslo\n")
    load_files([village_file], tmp_path / "kb")
    options = "--kb", tmp_path / "kb", "--questions", questions, "--out", model
    assert run("-c", KILLED, call, "train", *options).returncode == -9
    assert model.read_bytes() == before


@pytest.mark.parametrize("room", [100, 8000])
def test_a_load_that_runs_out_of_room_changes_nothing(village_file, tmp_path, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    kb = tmp_path / "kb"
    load_files([village_file], kb)
    before = file_sizes(kb)
    done = run("-B", "cli.py", "load", village_file, "--kb", kb, preexec_fn=limit)
    assert done.returncode == 3
    assert done.stderr.startswith(f"{kb}: cannot be written (")
    assert file_sizes(kb) == before


def test_a_model_with_any_byte_of_its_directory_changed_is_read_or_refused(model):
    sound = model.read_bytes()
    for place in range(sound.index(b"PK\1\2"), sound.index(b"PK\1\2") + 46):
        model.write_bytes(sound[:place] + b"\xff" + sound[place + 1 :])
        for use in (read_model, check_replaceable):
            with suppress(InputError):
                use(model)
