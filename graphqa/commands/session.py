"""What each line typed into the shell does."""

from dataclasses import replace

from graphqa.answering.conversation import Conversation
from graphqa.answering.result import Result
from graphqa.commands.output.explanation import explanation_text, ranking_text, safe_lines
from graphqa.commands.output.layout import one_line, show, table
from graphqa.commands.output.results import Display
from graphqa.errors import InputError

COMMANDS = {
    ":readings": ("", "List the best readings of the last question."),
    ":pick": ("N", "Answer by reading N instead."),
    ":save": ("[FILE]", "Keep the last question and its answers as a training example."),
    ":all": ("", "List every answer."),
    ":sparql": ("", "Show the query."),
    ":explain": ("", "Show how the answer was reached."),
    ":reset": ("", "Forget the earlier questions."),
    ":help": ("", "Show this list."),
    ":quit": ("", "Leave."),
}
_BARE = {"help": ":help", "?": ":help", "quit": ":quit", "exit": ":quit", ":q": ":quit"}
_DISPLAY = Display(pick=":pick", more=":all")


class Session:
    def __init__(self, conversation: Conversation, examples: str) -> None:
        self.ended = False
        self._conversation = conversation
        self._examples = examples

    def obey(self, line: str) -> None:
        """Answer a question, or carry out a command."""
        command, _, argument = _BARE.get(line.lower(), line).partition(" ")
        if not command.startswith(":"):
            _DISPLAY.one(self._conversation.ask(line))
        elif command in COMMANDS:
            self._command(command, argument.strip())
        else:
            raise InputError(f"There is no command {command}. Type :help for the list.")

    def _command(self, command: str, argument: str) -> None:
        talk = self._conversation
        match command:
            case ":readings":
                show(ranking_text(talk.readings()) or "The last question has no readings.")
            case ":pick":
                self._pick(argument)
            case ":save":
                path = argument or self._examples
                talk.save(path)
                show(one_line(f"Saved. To learn from it: graphqa train --questions {path} ..."))
            case ":all":
                replace(_DISPLAY, whole=True).one(talk.last)
            case ":sparql":
                show(_sparql(talk.last))
            case ":explain":
                show(explanation_text(talk.explain()))
            case ":reset":
                talk.reset()
                show("Starting afresh.")
            case ":help":
                show(table([[f"{name} {more}", does] for name, (more, does) in COMMANDS.items()]))
            case ":quit":
                self.ended = True

    def _pick(self, argument: str) -> None:
        if not (argument.isdecimal() and len(argument) < 10):
            raise InputError(
                "Pick a reading by its number, as in :pick 1. See them with :readings."
            )
        _DISPLAY.one(self._conversation.pick(int(argument)))
        show("If that is right, :save keeps it as a training example.")


def _sparql(result: Result) -> str:
    return safe_lines(result.sparql) if result.sparql else "The last question was declined."
