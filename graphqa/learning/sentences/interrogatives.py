"""The word that asks for a hidden thing: "who", "where", or "what" with a noun for its type."""

from random import Random

from graphqa.graphs.query import Path
from graphqa.language.forms import known_forms, word_table
from graphqa.language.tokens import name_words
from graphqa.learning.sentences.clauses import Part
from graphqa.learning.sentences.facts import Facts
from graphqa.store.interface import Kind

_BARE = {"who": 0.8, "where": 0.55, "what": 0.5}
"""How often each is used with no noun."""


def pronoun(term: int, facts: Facts) -> str:
    """ "Who" or "where" if the label of one of a thing's main classes says so, or else "what"."""
    for category in facts.classes(term)[:2]:
        words = name_words(facts.store.classes.labels[category])[-1:]
        for word in ("who", "where"):
            if set(words) & {*word_table("related")[word], *(["character"] * (word == "who"))}:
                return word
    return "what"


def name_nouns(part: Part, facts: Facts) -> list[str]:
    """The words at the ends of a name that say what it is: "Reed College", "Bay of Pigs"."""
    words = name_words(part.text)
    heads = words[:1] if "of" in words[1:2] else words[1:][-1:]
    return [word for word in heads if facts.store.glossary.has_word(word)]


def interrogative(part: Part, term: int, path: Path, facts: Facts, random: Random) -> str:
    """For `term`, which `path` leads to and `part` names."""
    store = facts.store
    kind = store.index.kinds[term]
    if kind == Kind.DATE:
        return random.choice(["when", "when", "what year"])
    if kind == Kind.NUMBER:
        return f"how many {part.noun}" if part.noun else "what"
    bare = pronoun(term, facts)
    classes = [*facts.classes(term)[:3], int(store.steps.targets[path[-1]])]
    labels = [store.classes.labels[c] for c in classes if c in facts.classes(term)]
    nouns = [part.noun, *(word for label in labels for word in name_words(label)[-1:])]
    nouns += 4 * name_nouns(part, facts) if bare != "who" else []
    nouns = [noun for noun in nouns if "noun" in known_forms(noun)]
    return f"what {random.choice(nouns)}" if nouns and random.random() > _BARE[bare] else bare
