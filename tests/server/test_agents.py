import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters

from benchmarks.serving import GRAPHQA
from tests.server.library import AUSTEN, EMMA, EX

BOOKS = "Which books are there?"
CALLS = {
    "emma": ("ask", {"question": EMMA}),
    "first": ("ask", {"question": BOOKS, "limit": 3}),
    "rest": ("ask", {"question": BOOKS, "limit": 3, "offset": 3}),
    "wordless": ("ask", {"question": "?"}),
    "greedy": ("ask", {"question": EMMA, "limit": 5000}),
    "part": ("find_entity", {"name": "austen"}),
    "typo": ("find_entity", {"name": "Persuasoin"}),
    "nobody": ("find_entity", {"name": "Tolstoy"}),
    "classes": ("schema", {"part": "classes", "limit": 1}),
    "relation": ("schema", {"contains": "AUTHOR"}),
}


@pytest.fixture(scope="module")
def replies(library):
    """One session of the SDK's client with `graphqa mcp`."""
    arguments = [*GRAPHQA[1:], "mcp", "--kb", str(library)]
    command = StdioServerParameters(command=GRAPHQA[0], args=arguments, env=dict(os.environ))

    async def session():
        async with Client(command) as client:
            found = {name: await client.call_tool(*call) for name, call in CALLS.items()}
            return found | {"tools": (await client.list_tools()).tools}

    return asyncio.run(session())


def test_there_are_three_tools_that_only_read(replies):
    tools = {tool.name: tool.annotations.read_only_hint for tool in replies["tools"]}
    assert tools == {"ask": True, "find_entity": True, "schema": True}


def test_answers_come_in_pages_with_their_total(replies):
    assert replies["emma"].structured_content["answers"] == [AUSTEN]
    first, rest = (replies[name].structured_content for name in ("first", "rest"))
    assert (first["total"], first["next_offset"], rest["next_offset"]) == (4, 3, None)
    labels = sorted(book["label"] for book in first["answers"] + rest["answers"])
    assert labels == ["Emma", "Mischief", "Persuasion", "Ulysses"]


def test_bad_input_is_a_tool_error_with_its_reason(replies):
    assert replies["greedy"].is_error and replies["wordless"].is_error
    assert "no words" in replies["wordless"].content[0].text


def test_entities_are_found_by_part_of_a_name_or_a_typo(replies):
    assert replies["part"].structured_content["entities"] == [AUSTEN | {"classes": ["person"]}]
    assert replies["typo"].structured_content["entities"][0]["iri"] == EX + "persuasion"
    assert replies["nobody"].structured_content["total"] == 0


def test_the_schema_is_paged_and_filtered(replies):
    assert replies["classes"].structured_content == {
        "classes": [{"label": "book", "iri": EX + "Book", "members": 4}],
        **{"total": 2, "offset": 0, "next_offset": 1},
    }
    (author,) = replies["relation"].structured_content["relations"]
    assert (author["source"], author["target"], author["facts"]) == ("book", "person", 4)
