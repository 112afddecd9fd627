import datetime

import pytest

from graphqa.ccg.lexicon import english
from graphqa.learning.sentences.corpus import Sentence
from graphqa.learning.sentences.facts import Facts
from graphqa.learning.sentences.reading import tally_sentences
from tests.firm import firm, firm_file  # noqa: F401


@pytest.fixture(scope="session")
def facts(firm):  # noqa: F811
    return Facts(firm)


@pytest.fixture(scope="session")
def read(facts):
    def read(*texts):
        sentences = [text if isinstance(text, Sentence) else Sentence(text) for text in texts]
        return tally_sentences(sentences, facts, english(), datetime.date(2026, 1, 1), 0)

    return read
