import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from graphqa.store.loading.repair import PLAIN_IRI, repair_iri, tagged_literal


@pytest.mark.parametrize(
    "dirty, clean",
    [
        ("http://a.org/New York", "http://a.org/New%20York"),
        (" http://a.org/x ", "http://a.org/x"),
        ("http://a.org/5%_of%20it", "http://a.org/5%25_of%20it"),
        ("http://a.org/x[1]#C#", "http://a.org/x%5B1%5D#C%23"),
        ("http://[::1]:80/Zoë", "http://[::1]:80/Zoë"),
        ("../Zoë#me", "../Zoë#me"),
    ],
)
def test_only_what_is_invalid_is_encoded(dirty, clean):
    assert repair_iri(dirty) == clean


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(["http://", "http://a.org/", "urn:"]), st.text(":/#%[]@ 2a") | st.text())
def test_any_absolute_iri_is_made_valid_once_and_for_all(start, rest):
    repaired = NamedNode(repair_iri(start + rest)).value
    assert repair_iri(repaired) == repaired
    if re.fullmatch(PLAIN_IRI, start + rest):
        assert repaired == start + rest


def test_a_locale_counts_as_its_language_tag():
    assert tagged_literal("color", "en_US").language == "en-us"
    assert tagged_literal("color", "not a tag").language is None
