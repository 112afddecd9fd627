"""The chart parser beside NLTK's, on the same categories."""

import datetime
from collections.abc import Sequence

from nltk.ccg import api, chart
from nltk.ccg.lexicon import CCGLexicon, Token

from benchmarks.timing import each
from graphqa.ccg.categories import Atomic, Category
from graphqa.ccg.lattice import Lattice
from graphqa.ccg.lexicon import english
from graphqa.ccg.names import guess_names
from graphqa.ccg.parser import leaves, parse
from graphqa.ccg.rules import Rules
from graphqa.language.quantities import find_values
from graphqa.language.tokens import tokenize


def parse_each(texts: Sequence[str], compared: int) -> tuple[list[float], list[float]]:
    """The seconds that each parser takes on the last few texts. The others warm ours.

    Ours goes on to a logical form. NLTK only fills its chart, by application and composition, and
    is told where names and phrases begin and end. It has no unary rules, so each word comes with
    the categories that they give it.
    """
    lexicon, today = english(), datetime.date.today()
    rules, inputs = Rules(lexicon), []
    for tokens in map(tokenize, texts):
        values = find_values(tokens, today)
        inputs.append((tokens, guess_names(tokens, values, lexicon), values, lexicon))
    ours = each(lambda given: next(parse(*given)), inputs)

    def nltk_input(lattice: Lattice, spans: list[tuple[int, int]]) -> dict[str, list[Token]]:
        words = {}
        for span in spans:
            keys = {reading.key for reading in lattice.readings() if reading.word[:2] == span}
            own = frozenset(number for key in keys for number, _ in rules.entries(key))
            found = {_category(rules.categories[n]) for n in rules.closure(own).categories}
            words[str(span)] = [Token(str(span), category) for category in found]
        return words

    def nltk_parse(words: dict[str, list[Token]]) -> None:
        no_trees = CCGLexicon("Nothing", [], {}, words)
        combinators = chart.ApplicationRuleSet + chart.CompositionRuleSet
        list(chart.CCGChartParser(no_trees, combinators).parse(list(words)))

    sentences = []
    for given in inputs[-compared:]:
        items = [item for part in next(parse(*given)).fragments for item in leaves(part)]
        sentences.append(nltk_input(Lattice(*given), [item.word[:2] for item in items]))
    return ours[-compared:], each(nltk_parse, sentences)


def _category(category: Category) -> api.AbstractCCGCategory:
    """NLTK cannot say "either feature", so such a slot takes any."""
    if isinstance(category, Atomic):
        features = category.features if len(category.features) == 1 else ()
        return api.PrimitiveCategory(category.name, list(features))
    result, argument = _category(category.result), _category(category.argument)
    return api.FunctionalCategory(result, argument, api.Direction(category.slash, []))
