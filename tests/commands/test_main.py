import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphqa.commands import cache
from graphqa.commands.main import COMMANDS, graphqa
from graphqa.errors import BackendError, InputError

LAUNCHER = Path(__file__).parents[2] / "cli.py"


def run(*arguments):
    return CliRunner().invoke(graphqa, arguments)


def test_version():
    assert run("--version").stdout == f"graphqa {version('graphqa')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(name):
    assert f"\n  {name} " in run("--help").stdout
    assert run(name, "--help").stdout.startswith(f"Usage: graphqa {name}")


def caused(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    "error, status, message",
    [
        (InputError("Bad."), 2, "Bad.\n"),
        (BackendError("Down."), 3, "Down.\n"),
        (OSError(5, "Input/output error", "x"), 3, "x: Input/output error.\n"),
        (KeyboardInterrupt(), 130, ""),
        (caused(ImportError("initialization failed"), KeyboardInterrupt()), 130, ""),
    ],
)
def test_each_failure_has_its_status_and_at_most_one_line(monkeypatch, error, status, message):
    def fail():
        raise error

    monkeypatch.setattr(cache, "indexes_folder", fail)
    result = run("cache")
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", message)


@pytest.mark.parametrize("argument", ["cache", "--help"])
def test_a_closed_pipe_ends_quietly(argument):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, LAUNCHER, argument]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_command_runs_with_its_output_closed():
    command = [sys.executable, LAUNCHER, "cache"]
    result = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr) == (0, b"")
