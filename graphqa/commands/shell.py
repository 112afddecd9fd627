"""`graphqa shell`: a conversation in the terminal."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Unpack

import click

from graphqa.commands.options import PATH, EngineOptions, engine_options, open_engine
from graphqa.errors import GraphQAError

if TYPE_CHECKING:
    from graphqa.commands.session import Session

_EXAMPLES = """\b
Examples:
  graphqa shell
  graphqa shell --kb my-kb --examples corrections.jsonl
"""
_PROMPT = "? "


@click.command(epilog=_EXAMPLES)
@engine_options
@click.option(
    "--examples",
    metavar="FILE",
    type=PATH,
    default="examples.jsonl",
    show_default=True,
    help="Where :save adds training examples.",
)
def shell(examples: str, **options: Unpack[EngineOptions]) -> None:
    """Ask one question after another, with follow-ups such as "Where was he born?".

    Tab completes names, the arrow keys recall earlier questions, and :help lists the commands.
    """
    from graphqa.answering.conversation import Conversation
    from graphqa.commands.editing import line_editing
    from graphqa.commands.session import COMMANDS, Session

    with open_engine(options) as engine:
        session = Session(Conversation(engine), examples)
        if not sys.stdin.isatty():
            for line in sys.stdin.buffer:
                if not _obey(session, line.decode("utf-8-sig", errors="replace")):
                    break
            return
        size = "A live endpoint" if engine.kb.is_live else f"{engine.kb.triples:,} triples"
        click.echo(
            f"{size}. Ask a question, or type :help. Ctrl-D leaves.",
            err=True,
        )
        with line_editing(engine.kb.store, list(COMMANDS)):
            _converse(session)


def _converse(session: Session) -> None:
    """Ctrl-C gives up the line or the question, and Ctrl-D ends the shell."""
    while True:
        try:
            if not _obey(session, input(_PROMPT)):
                return
        except KeyboardInterrupt:
            click.echo(err=True)
        except EOFError:
            click.echo(err=True)
            return


def _obey(session: Session, line: str) -> bool:
    """Act on a line, and say whether to go on."""
    from graphqa.commands.output.layout import one_line

    if not line.strip():
        return True
    try:
        session.obey(line.strip())
    except GraphQAError as error:
        click.echo(one_line(str(error)), err=True)
    if not session.ended:
        click.echo()
    return not session.ended
