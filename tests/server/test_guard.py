import socket

import pytest
from click.testing import CliRunner

from graphqa.commands.main import graphqa
from graphqa.errors import InputError
from graphqa.server.settings import TOKEN_VARIABLE, Access
from tests.server.library import PARTNER

OUTSIDE = "0.0.0.0"
"""Only ever given to what refuses it or does not listen."""


def raw_reply(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(request)
        return client.recv(1000)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((name, 200) for name in ("localhost", "LOCALHOST:1", "[::1]:80", "qa.example.org")),
        *(
            (name, 403)
            for name in ("example.org", "localhost.example.org", "127.0.0.1.example", "")
        ),
    ],
)
def test_only_its_own_names_are_served(web, host, status):
    assert web.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
    ],
)
def test_other_origins_cannot_read(web, headers):
    reply = web.get("/ask?question=Emma", headers=headers)
    assert reply.status_code == 403
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_other_sites_may_link_to_the_page(web):
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert web.get("/?question=Emma", headers=followed).status_code == 200


def test_an_allowed_origin_can_read(web):
    asking = {"Origin": PARTNER, "Access-Control-Request-Method": "POST"}
    for reply in (web.options("/ask", headers=asking), web.get("/health", headers=asking)):
        assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (200, PARTNER)


def test_a_large_body_is_refused_whether_or_not_it_is_announced(server, web):
    announced = b"POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000001\r\n\r\n"
    assert raw_reply(server, announced).startswith(b"HTTP/1.1 413")
    assert web.post("/ask", content=iter([b" " * 100_000] * 11)).status_code == 413


def test_a_long_head_is_refused_whether_or_not_it_ends(server, web):
    assert "60,000 bytes" in web.get("/health?" + "a" * 60_000).text
    assert raw_reply(server, b"GET / HTTP/1.1\r\nA: " + b"a" * 60_000).startswith(b"HTTP/1.1 400")


def test_slow_requests_are_dropped(cramped):
    with socket.create_connection(("127.0.0.1", cramped.port), timeout=30) as headless:
        headless.sendall(b"GET /ask")
        bodiless = b"POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
        assert raw_reply(cramped, bodiless).startswith(b"HTTP/1.1 408")
        assert headless.recv(1) == b""


def test_the_log_holds_no_question(server, web):
    for path in ("/ask?question=zanzibar", "/complete?text=zanzibar", "/sparql?query=zanzibar"):
        web.get(path)
    web.post("/ask", json={"zanzibar": 1})
    web.delete("/ask/zanzibar")
    server.said(r"127.0.0.1 DELETE - 404 [\d.]+ ms")
    assert "zanzibar" not in server.log.read_text()


def test_an_address_beyond_loopback_needs_a_token_or_an_opt_out():
    with pytest.raises(InputError, match=TOKEN_VARIABLE):
        Access(OUTSIDE, token="")
    assert not Access(OUTSIDE, token="secret").serves_sparql
    assert not Access(OUTSIDE, public=True).serves_sparql
    assert Access(OUTSIDE, public=True, sparql=True).serves_sparql
    assert Access().serves_sparql


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        (["--host", OUTSIDE], "--no-token"),
        (["--allow-origin", "*"], "https://app.example.org"),
        (["--allow-host", "http://qa"], "qa.example.org"),
        (["--timeout", "nan"], "seconds"),
    ],
)
def test_bad_options_exit_with_2(option, reason):
    result = CliRunner().invoke(graphqa, ["serve", *option], env={TOKEN_VARIABLE: None})
    assert (result.exit_code, reason in result.stderr) == (2, True)
