import pytest

from graphqa import Conversation, InputError
from graphqa.evaluation.questions import read_questions
from tests.village import entity, labels

DIRECTOR = "Who directed Fjordland?"
SPOUSE = "Who is the spouse of Bo Dahl?"
CAPITAL = "What is the capital of Norway?"
CITIES = "Which cities are in Norway?"


@pytest.fixture
def talk(engine):
    return Conversation(engine)


@pytest.mark.parametrize(
    ("first", "then", "in_full"),
    [
        (DIRECTOR, "Where was she born?", "Where was Ann Berg born?"),
        (DIRECTOR, "When was it released?", "When was Fjordland released?"),
        (DIRECTOR, "When was that film released?", "When was Fjordland released?"),
        (DIRECTOR, "Who is her spouse?", "Who is Ann Berg's spouse?"),
        (DIRECTOR, "Who is married to her?", "Who is married to Ann Berg?"),
        (SPOUSE, "Where was he born?", "Where was Bo Dahl born?"),
        (CAPITAL, "What is its population?", "What is Oslo's population?"),
        (CAPITAL, "Which cities are in that country?", "Which cities are in Norway?"),
        (CAPITAL, "Who was born there?", "Who was born in Oslo?"),
        (CAPITAL, "and Sweden?", "What is the capital of Sweden?"),
        (CAPITAL, "What about Narnia?", "What is the capital of Narnia?"),
        ("Who was born in Oslo?", "and the population?", "the population of Oslo?"),
        ("Is Oslo in Norway?", "and Sweden?", "Is Oslo in Sweden?"),
        ("Is Oslo in Norway?", "and Bergen?", "Is Bergen in Norway?"),
        ("Films released in 1997", "and before 2010?", "Films released before 2010"),
        ("What did Ann Berg direct?", "and in 2009?", "What did Ann Berg direct in 2009?"),
        ("What did Ann direct in 1997?", "and not in 1997?", "What did Ann direct not in 1997?"),
        ("What did Ann direct in 2009?", "and not 1997?", "What did Ann direct not in 1997?"),
        ("What did Ann direct?", "and not in 1997?", "What did Ann direct not in 1997?"),
        ("Films not released in 2009", "and not in 1997?", "Films not released in 1997"),
        (CITIES, "and not in Sweden?", "Which cities are not in Sweden?"),
    ],
)
def test_a_follow_up_is_written_out_in_full(talk, first, then, in_full):
    talk.ask(first)
    result = talk.ask(then)
    assert (result.question, result.notes[0]) == (then, f'Asked as "{in_full}"')


@pytest.mark.parametrize(
    "question",
    [
        "How many cities are there?",
        "List the countries and their capitals",
        "Did Bo Dahl meet his spouse in Oslo?",
        "Which countries that border Sweden have a capital?",
        "Which films were released this year?",
        "What do they speak in Sweden?",
    ],
)
def test_a_question_that_stands_alone_is_left_alone(talk, engine, question):
    talk.ask(CITIES)
    talk.ask(SPOUSE)
    result = talk.ask(question)
    assert result.sparql == engine.ask(question).sparql
    assert not any(note.startswith("Asked as") for note in result.notes)


def test_those_are_the_last_answers(talk):
    talk.ask(CITIES)
    assert talk.ask("How many of those have a population over 100,000?").answers == [2]
    assert labels(talk.ask("Which of them has the smallest population?")) == ["Bergen"]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (DIRECTOR, "Where was he born?"),
        (CAPITAL, "Where was she born?"),
        ("Which countries border Iceland?", "How many of those have a capital?"),
    ],
)
def test_a_pronoun_that_nothing_agrees_with_is_declined(talk, first, then):
    talk.ask(CITIES)
    talk.ask(first)
    result = talk.ask(then)
    assert (result.status, result.answers) == ("declined", [])
    assert result.reason.startswith("nothing said so far fits")


def test_reset_forgets(talk):
    talk.ask(DIRECTOR)
    talk.reset()
    assert talk.ask("Where was she born?").status == "declined"
    with pytest.raises(InputError, match="No question"):
        talk.pick(0)


def test_a_picked_reading_is_saved_as_an_example(talk, tmp_path):
    path = tmp_path / "examples.jsonl"
    path.write_text('{"question": "Earlier?", "answers": [1]}')
    other = talk.ask("What is the population of Vikby?").alternatives[0]
    assert talk.pick(other["choice"]).answers == other["answers"]
    talk.save(path)
    talk.ask(DIRECTOR)
    talk.ask("Where was she born?")
    talk.save(path)
    assert [(q.text, list(q.answers)) for q in read_questions(path)] == [
        ("Earlier?", [1]),
        ("What is the population of Vikby?", other["answers"]),
        ("Where was Ann Berg born?", [entity("bergen", "Bergen")]),
    ]


@pytest.mark.parametrize("name", ["graph.ttl", "log.jsonl"])
def test_saving_leaves_other_files_alone(talk, tmp_path, name):
    (tmp_path / name).write_text('{"level": 1}\n')
    talk.ask(CAPITAL)
    with pytest.raises(InputError, match=name):
        talk.save(tmp_path / name)
    assert (tmp_path / name).read_text() == '{"level": 1}\n'
