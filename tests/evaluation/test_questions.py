import io
import json

import pytest

from graphqa.errors import InputError
from graphqa.evaluation.questions import Mistake, Question, read_entries, read_questions

XSD = "http://www.w3.org/2001/XMLSchema#"


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    return write


def test_json_lines(save):
    first = {"id": "a", "question": "Who?", "answers": [["x", 1]], "alternatives": [["y"]]}
    second = {"Question": "Why?", "sparql": "ASK {}", "tags": ["no"]}
    assert read_questions(save("q.jsonl", f"{json.dumps(first)}\n\n{json.dumps(second)}\n")) == [
        Question("a", "Who?", (["x", 1],), (("y",),), place="q.jsonl, line 1"),
        Question(2, "Why?", sparql="ASK {}", tags=("no",), place="q.jsonl, line 3"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\n"Paris, France?",a|b\nWho?,7\n',
        "\ufeffQuestions;\r\n;\r\nQUESTION ;Gold answers\r\nParis, France?;a | b\r\n;\r\nWho?;7",
        "notes\tUtterance\tanswer1\tAnswer 2\nx\tParis, France?\ta\tb\n\tWho?\t7\t\n",
        'sep=,\n,question, answer,\n,"Paris, France?", "a\nb",\n,Who?,7,\n',
    ],
)
@pytest.mark.parametrize("name", ["q.csv", "q"])
def test_spreadsheets(save, name, text):
    assert [(q.id, q.text, q.answers) for q in read_questions(save(name, text))] == [
        (1, "Paris, France?", ("a", "b")),
        (2, "Who?", (7,)),
    ]


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("1,500", 1500),
        ("1.234,5", 1234.5),
        ("$1 500.50", 1500.5),
        ("007", "007"),
        ("3M", "3M"),
        ("Yes", True),
        ("25/12/2024", "2024-12-25"),
        ("May 1, 1997", "1997-05-01"),
        ("http://example.org/a", {"iri": "http://example.org/a"}),
    ],
)
def test_a_cell_is_right_as_meant_and_as_typed(save, cell, answer):
    (question,) = read_questions(save("q.csv", f'question,answer\nWhat?,"{cell}"'))
    assert question.answers == (answer,)
    assert (cell,) in (question.answers, *question.alternatives)


def test_a_blank_answer_is_empty_only_if_tagged_so(save):
    path = save("q.csv", "question,answer,tags\nWho?,,\nWhat?,,empty")
    assert [question.answers for question in read_questions(path)] == [None, ()]


@pytest.mark.parametrize(
    ("name", "top"), [("q.txt", ""), ("q.csv", ""), ("q.csv", "My list\nQuestion\n")]
)
def test_one_question_a_line(save, name, top):
    lines = ["Is Paris, France big?", '"Up" is by whom?', "Cities over 1,500"]
    assert [q.text for q in read_questions(save(name, top + "\n\n".join(lines)))] == lines


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"question": "Who?"}')))
    assert read_questions("-") == [Question(1, "Who?", place="standard input, line 1")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"question": "A?"}\n{"question": "B\n{"question": "C?"}'),
        ("q.jsonl", '{"question": "A?"}\n{"question": 5}\n{"question": "C?"}'),
        ("q.csv", 'question,answer\nA?,x\n"B?,x\nC?,x'),
    ],
)
def test_a_bad_line_spoils_no_other(save, name, text):
    first, bad, last = read_entries(save(name, text))
    assert (first.text, type(bad), bad.id, last.text, last.id) == ("A?", Mistake, 2, "C?", 3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.jsonl", '\n{"id": 1}', "line 2: there is no question"),
        ("q.jsonl", '{"question": "?", "answers": [{"label": "x"}]}', "line 1: .* not an answer"),
        ("q.json", '[\n{"question": "?"},\n{oops}]', "line 3: this is not valid JSON"),
        ("q.json", [{"targetValue": "(list)"}], 'question 1: .* lacks "utterance"'),
        ("q.csv", "question,answer\nParis, France?,x", "line 2: there are 3 cells"),
        ("q.csv", "Who?,Ann\nWhat?,Tea", "line 1: .* no header"),
        ("q.csv", "question,answer\nWhen?,03/04/2024", "line 2: .* 3 April or 4 March"),
        ("q.csv", "question;answer\nHow far?;1.500", "line 2: .* thousands or a fraction"),
        ("q.csv", "question,answer\nWhen was it sold?,39034", "line 2: .* number for a date"),
        ("q.txt", "Who?\nZoë?".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_a_mistake_has_its_file_line_and_cause(save, name, content, message):
    with pytest.raises(InputError, match=f"^{name}, {message}"):
        read_questions(save(name, content))


def test_a_whole_id_may_have_a_decimal_point(save):
    (question,) = read_questions(save("q.jsonl", '{"id": 7.0, "question": "Who?"}'))
    assert repr(question.id) == "7"


def test_tags_ignore_case_and_spaces(save):
    (question,) = read_questions(save("q.jsonl", '{"question": "Who?", "tags": [" Empty"]}'))
    assert (question.tags, question.answers) == (("empty",), ())


@pytest.mark.parametrize("read", [read_entries, read_questions])
@pytest.mark.parametrize("text", ["", " \n", "question,answer\n", "[]"])
def test_a_file_without_questions_is_refused(save, read, text):
    with pytest.raises(InputError, match="no questions"):
        read(save("q", text))


@pytest.mark.parametrize("value", ["[" * 100_000, "9" * 5000], ids=["deep", "long"])
def test_json_past_the_decoders_limits_spoils_only_its_line(save, value):
    bad, good = read_entries(save("q.jsonl", f'{{"answers": {value}}}\n{{"question": "Who?"}}'))
    assert bad.message.startswith("q.jsonl, line 1: this is not valid JSON") and good.text == "Who?"


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_questions(tmp_path / "none.csv")


def test_webquestions(save):
    target = r'(list (description "Al \"Bo\" (Jr.)") (description Peru))'
    (question,) = read_questions(save("q.json", [{"utterance": "who?", "targetValue": target}]))
    assert (question.id, question.answers) == (1, ('Al "Bo" (Jr.)', "Peru"))


def test_each_webqsp_parse_is_an_alternative(save):
    named = {"AnswerType": "Entity", "AnswerArgument": "m.1", "EntityName": "Lima"}
    value = {"AnswerType": "Value", "AnswerArgument": "1535", "EntityName": None}
    item = {
        "QuestionId": "Q-1",
        "RawQuestion": "what?",
        "Parses": [{"Answers": [named]}, {"Answers": [value]}],
    }
    (question,) = read_questions(save("q.json", {"Questions": [item]}))
    assert (question.id, question.answers, question.alternatives) == (
        "Q-1",
        ("Lima",),
        (("1535",),),
    )


def test_free917_with_and_without_results(save):
    item = {"utterance": "who", "targetFormula": "(fb:a fb:b)"}
    bare, solved = read_questions(save("q.json", [item, item | {"id": 9, "result": ["Ann"]}]))
    assert (bare.formula, bare.answers) == ("(fb:a fb:b)", None)
    assert (solved.id, solved.answers) == (9, ("Ann",))


def test_qald(save):
    wordings = [{"language": "de", "string": "Wer?"}, {"language": "en", "string": "Who?"}]
    terms = [
        {"type": "uri", "value": "ex:a"},
        {"type": "typed-literal", "value": "2.5E3", "datatype": XSD + "double"},
        {"type": "literal", "value": "1997-05-03", "datatype": XSD + "date"},
    ]
    results = [[{"results": {"bindings": [{"x": t} for t in terms]}}], [{"boolean": False}], []]
    items = [{"question": wordings, "query": {"sparql": "ASK {}"}, "answers": r} for r in results]
    assert [(q.text, q.answers) for q in read_questions(save("q.json", {"questions": items}))] == [
        ("Who?", ({"iri": "ex:a"}, 2500, "1997-05-03")),
        ("Who?", (False,)),
        ("Who?", None),
    ]
