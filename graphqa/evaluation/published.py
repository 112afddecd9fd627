"""The published JSON of WebQuestions, WebQSP, Free917 and QALD, as records of our own shape."""

import json
import re
from typing import Any

from graphqa.errors import InputError
from graphqa.evaluation.fields import FREEBASE, Record
from graphqa.store.namespaces import XSD

_DESCRIPTION = re.compile(r'\(description\s+(?:"((?:[^"\\]|\\.)*)"|((?:[^\s()\\]|\\.)+))\s*\)')
_NUMERIC = re.compile(
    rf"{re.escape(XSD)}(decimal|double|float|\w*([iI]nt(eger)?|[lL]ong|[sS]hort))"
)


def items(document: object) -> list[Any] | None:
    """The list of questions that a whole JSON document holds, if it holds one."""
    if isinstance(document, dict):
        document = document.get("questions", document.get("Questions"))
    return document if isinstance(document, list) else None


def convert(item: dict[str, Any]) -> Record | None:
    """The record for an item in a published format, or None if it is in none of them."""
    if "Parses" in item or "RawQuestion" in item:
        name, reader = "WebQSP", _webqsp
    elif "targetValue" in item:
        name, reader = "WebQuestions", _webquestions
    elif "targetFormula" in item:
        name, reader = "Free917", _free917
    elif isinstance(item.get("question"), list):
        name, reader = "QALD", _qald
    else:
        return None
    try:
        return reader(item)
    except KeyError as error:
        raise InputError(f"this {name} question lacks {json.dumps(error.args[0])}.") from error
    except (AttributeError, TypeError) as error:
        raise InputError(f"this is not laid out as {name} is published ({error}).") from error


def _webquestions(item: dict[str, Any]) -> Record:
    target = item["targetValue"]
    if not re.fullmatch(r"\s*(\(list\s*\))?\s*", _DESCRIPTION.sub("", target)):
        raise InputError('"targetValue" must be like (list (description "New York") ...).')
    names = [quoted or bare for quoted, bare in _DESCRIPTION.findall(target)]
    answers = [re.sub(r"\\(.)", r"\1", name) for name in names]
    return {"id": item.get("id"), "question": item["utterance"], "answers": answers}


def _free917(item: dict[str, Any]) -> Record:
    """Aqqu's copy adds answers, and SPARQL in a dialect that the formula makes needless."""
    return {
        "id": item.get("id"),
        "question": item["utterance"],
        "formula": item["targetFormula"],
        "answers": item.get("result"),
    }


def _webqsp(item: dict[str, Any]) -> Record:
    parses = item.get("Parses", [])
    readings = [[_webqsp_answer(answer) for answer in parse["Answers"]] for parse in parses]
    return {
        "id": item.get("QuestionId"),
        "question": item["RawQuestion"],
        "answers": readings[0] if readings else None,
        "alternatives": readings[1:],
        "sparql": parses[0].get("Sparql") if parses else None,
    }


def _webqsp_answer(answer: dict[str, Any]) -> object:
    """An entity goes by its name where it has one, as extracts of Freebase change the ids."""
    if answer["AnswerType"] != "Entity":
        return answer["AnswerArgument"]
    return answer.get("EntityName") or {"iri": FREEBASE + answer["AnswerArgument"]}


def _qald(item: dict[str, Any]) -> Record:
    english = [
        version["string"]
        for version in item["question"]
        if version.get("language", "en").lower().partition("-")[0] == "en"
    ]
    if not english:
        raise InputError('the question has no wording with "language": "en".')
    results = [result for result in item.get("answers") or () if result]
    return {
        "id": item.get("id"),
        "question": english[0],
        "answers": [row for result in results for row in _qald_rows(result)] if results else None,
        "sparql": (item.get("query") or {}).get("sparql"),
    }


def _qald_rows(result: dict[str, Any]) -> list[object]:
    """A SPARQL result in the W3C's JSON."""
    if "boolean" in result:
        return [result["boolean"]]
    bindings = [binding for binding in result["results"].get("bindings", []) if binding]
    names = list(dict.fromkeys(name for binding in bindings for name in binding))
    rows = [[_qald_cell(row[name]) if name in row else None for name in names] for row in bindings]
    return [row[0] if len(row) == 1 else row for row in rows]


def _qald_cell(term: dict[str, Any]) -> object:
    text, datatype = term["value"], term.get("datatype", "")
    if term["type"] == "uri":
        return {"iri": text}
    if datatype == XSD + "boolean":
        return text in ("true", "1")
    if _NUMERIC.fullmatch(datatype):
        if re.fullmatch(r"[+-]?\d+", text):
            return int(text)
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
            return float(text)
    return text
