"""From an entry's syntax to what it means in a graph."""

from __future__ import annotations

from graphqa.errors import InputError
from graphqa.graphs.query import Among, IsA, Node, Not, Path, Related, Step
from graphqa.grounding.glosses import Glosses, Lemmas, lemmas_of
from graphqa.language.tokens import tokenize
from graphqa.vocabulary.conditions import conditions
from graphqa.vocabulary.references import Schema
from graphqa.vocabulary.syntax import Syntax, branches, shown, text_of

_ANYTHING = ("anything", "anyone", "something", "someone")
_ARTICLES = ("a", "an", "the")
_LONGEST_PATH = 4


def add_entry(glosses: Glosses, entry: Syntax, schema: Schema) -> None:
    """Give each of an entry's phrases its meaning. A phrase may have several."""
    *phrases, meaning = branches(entry)
    elements: list[int] = []
    nodes: list[Node] = []
    paths: list[Path] = []
    reference = _sole_reference(meaning, schema)
    if meaning.data == "definition":
        nodes = [_definition(meaning, schema)]
    elif reference is None:
        paths = [_path(meaning, (), schema)]
    else:
        paths = [(step,) for step in schema.steps(reference)]
        classes = schema.classes(reference)
        elements = [len(schema.store.steps.keys) + category for category in classes]
        if not (paths or classes):
            nodes = [_thing(reference, schema)]
    elements += [step for path in paths for step in (path[-1], path[-1] ^ 1)]
    for words in map(_lemmas, phrases):
        if elements:
            glosses.synonyms.setdefault(words, []).extend(elements)
        if nodes:
            glosses.definitions.setdefault(words, []).extend(nodes)
        if paths:
            glosses.paraphrases.setdefault(words, []).extend(paths)


def _lemmas(phrase: Syntax) -> Lemmas:
    tokens = tokenize(text_of(phrase))
    if not any(token.word[0].isalnum() for token in tokens):
        raise InputError(f"{shown(text_of(phrase))} has no words to define.")
    return lemmas_of(tokens[1:] if tokens[1:] and tokens[0].word in _ARTICLES else tokens)


def _sole_reference(path: Syntax, schema: Schema) -> Syntax | None:
    """The name that a path consists of, if it is no more. "A city" is "city"."""
    step, *others = branches(path)
    if path.data != "path" or others or len(step.children) > 1:
        return None
    (reference,) = branches(step)
    first, *rest = reference.children
    if not (reference.data == "label" and rest and str(first).lower() in _ARTICLES):
        return reference
    return reference if schema.things(reference) else Syntax("label", rest)


def _thing(reference: Syntax, schema: Schema) -> Node:
    terms = schema.things(reference)
    if not terms:
        raise schema.missing(reference, "class", "property", "thing")
    if len(iris := schema.iris(terms)) > 1:
        raise schema.ambiguous(reference, iris)
    return (Among(tuple(terms)),)


def _definition(definition: Syntax, schema: Schema) -> Node:
    head, *tests = branches(definition)
    reference = _sole_reference(head, schema)
    if reference is None:
        raise InputError('a definition begins with a class, or with "anything".')
    classes = schema.classes(reference)
    if not classes and text_of(reference).lower() not in _ANYTHING:
        raise schema.missing(reference, "class")
    if len(classes) > 1:
        raise schema.ambiguous(reference, [schema.store.classes.keys[c] for c in classes])
    owners: Node = tuple(map(IsA, classes))
    node = owners
    for test in tests:
        negated = test.data == "without"
        test = branches(test)[0] if negated else test
        path = _path(branches(test)[0], owners, schema)
        found = conditions(test, path, schema)
        if not node and negated:
            raise InputError('"anything without" has no bounds. Begin with a class.')
        if not node and not isinstance(found[0], Related):
            node = (Related(path),)
        node += (Not(found),) if negated else found
    return node


def _path(path: Syntax, owners: Node, schema: Schema) -> Path:
    """Of properties that share a label, each step is the one that the things before it have."""
    steps: list[Step] = []
    if len(path.children) > _LONGEST_PATH:
        raise InputError(f"a path may have at most {_LONGEST_PATH} steps.")
    for step in branches(path):
        (reference,) = branches(step)
        named = [found ^ (len(step.children) > 1) for found in schema.steps(reference)]
        if not named:
            raise _no_property(reference, schema)
        held = schema.store.select([(*owners, Related((found,))) for found in named], {})
        had = [found for found, terms in zip(named, held, strict=True) if len(terms)]
        if not had:
            whose = "the step before it leads to" if steps else "this line describes"
            turn = "Leave out" if len(step.children) > 1 else "If it points to them, add"
            raise InputError(
                f'nothing that {whose} has {shown(text_of(reference))}. {turn} "backwards".'
            )
        if len(had) > 1:
            raise schema.ambiguous(reference, [schema.store.steps.keys[s].strip("^") for s in had])
        steps += had
        owners = (Related((had[0] ^ 1,)),)
    return tuple(steps)


def _no_property(reference: Syntax, schema: Schema) -> InputError:
    """The likeliest slip is a value straight after its property: "with country Peru"."""
    words = reference.children if reference.data == "label" else []
    for cut in range(1, len(words)):
        label, value = Syntax("label", words[:cut]), Syntax("label", words[cut:])
        if schema.steps(label):
            return InputError(
                f"{shown(text_of(reference))} is not a property in this graph. "
                f"Did you mean {shown(f'{text_of(label)} is {text_of(value)}')}?"
            )
    return schema.missing(reference, "property")
