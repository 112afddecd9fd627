"""The requests and responses of /ask, for checking the one and describing both in OpenAPI."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from graphqa.server.settings import MOST_QUESTIONS

Text = Annotated[str, Field(description="The question, in English.")]
Confidence = Annotated[
    float | None, Field(ge=0, le=1, description="Decline below this. 0 turns declining off.")
]
Choice = Annotated[int, Field(ge=0, description="Take the reading with this number.")]
Explain = Annotated[bool, Field(description="Add each stage's output, as `explanation`.")]
Pins = Annotated[dict[str, str], Field(description="The IRI that some words stand for.")]


class Asked(BaseModel):
    """One question, in a URL."""

    question: Text
    min_confidence: Confidence = None
    choice: Choice = 0
    explain: Explain = False

    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"question", "id"})


class One(Asked):
    """One question. The reply is its result."""

    model_config = ConfigDict(extra="forbid")
    id: str | int | None = Field(None, description="Comes back in the result.")
    pins: Pins = {}


class Batch(BaseModel):
    """Many questions. The reply lists a result for each, in order."""

    model_config = ConfigDict(extra="forbid")
    questions: list[Any] = Field(
        max_length=MOST_QUESTIONS, description='Each is a text, or {"id": ..., "question": ...}.'
    )
    min_confidence: Confidence = None
    explain: Explain = False
    pins: Pins = {}


def _kind(body: object) -> str:
    return "batch" if isinstance(body, dict) and "questions" in body else "one"


Posted = Annotated[
    Annotated[One, Tag("one")] | Annotated[Batch, Tag("batch")], Discriminator(_kind)
]


class Result(BaseModel):
    """The outcome of one question, as `graphqa ask --format json` gives it."""

    model_config = ConfigDict(extra="forbid")
    id: str | int | None
    question: str
    status: Literal["answered", "empty", "declined", "error"] = Field(
        description="answered, empty (understood, but the graph holds none), declined or error."
    )
    answers: list[Any] = Field(
        description='Best first: strings, numbers, booleans, {"iri", "label"}, or rows of those.'
    )
    columns: list[str]
    reading: str | None = Field(description="How the question was read.")
    links: list[dict[str, Any]] = Field(description="What its names were taken for.")
    alternatives: list[dict[str, Any]] = Field(description="Close readings, each with a `choice`.")
    sparql: str | None
    confidence: float
    ms: float = Field(description="The time from text to result.")
    reason: str | None = Field(description="Why it was declined, or what the error was.")
    notes: list[str]
    explanation: dict[str, Any] | None = Field(None, description="Only with `explain`.")


class Failure(BaseModel):
    """Any reply with a status of 400 or more."""

    status: Literal["error"]
    reason: str
