"""Parsing as the parse command does it, for the tests of the grammar and of what follows it."""

import datetime
import random

from graphqa.ccg.lexicon import english
from graphqa.ccg.names import guess_names
from graphqa.ccg.parser import parse
from graphqa.graphs.ungrounded import ungrounded_graph
from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize
from graphqa.notation.text import formula_text

_OPEN_WORDS = "painter moons admired orbit heavy heaviest heavier Monet Peru 5 1997 third singing"
_MARKS = "\" ' , . ? ( ) \\ & | - 's n't"
_ODD_WORDS = _MARKS + " x e1 A all DRS Zoë 東京 ½ ² 1.5 C++ 😀 \x1b \u200b \u0301 \u037a"


def parses(text, limit=8, lexicon=None):
    lexicon = lexicon or english()
    tokens = tokenize(text)
    values = find_values(tokens, datetime.date(2020, 1, 1))
    return list(parse(tokens, guess_names(tokens, values, lexicon), values, lexicon, limit))


def best(text):
    return parses(text, 1)[0]


def logical_form(text):
    return formula_text(best(text).formula)


def graph_of(text):
    return ungrounded_graph(best(text).formula)


def random_texts(seed, count, longest):
    """Jumbles of the lexicon's words, ordinary words and awkward characters."""
    chance = random.Random(seed)
    listed = sorted(key for key in english().entries if not key.startswith("<"))
    pools = listed, _OPEN_WORDS.split(), _OPEN_WORDS.split(), _ODD_WORDS.split(" ")
    for _ in range(count):
        words = [chance.choice(chance.choice(pools)) for _ in range(chance.randint(0, longest))]
        yield "".join(word + chance.choice(["", *" " * 9]) for word in words)
