import json
import subprocess

import pytest

from graphqa.evaluation.questions import read_questions
from graphqa.server.challenges import gerbil_question
from tests.server.library import DATASET, EMMA, EX, NONSENSE

FORM = {"Content-Type": "application/x-www-form-urlencoded; charset=UTF-8"}


def gerbil(web, question):
    return web.post("/gerbil", content=f"query={question}&lang=en", headers=FORM)


def test_the_organisers_client_collects_queries_that_run(program, server, web, tmp_path):
    questions = [{"id": n, "question": {"en": q}} for n, q in enumerate([EMMA, NONSENSE], 1)]
    file = {"dataset": {"id": DATASET, "prefix": "lib"}, "questions": questions}
    (tmp_path / "questions.yml").write_text(json.dumps(file))
    command = [program("text2sparql"), "ask", "questions.yml", f"{server.url}/text2sparql"]
    done = subprocess.run([*command, "-r", "0"], cwd=tmp_path, capture_output=True, check=True)
    answers = json.loads(done.stdout)
    assert [answer["qname"] for answer in answers] == ["lib:1-en", "lib:2-en"]
    tables = [web.post("/sparql", data={"query": a["query"]}).json() for a in answers]
    found = [[t["value"] for r in x["results"]["bindings"] for t in r.values()] for x in tables]
    assert found == [[EX + "austen"], []]


def test_text2sparql_knows_only_its_datasets(web):
    known = web.get("/text2sparql", params={"question": EMMA, "dataset": DATASET})
    assert list(known.json()) == ["dataset", "question", "query"]
    assert web.get("/text2sparql", params={"question": EMMA, "dataset": EX}).status_code == 404


def test_gerbil_gets_qald_json(web, tmp_path):
    reply = gerbil(web, EMMA)
    (answers,) = reply.json()["questions"][0]["answers"]
    assert answers["results"]["bindings"] == [{"answer": {"type": "uri", "value": EX + "austen"}}]
    (tmp_path / "qald.json").write_bytes(reply.content)
    assert read_questions(tmp_path / "qald.json")[0].text == EMMA


def test_gerbil_gets_numbers_truths_and_nothing(web):
    def answers(question):
        return gerbil(web, question).json()["questions"][0]["answers"][0]

    (row,) = answers("How many pages does Emma have?")["results"]["bindings"]
    assert (row["answer"]["value"], row["answer"]["datatype"][-8:]) == ("474", "#integer")
    assert answers("Is Jane Austen the author of Emma?") == {"head": {}, "boolean": True}
    assert answers(NONSENSE)["results"]["bindings"] == []


@pytest.mark.parametrize(
    ("body", "question"),
    [
        ("query=Is AT&T 100% C++ or a=b?&lang=en", "Is AT&T 100% C++ or a=b?"),
        ("query=C++&lang=en", "C++"),
        ("query=Who+wrote+Emma%3F&lang=en", "Who wrote Emma?"),
        ("lang=en-GB&query=Où est Zürich?", "Où est Zürich?"),
    ],
)
def test_gerbils_text_is_taken_as_it_stands(body, question):
    assert gerbil_question(body) == question


@pytest.mark.parametrize("body", [b"", b"query=Wer schrieb Emma?&lang=de", b"query=\xff&lang=en"])
def test_gerbil_refuses_what_it_cannot_read(web, body):
    assert web.post("/gerbil", content=body, headers=FORM).status_code == 400
