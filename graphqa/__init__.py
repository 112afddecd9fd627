"""Ask any RDF graph a question in English.

    from graphqa import GraphQA
    GraphQA().ask("Who directed Titanic?").answers

The names here are imported on first use, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from graphqa.errors import BackendError, GraphQAError, InputError

if TYPE_CHECKING:
    from graphqa.answering.conversation import Conversation
    from graphqa.answering.engine import GraphQA
    from graphqa.answering.result import Result
    from graphqa.assessment.report import Report, evaluate
    from graphqa.store.endpoint import Endpoint

__all__ = [
    "BackendError",
    "Conversation",
    "Endpoint",
    "GraphQA",
    "GraphQAError",
    "InputError",
    "Report",
    "Result",
    "evaluate",
]

_HOMES = {
    "Conversation": "graphqa.answering.conversation",
    "Endpoint": "graphqa.store.endpoint",
    "Report": "graphqa.assessment.report",
    "evaluate": "graphqa.assessment.report",
    "GraphQA": "graphqa.answering.engine",
    "Result": "graphqa.answering.result",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
