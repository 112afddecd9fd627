import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from graphqa.commands.main import graphqa
from graphqa.server.shapes import Result
from tests.server.library import AUSTEN, EMMA, EX, NONSENSE, TRIPLES


def test_get_and_post_give_the_json_of_the_command_line(web, library):
    printed = CliRunner().invoke(graphqa, ["ask", "--kb", str(library), "--format", "json", EMMA])
    expected = json.loads(printed.stdout) | {"ms": 0}
    assert expected["answers"] == [AUSTEN]
    assert web.get("/ask", params={"question": EMMA}).json() | {"ms": 0} == expected
    posted = web.post("/ask", json={"question": EMMA, "id": "q7"}).json()
    assert posted | {"ms": 0} == expected | {"id": "q7"}


def test_a_declined_question_is_not_an_http_error(web):
    reply = web.get("/ask", params={"question": NONSENSE})
    assert (reply.status_code, reply.json()["status"]) == (200, "declined")


def test_pins_reach_the_engine(web):
    body = {"question": "Who is the author of that?", "pins": {"that": EX + "emma"}}
    assert web.post("/ask", json=body | {"min_confidence": 0}).json()["answers"] == [AUSTEN]


def test_a_batch_keeps_its_order_and_its_bad_entries_spoil_nothing(web):
    pages = {"id": "p", "question": "How many pages does Ulysses have?"}
    questions = [EMMA, 7, pages, "?", NONSENSE]
    results = web.post("/ask", json={"questions": questions}).json()
    assert [(r["id"], r["status"], r["answers"]) for r in results] == [
        (1, "answered", [AUSTEN]),
        (2, "error", []),
        ("p", "answered", [730]),
        (4, "error", []),
        (5, "declined", []),
    ]
    assert web.post("/ask", json={"questions": []}).json() == []


def test_many_clients_each_get_their_own_answer(web):
    pages = {"Emma": 474, "Persuasion": 249, "Ulysses": 730}

    def count(book):
        question = f"How many pages does {book} have?"
        return web.get("/ask", params={"question": question}).json()["answers"]

    books = list(pages) * 16
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(count, books)) == [[pages[book]] for book in books]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("", '"question": Field required'),
        ("question=", "no words"),
        ("question=" + "a+" * 600, "1,200 characters"),
        ("question=Emma&min_confidence=2", '"min_confidence"'),
        ("question=Emma&min_confidence=nan", '"min_confidence"'),
        ("question=Emma&choice=9999", "no reading 9999"),
    ],
    ids=range(6),
)
def test_a_bad_url_gets_400_and_the_reason(web, query, reason):
    reply = web.get(f"/ask?{query}")
    assert reply.status_code == 400
    assert reason in reply.json()["reason"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "must be JSON"),
        (b"{", "must be JSON"),
        (b'["Who?"]', "must be JSON"),
        (b"[" * 100_000, "body"),
        (b'{"question": "\xff"}', "body"),
        (b'{"question": 5}', '"question"'),
        (b'{"question": "Emma", "confidence": 0}', '"confidence"'),
        (json.dumps({"questions": ["Emma"] * 1001}), "at most 1000"),
    ],
    ids=range(8),
)
def test_a_bad_body_gets_400_and_the_reason(web, body, reason):
    reply = web.post("/ask", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400
    assert reason in reply.json()["reason"]


def test_health_counts_the_triples(web):
    health = web.get("/health").json()
    assert (health["status"], health["triples"], health["stale"]) == ("ok", TRIPLES, False)


def test_openapi_describes_every_route_and_the_real_result(web):
    paths = web.get("/openapi.json").json()["paths"]
    assert {"/ask", "/health", "/sparql", "/text2sparql", "/gerbil"} <= set(paths)
    result = web.get("/ask", params={"question": EMMA, "explain": "true"}).json()
    assert Result.model_validate(result).model_dump() == result
