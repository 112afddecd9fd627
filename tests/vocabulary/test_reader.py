import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphqa.errors import InputError
from graphqa.graphs.query import Select
from graphqa.store.conventions import DEFAULT
from graphqa.vocabulary import read_vocabulary

pytest_plugins = ["tests.firm"]

PREFIX = "@prefix ex: <http://example.org/> .\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocabulary") / "words.txt"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else (PREFIX + text).encode())
        return read_vocabulary(path)

    return read


def test_the_users_properties_come_before_the_usual_ones(read):
    conventions = read("Names are in ex:a, <urn:b>\ngiven names are in foaf:nick").conventions
    assert conventions.names == ("http://example.org/a", "urn:b", *DEFAULT.names)
    assert conventions.given_names[0] == "http://xmlns.com/foaf/0.1/nick"
    assert read("# nothing\n\n").conventions == DEFAULT


@pytest.mark.parametrize(
    "line",
    [
        "come from = ex:birthPlace  # a comment",
        '"came from" is <http://example.org/birthPlace>',
        "“Comes from” MEANS “Birth Place”",
        "come from means birthplace\r\n",
        "come from means the birth place",
    ],
)
def test_one_meaning_has_many_spellings(read, firm, line):
    step = list(firm.steps.keys).index("http://example.org/birthPlace")
    assert read(line).glosses(firm).paraphrases == {("come", "from"): [(step,)]}


@pytest.mark.parametrize(
    ("meaning", "members"),
    [
        ("City with population at least 280,000", "Bergen Oslo"),
        ("a city with population > 0.5 million", "Oslo"),
        ("City with population between 20000 and 94,000", "Alta Lund"),
        ("City with area is 26 or 450", "Lund Oslo"),
        ("City with located in is Norway and population under 300000", "Alta Bergen"),
        ("City with located in is not ex:norway", "Lund"),
        ("City with capital backwards", "Oslo"),
        ("City without site backwards and with area over 1000", "Alta"),
        ("Employee with department then site is Oslo", "Ann Cy"),
        ("Employee with contract then fee over 500", "Ann"),
        ("Employee with contract then client is Company", "Ann Bo"),
        ("Employee with hire date is 2010", "Bo"),
        ("Employee with hire date after 2010", "Cy"),
        ("Employee with hire date at most June 2010", "Ann Bo"),
        ("Employee with hire date between 2004-03-02 and 2021", "Bo Cy"),
        ("Employee with remote", "Bo"),
        ("Employee with remote = false", "Ann Cy"),
        ('Employee with occupation ends with "er" and occupation contains RI', "Cy"),
        ("anything with salary under 60,000", "Bo Cy"),
    ],
)
def test_a_definition_selects_its_members(read, firm, meaning, members):
    (node,) = read(f"x means {meaning}").glosses(firm).definitions["x",]
    found = sorted(row[0].label.split()[0] for row in firm.run(Select(node), {}).rows)
    assert found == members.split()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("staff", "does not say what its words mean"),
        ("staff is Employee", "does not say what its words mean"),
        ("staff means", "ends too soon. Add a name or a value"),
        ('"staff means Employee', "quotation mark at column 1 has no partner"),
        ("x means City and area", '"and" is out of place at column 14'),
        ("x means exx:City", 'prefix "exx:" is not declared. Add "prefix exx: <IRI>" above. Did'),
        ("x means Emploee", 'Did you mean "employee"?'),
        ("x means Bergan", 'Did you mean "bergen"?'),
        ("x means ex:Citty", "Did you mean <http://example.org/City>?"),
        ("x means Town with area over 5", '"Town" is not a class in this graph'),
        ("x means City with populaton over 5", 'Did you mean "population"?'),
        ("x means City with located in Norway", 'Did you mean "located in is Norway"?'),
        ("x means City with located in is Norwey", 'Did you mean "norway"?'),
        ("x means City with salary over 5", 'nothing that this line describes has "salary"'),
        ("x means salary then site", 'nothing that the step before it leads to has "site"'),
        ("x means City with area over lots", '"area" needs a number, such as 150,000, not "lots"'),
        ("x means City with area between 9 and 2", "nothing is between 9 and 2"),
        ("x means Employee with mentor over 5", '"mentor" holds no numbers or dates'),
        ("x means Employee with remote is maybe", '"remote" is true or false'),
        ("x means Employee with hire date after 03/04/2020", "03/04/2020"),
        ("x means anything without mentor", "Begin with a class"),
        ("names are in moniker", "must be an IRI or a prefixed name"),
        ("names are in ex:monicker", "Did you mean <http://example.org/moniker>?"),
        ("?? means City", '"??" has no words'),
        ("x means \x1b[2J", r'"\x1b[2J" is not'),
        ("x" * 3000, "the most is 2,000"),
    ],
)
def test_a_mistake_has_its_line_and_cause(read, firm, line, cause):
    with pytest.raises(InputError, match=r"words\.txt, line 2: ") as caught:
        read(line).glosses(firm)
    assert cause in str(caught.value)


def test_mistakes_are_reported_together(read):
    with pytest.raises(InputError, match=r"line 2: .*\n.*line 4: "):
        read("one\nx means City\ntwo")


def test_a_file_that_is_absent_or_not_utf8_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_vocabulary(tmp_path / "absent")
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        read("\ncafé means City".encode("latin-1"))


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf \r\n"])
def test_a_blank_file_is_refused(read, content):
    with pytest.raises(InputError, match="is empty"):
        read(content)


@pytest.mark.parametrize(
    "line",
    [
        "aliases are in ex:moniker",
        "x means City with area less than 400",
        'x means Employee with occupation contains "er"',
    ],
)
def test_the_notations_words_may_be_in_any_languages_case(read, firm, line):
    plain = read(line)
    odd = read(
        line.replace("liases", "l\u0131ases").replace("ins", "\u0130ns").replace("ss", "\u017fs")
    )
    assert odd.conventions == plain.conventions
    assert odd.glosses(firm).definitions == plain.glosses(firm).definitions


SCHEMA = ["City", "anything", "Employee", "area", "hire date", "remote", "mentor", "occupation"]
VALUES = ["Oslo", "ex:oslo", "ex:", "5", "-1", "1e999", "2010", "9999", "yes", '""', "the"]
JOINERS = ["with", "without", "and", "or", "is", "is not", "then", "backwards", "over", "between"]
NAMES = st.sampled_from([*SCHEMA, *VALUES, "<urn:x>", "0000-00-00"])
WORDS = st.sampled_from([*JOINERS, "contains", "means", *',"#=\n'])
PAIRS = st.lists(st.tuples(WORDS, NAMES).map(" ".join), max_size=3).map(" ".join)
LINES = st.one_of(
    st.builds("x means {} {}".format, NAMES, PAIRS),
    st.builds("x means Employee with {} {}".format, NAMES, PAIRS),
    st.builds("x means City with area is {0} and {0} {1}".format, NAMES, PAIRS),
    st.builds("{} means {}".format, st.text(), st.text()),
    st.lists(NAMES | WORDS | st.sampled_from(["prefix", "types are in"])).map(" ".join),
)


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(LINES | st.binary())
def test_any_file_gives_runnable_meanings_or_a_located_error(read, firm, text):
    try:
        glosses = read(text).glosses(firm)
    except InputError as error:
        for message in str(error).split("\n")[:10]:
            assert "words.txt, line " in message or "words.txt is empty" in message
            assert message.isprintable()
    else:
        for node in (node for nodes in glosses.definitions.values() for node in nodes):
            firm.run(Select(node), {})
            firm.sparql(Select(node))
