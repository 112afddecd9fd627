"""The protocols of question-answering challenges: TEXT2SPARQL, and GERBIL QA."""

import re
from collections.abc import Collection
from functools import partial
from typing import Annotated, Any
from urllib.parse import unquote_plus

from fastapi import FastAPI, HTTPException, Query, Request

from graphqa.errors import InputError
from graphqa.server import jobs
from graphqa.server.replies import Json, body_text
from graphqa.server.service import Service
from graphqa.server.shapes import Text
from graphqa.store.namespaces import XSD

_NOTHING = "# The question was declined.\nSELECT ?answer WHERE { FILTER(false) }"
_FORM = re.compile(r"(?:lang=([\w-]*)&)?query=(.*?)(?:&lang=([\w-]*)\s*)?", re.DOTALL)
_ENCODED_SPACE = re.compile(r"%20|\w\+[\w%]")
_ASK = re.compile(r"^ASK\b", re.MULTILINE)
_DATATYPES = {bool: XSD + "boolean", int: XSD + "integer", float: XSD + "double"}
_GERBIL_BODY = {
    "content": {"application/x-www-form-urlencoded": {"example": "query=Who wrote Emma?&lang=en"}}
}


def add_challenges(app: FastAPI, service: Service, datasets: Collection[str]) -> None:
    async def ask(question: str) -> dict[str, Any]:
        return await service.current.questions.submit(partial(jobs.ask, question, {}))

    @app.get("/text2sparql")
    async def text2sparql(
        question: Text, dataset: Annotated[str, Query(description="The graph's IRI.")]
    ) -> Json:
        """Give `dataset`, `question` and `query`. A declined question's query finds nothing."""
        if datasets and dataset not in datasets:
            raise HTTPException(404, f"That dataset is not served here. Use {', '.join(datasets)}")
        query = (await ask(question))["sparql"] or _NOTHING
        return Json({"dataset": dataset, "question": question, "query": query})

    @app.post("/gerbil", openapi_extra={"requestBody": _GERBIL_BODY})
    async def gerbil(request: Request) -> Json:
        """Answer in QALD JSON. As GERBIL sends it, the question is not percent-encoded."""
        result = await ask(gerbil_question(body_text(await request.body())))
        entry = {
            "id": "1",
            "question": [{"language": "en", "string": result["question"]}],
            "query": {"sparql": result["sparql"] or _NOTHING},
            "answers": [_solutions(result)],
        }
        return Json({"questions": [entry]})


def gerbil_question(body: str) -> str:
    """The text as it stands, with any & + % or =, unless a form library has encoded its spaces."""
    found = _FORM.fullmatch(body)
    if not found:
        raise InputError("The body must be query=TEXT&lang=en.")
    language, text = found[1] or found[3] or "en", found[2]
    if language.lower().partition("-")[0] != "en":
        raise InputError(f"GraphQA reads only English, not {language[:20]}. Send lang=en.")
    return unquote_plus(text) if " " not in text and _ENCODED_SPACE.search(text) else text


def _solutions(result: dict[str, Any]) -> dict[str, Any]:
    """The answers as SPARQL results in JSON."""
    if _ASK.search(result["sparql"] or ""):
        return {"head": {}, "boolean": result["answers"][0]}
    rows = [answer if isinstance(answer, list) else [answer] for answer in result["answers"]]
    names = ["answer", *(f"answer{n}" for n in range(2, len(result["columns"]) + 1))]
    bindings = [
        {name: _term(cell) for name, cell in zip(names, row, strict=True) if cell is not None}
        for row in rows
    ]
    return {"head": {"vars": names}, "results": {"bindings": bindings}}


def _term(cell: Any) -> dict[str, str]:
    if isinstance(cell, dict):
        blank = cell["iri"].startswith("_:")
        return {"type": "bnode" if blank else "uri", "value": cell["iri"].removeprefix("_:")}
    if isinstance(cell, str):
        return {"type": "literal", "value": cell}
    return {"type": "literal", "value": str(cell).lower(), "datatype": _DATATYPES[type(cell)]}
