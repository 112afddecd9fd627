import datetime
import re

import numpy as np
import pytest

from graphqa import GraphQA
from graphqa.evaluation.questions import Question
from graphqa.grounding.candidates import analyse
from graphqa.learning.examples import grade_readings
from graphqa.learning.negatives import hidden, swapped

pytest_plugins = ["tests.firm"]


@pytest.fixture(scope="module")
def analysed(firm_file):
    with GraphQA(firm_file) as engine:
        yield lambda question: analyse(engine.setup.grounder, question.text, datetime.date.min)


def test_a_swapped_name_is_of_the_same_class_and_lacks_the_fact(analysed):
    question = Question(1, "Who lives in Oslo?", ("Ann Berg",))
    twin = swapped(analysed(question), question, np.random.default_rng(0))
    assert (twin.text, twin.answers) == ("Who lives in Lund?", ())


def test_nothing_is_swapped_in_if_every_thing_has_the_fact(analysed):
    question = Question(1, "What is the population of Oslo?", (700000,))
    assert swapped(analysed(question), question, np.random.default_rng(0)) is None


def test_hiding_the_entity_or_the_relation_leaves_only_other_readings(analysed):
    question = Question(1, "Who in Sales lives in Oslo?", ("Ann Berg",))
    analysis = analysed(question)
    right, sparql = analysis.readings[0], analysis.scene.store.sparql
    entity, relation = hidden(analysis, grade_readings(analysis, question))
    name = f":{right.support.mentions[0].name}"
    assert entity.readings and all(name not in sparql(r.query) for r in entity.readings)
    used = [
        {":department", ":residence"} & set(re.findall(r":\w+", sparql(r.query)))
        for r in relation.readings
    ]
    assert len(set().union(*used)) == 1
