"""Write results to standard output, in the format that was asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

import click

from graphqa.answering.result import Result
from graphqa.commands.output.answers import result_text
from graphqa.commands.output.explanation import explanation_text, safe_lines
from graphqa.commands.output.layout import one_line, show
from graphqa.commands.output.records import answers_csv, emit, json_array, json_line, results_csv


@dataclass(frozen=True, slots=True)
class Display:
    form: str = "text"
    sparql: bool = False
    whole: bool = False
    """Whether text lists every answer."""
    pick: str = "--choice"
    """What the user types before a reading's number to take it."""
    more: str = "--all"
    """What the user types to see the whole of a long list."""

    def one(self, result: Result) -> None:
        """The result of a single question. As CSV it is the table of answers."""
        if self.form == "text":
            show(self._text(result))
        elif self.form == "csv":
            emit(answers_csv(result))
            for remark in filter(None, (result.reason, *result.notes)):
                click.echo(one_line(remark), err=True)
            if self.sparql and result.sparql:
                click.echo(safe_lines(result.sparql), err=True)
        else:
            emit([json_line(result.to_json())])

    def many(self, results: Iterable[Result]) -> None:
        """The results of a batch, each as soon as it is ready."""
        if self.form == "text":
            for at, result in enumerate(results):
                heading = click.style(one_line(f"{result.id}. {result.question}"), underline=True)
                show("\n" * bool(at) + f"{heading}\n{self._text(result)}")
        elif self.form == "csv":
            emit(results_csv(results, self.sparql))
        elif self.form == "json":
            emit(json_array(results))
        else:
            emit(json_line(result.to_json()) for result in results)

    def _text(self, result: Result) -> str:
        parts = [result_text(result, self.pick, None if self.whole else self.more)]
        if result.explanation:
            parts.append(explanation_text(result.explanation))
        elif self.sparql and result.sparql:
            parts.append(safe_lines(result.sparql))
        return "\n\n".join(parts)
