"""The `graphqa` command: its table of sub-commands, and how each kind of failure ends."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

import click

from graphqa.errors import GraphQAError, InputError
from graphqa.files import cause

COMMANDS = {
    "ask": "Answer a question, or a file of questions.",
    "shell": "Ask one question after another, with follow-ups.",
    "serve": "Serve a web page, an HTTP API and SPARQL.",
    "mcp": "Give agents tools for the graph, by the Model Context Protocol.",
    "load": "Load RDF files into a knowledge base.",
    "info": "Show what was found in a graph, and questions that work.",
    "train": "Train a model on example questions or plain sentences.",
    "lexicon": "List what a model has learned from sentences.",
    "eval": "Score the answers to questions whose gold is known.",
    "parse": "Show a sentence's derivation, logical form and ungrounded graph.",
    "cache": "Show or clear the indexes made on first use.",
}
"""Each is the click command of that name in the module of that name, imported when it is run."""

_EXAMPLES = """\b
Examples:
  graphqa ask "What is the capital of Peru?"
  graphqa ask --kb staff.ttl "Who manages the Berlin office?"
  graphqa load people.ttl places.nt.gz --kb my-kb
"""
_BAD_INPUT = 2
_BACK_END_FAILED = 3
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_YOUNG_OBJECTS = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"graphqa.commands.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ending_cleanly():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _ending_cleanly():
            return super().invoke(ctx)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Left to click, Ctrl-C and a closed pipe would exit as "declined" does."""
    try:
        try:
            yield
        except Exception as error:
            if _was_interrupted(error):
                raise KeyboardInterrupt from error
            raise
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error), _BAD_INPUT)
    except GraphQAError as error:
        _fail(str(error), _BACK_END_FAILED)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        _drop_output()
        sys.exit(_PIPE_CLOSED)
    except OSError as error:
        _drop_output()
        _fail(f"{error.filename or 'graphqa'}: {cause(error)}.", _BACK_END_FAILED)
    except MemoryError:
        _fail("graphqa: there is not enough memory.", _BACK_END_FAILED)


def _was_interrupted(error: BaseException | None) -> bool:
    """Ctrl-C while a compiled library is imported arrives as the cause of another error."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__
    return error is not None


def _fail(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)


def _drop_output() -> None:
    """Python flushes stdout once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="graphqa", message="graphqa %(version)s")
def graphqa() -> None:
    """Ask any RDF graph a question in English."""


def main() -> None:
    """Run the command line, and exit."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it, as `>&-` does.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    # The matrices are small: BLAS threads would only spin, and take the other workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Little here makes cycles, so the collector runs seldom, and not at all on the way out.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    graphqa(prog_name="graphqa")
