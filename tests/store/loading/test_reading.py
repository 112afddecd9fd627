import bz2
import gzip
import lzma

import pytest
from pyoxigraph import RdfFormat, parse

from graphqa.store.loading import limits, streams
from graphqa.store.loading.faults import Fault
from graphqa.store.loading.reading import Skipped, read_file

E = "http://example.org/"
RDF = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="{E}">'
PREFIX = f"@prefix : <{E}> .\n"


def xml(text, about=f"{E}zoe", prolog=""):
    return (
        f'{prolog}{RDF}\n<rdf:Description rdf:about="{about}">\n'
        f"<e:name>{text}</e:name>\n</rdf:Description>\n</rdf:RDF>\n"
    )


def documents(iri):
    return {
        "ttl": f'{PREFIX}<{iri}> :name "Zoë" .',
        "n3": f'{PREFIX}<{iri}> :name "Zoë" .',
        "nt": f'<{iri}> <{E}name> "Zoë" .',
        "nq": "".join(f'<{iri}> <{E}name> "Zoë" <{E}{graph}> .\n' for graph in "ab"),
        "trig": f'{PREFIX}:a {{ <{iri}> :name "Zoë" }} :b {{ <{iri}> :name "Zoë" }}',
        "rdf": xml("Zoë", iri),
        "owl": xml("Zoë", iri),
        "jsonld": f'{{"@id": "{E}g", "@graph": [{{"@id": "{iri}", "{E}name": "Zoë"}}]}}',
    }


SOUND = documents(f"{E}zoe")
ZOE = {(f"{E}zoe", f"{E}name", "Zoë")}


@pytest.fixture
def read(tmp_path):
    def read(name, content, skip_broken=False):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        read.skipped = Skipped() if skip_broken else None
        text = b"".join(read_file(path, f"{E}base", read.skipped))
        quads = parse(text, RdfFormat.N_TRIPLES)
        return {tuple(term.value for term in quad.triple) for quad in quads}

    return read


@pytest.fixture
def fault(read):
    def fault(name, content):
        with pytest.raises(Fault) as raised:
            read(name, content)
        return raised.value.at(name)

    return fault


@pytest.mark.parametrize("suffix", SOUND)
@pytest.mark.parametrize(
    "ending, compress",
    [("", bytes), (".gz", gzip.compress), (".BZ2", bz2.compress), (".xz", lzma.compress)],
)
def test_every_format_gives_the_same_fact(read, suffix, ending, compress):
    assert read(f"g.{suffix.upper()}{ending}", compress(SOUND[suffix].encode())) == ZOE


@pytest.mark.parametrize("suffix", SOUND)
def test_files_saved_on_windows_load(read, suffix):
    assert read(f"g.{suffix}", SOUND[suffix].replace("\n", "\r\n").encode("utf-8-sig")) == ZOE


@pytest.mark.parametrize("suffix", SOUND)
def test_dirty_iris_are_percent_encoded_alike_in_every_format(read, suffix):
    facts = read(f"g.{suffix}", documents(f"{E}100% {{Zoë}}%20")[suffix])
    assert facts == {(f"{E}100%25%20%7BZoë%7D%20", f"{E}name", "Zoë")}


@pytest.mark.parametrize("block", [5, 1 << 20])
def test_strings_and_comments_are_not_repaired(read, monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK", block)
    text = f"{PREFIX}# it's <a b>\n:a :p \"<a b>\", '''x\n<c \"d>\n''', :it\\'s, <e \"f\"> ."
    values = {value for _, _, value in read("g.ttl", text)}
    assert values == {"<a b>", 'x\n<c "d>\n', f"{E}it's", f"{E}e%20%22f%22"}


def test_ill_typed_literals_load(read):
    text = f'{PREFIX}:a :born "circa 1900"^^<http://www.w3.org/2001/XMLSchema#date> .'
    assert read("g.ttl", text) == {(f"{E}a", f"{E}born", "circa 1900")}


def test_n3_rules_and_quotations_are_not_facts(read):
    rules = "{?x :p ?y} => {?y :p ?x}. {:a :b :c} <= {:d :e :f}. {:g :h :i} => {:j :k :l}."
    assert read("g.n3", f"{SOUND['n3']}\n{rules}") == ZOE


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_xml_is_read_in_its_declared_encoding(read, encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>'
    assert read("g.rdf", xml("Zoë", prolog=prolog).encode(encoding)) == ZOE


def test_xml_entities_of_ontologies_are_expanded(read):
    prolog = f"<!DOCTYPE rdf:RDF [<!ENTITY e '{E}'>]>"
    facts = read("g.owl", xml("R&amp;D <![CDATA[<1>]]>", "&e;zoe", prolog))
    assert facts == {(f"{E}zoe", f"{E}name", "R&D <1>")}


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("g.ttl", f"{PREFIX}\n:a org:b :c .", 'line 3: prefix "org:" is not declared.'),
        ("g.ttl", f'{PREFIX}:a :b "c .\n:a :b "d" .', "line 2: a string has no closing quote"),
        ("g.ttl", f"{PREFIX}:a :b", "line 2: the file ends in the middle"),
        ("g.ttl", SOUND["ttl"].encode("latin-1"), "line 2: this is not UTF-8"),
        ("g.nt", f"{SOUND['nt']}\n<{E}a <{E}b> 1 .", 'line 2: an IRI has no closing ">"'),
        ("g.nq", f"{SOUND['nq']}junk\n", "line 3: "),
        ("g.rdf", xml("a & b"), "line 3: this is not well-formed XML"),
        ("g.rdf", xml("<b>x</b>"), "line 3: XML namespaces are required"),
        ("g.rdf", xml("a").removesuffix("</rdf:RDF>\n"), "ends before its elements are closed"),
        ("g.jsonld", '{\n"a": 1,\n}', "line 3: trailing commas"),
        ("g.nt.gz", gzip.compress(SOUND["nt"].encode())[:-9], "cut short"),
        ("g.nt.gz", gzip.compress(b""), "the file is empty"),
        ("g.nt.bz2", SOUND["nt"], "is not a .bz2 file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_fault_names_its_line_and_cause(fault, name, content, message):
    assert message in fault(name, content)


@pytest.mark.parametrize("suffix", ["nt", "nq"])
def test_a_skipped_line_takes_no_other_with_it(read, suffix):
    broken = [f'<{E}a> <{E}p> "open .', f'<{E}a <{E}p> "x" .', f'<{E}a> <{E}p> "no dot"', "junk"]
    text = "".join(f'{line}\n<{E}a> <{E}p> "{n}" .\n' for n, line in enumerate(broken))
    facts = read(f"g.{suffix}", text, skip_broken=True)
    assert {value for _, _, value in facts} == set("0123")
    assert (read.skipped.count, read.skipped.first.line) == (4, 1)


def test_turtle_resumes_after_a_broken_statement(read):
    text = f'{PREFIX}:a :p "open .\n:a :p "1" .\n:a org:p 0 .\n:a :p <open .\n:a :p "2" .'
    assert {value for _, _, value in read("g.ttl", text, skip_broken=True)} == {"1", "2"}
    assert read.skipped.count == 3


def test_a_compressed_bomb_is_refused(fault, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1 << 20)
    assert "compressed bomb" in fault("g.nt.bz2", bz2.compress(b"\n" * 3_000_000))


def test_an_entity_bomb_is_refused_if_used_and_harmless_if_not(read, fault):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    prolog = f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "{"ha" * 50}">{entities}]>'
    assert "entities expand" in fault("g.rdf", xml("&e12;", prolog=prolog))
    assert "entities expand" in fault("g.rdf", xml("Zoë", "&e12;", prolog))
    assert read("g.rdf", xml("Zoë", prolog=prolog)) == ZOE


def test_an_external_entity_is_not_read(fault, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    prolog = f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert "defined outside the file" in fault("g.rdf", xml("&x;", prolog=prolog))


def test_a_key_that_the_context_lacks_keeps_its_name(read):
    facts = read("g.jsonld", f'{{"@id": "{E}zoe", "remarks": "new"}}')
    assert facts == {(f"{E}zoe", f"{E}base#remarks", "new")}


def test_a_remote_context_is_not_fetched(fault, listener):
    assert "never uses the network" in fault("g.jsonld", f'{{"@context": "{listener}", "a": 1}}')


@pytest.mark.parametrize("suffix", ["ttl", "nq", "rdf", "jsonld"])
def test_a_huge_literal_is_refused(fault, suffix):
    text = SOUND[suffix].replace("Zoë", "x" * (limits.TERM_SIZE + 1), 1)
    assert "limit of 16 MB" in fault(f"g.{suffix}", text)


def test_an_endless_line_is_refused(fault, monkeypatch):
    monkeypatch.setattr(limits, "LINE_SIZE", 1 << 20)
    assert "line 2: the line is longer" in fault("g.ttl", PREFIX + " " * 3_000_000)


def test_deep_triple_terms_are_refused(fault):
    term = "<<( :a :p " * 9000 + "1" + " )>>" * 9000
    assert "nested deeper" in fault("g.ttl", f"{PREFIX}:a :p {term} .")


def test_deep_json_is_refused_but_brackets_in_strings_do_not_count(read, fault):
    assert "nested deeper" in fault("g.jsonld", f'{{"{E}p":' * 9000 + "1" + "}" * 9000)
    assert len(read("g.jsonld", SOUND["jsonld"].replace("Zoë", '\\"' + "[" * 9000))) == 1


def test_a_huge_json_object_is_refused_but_an_array_of_small_ones_is_not(read, fault, monkeypatch):
    monkeypatch.setattr(limits, "OBJECT_SIZE", 1 << 20)
    things = ",".join(f'{{"@id": "{E}{n}", "{E}p": "{{{"x" * 100_000}"}}' for n in range(40))
    assert len(read("g.jsonld", f"[{things}]")) == 40
    message = fault("g.jsonld", f'{{"@graph": [{things}]}}')
    assert "a top-level object is longer than the limit of 1 MB" in message
