"""The fields of a question in a file, and the names that people give them."""

import re
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]
"""One question in the shape of a line of JSON Lines, not yet checked."""

FREEBASE = "http://rdf.freebase.com/ns/"
"""The namespace of the ids in the published Freebase question files."""

_NAMES = {
    "id": "id qid questionid no nr number questionno questionnumber",
    "question": "question questions questiontext q utterance prompt text query input",
    "answers": "answer answers a gold goldanswer goldanswers expected expectedanswer "
    "expectedanswers correctanswer correctanswers rightanswer result results output",
    "alternatives": "alternatives",
    "sparql": "sparql sparqlquery goldsparql",
    "formula": "formula logicalform",
    "tags": "tag tags",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}


def field_named(heading: str) -> str | None:
    """The field that a key or a column heading means, if any.

    >>> field_named("Expected answer(s)"), field_named("Answer 2"), field_named("Notes")
    ('answers', 'answers', None)
    """
    name = re.sub(r"\(.*\)|[\W_]", "", heading.lower())
    if re.fullmatch(r"answers?\d+", name):
        return "answers"
    return "id" if heading.strip() == "#" else _FIELDS.get(name)
