import gzip

import pytest

from graphqa import InputError
from graphqa.learning.sentences.corpus import MOST_CHARACTERS, Link, Sentence, read_sentences

LINKED = b'{"text": "Ann left.", "mentions": [{"start": 0, "end": 3, "iri": "urn:ann"}]}\n'


def sentences(tmp_path, data, name="text"):
    (tmp_path / name).write_bytes(data)
    return list(read_sentences(tmp_path / name))


def test_prose_is_split_at_stops_and_not_at_wrapped_lines(tmp_path):
    text = "\ufeff# Notes\r\nDr. Berg met J. Doe of Acme Inc. in\r\nOslo. "
    text += "Was it 3.5 km?\n\nYes\n- Bo ran"
    assert [one.text for one in sentences(tmp_path, text.encode())] == [
        "Notes",
        "Dr. Berg met J. Doe of Acme Inc. in Oslo.",
        "Was it 3.5 km?",
        "Yes",
        "Bo ran",
    ]


def test_lines_without_stops_are_sentences_if_they_begin_with_capitals(tmp_path):
    found = sentences(tmp_path, b"Ann likes Oslo\nBo likes Lund\nCy comes from\nAlta\n")
    assert [one.text for one in found] == ["Ann likes Oslo", "Bo likes Lund", "Cy comes from Alta"]


def test_linked_sentences_may_be_compressed_and_mixed_with_documents(tmp_path):
    data = gzip.compress(LINKED + b'\n{"text": "Bo ran. Cy hid."}\n')
    assert sentences(tmp_path, data, "text.gz") == [
        Sentence("Ann left.", (Link(0, 3, "urn:ann"),)),
        Sentence("Bo ran."),
        Sentence("Cy hid."),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\ufeff\n".encode(), "no sentences"),
        (b"", "is empty"),
        ("Zoë".encode("latin-1"), "not UTF-8"),
        (b"a\0b", "not a text file"),
        (b"a" * (MOST_CHARACTERS + 1), "line 1: it has over 1,000,000"),
        (LINKED + b"{", "line 2: this is not JSON"),
        (b'{"sentence": "Ann"}', 'line 1: there is no "text"'),
        (LINKED.replace(b"3", b"30"), "from 0 to 30, in a text of 9"),
        (LINKED.replace(b"iri", b"id"), "a mention lacks"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        sentences(tmp_path, data)
