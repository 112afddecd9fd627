"""The alignment lexicon: each relation's chance given a predicate, and the weights it starts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from graphqa.graphs.query import Path
from graphqa.grounding.clues import IDENTITY
from graphqa.grounding.weights import LOCAL, Parameters
from graphqa.learning.sentences.clauses import BE, CALLED
from graphqa.learning.sentences.tally import Usage
from graphqa.learning.wordings import Alignment, Predicate
from graphqa.store.interface import Steps

_LEAST = 0.04
_RIVALS = 0.25
"""The least chance of a listed relation, as a share of the best one's."""
_DOUBT = 2.0
"""How much support it takes to earn half the weight."""
_SCALE = 4.0
_BARE = 0.2
"""The share of a verb's weight that holds whatever the parse."""
_PLACES = ("in", "at", "on")


def chances(usage: Usage) -> dict[Path, float]:
    """The likely paths, best first. Uses that no path explains count against them all."""
    ranked = sorted(usage.paths.items(), key=lambda item: (-item[1], len(item[0]), item[0]))
    return {
        path: count / (usage.total + 1)
        for path, count in ranked
        if count >= max(_LEAST * (usage.total + 1), _RIVALS * ranked[0][1])
    }


def align(usages: Mapping[Predicate, Usage], steps: Steps) -> list[Alignment]:
    return [
        Alignment(
            predicate,
            tuple([steps.keys[step] for step in path]),
            " then ".join(steps.labels[s] + " backwards" * bool(steps.backwards[s]) for s in path),
            round(usage.paths[path], 3),
            round(chance, 4),
        )
        for predicate, usage in sorted(usages.items())
        for path, chance in chances(usage).items()
    ]


def with_alignments(
    start: Parameters, alignments: Iterable[Alignment], steps: Steps, scale: float = _SCALE
) -> Parameters:
    """Add to the weight of each cue that a question would give, with each step that it aligns to.

    Cues have no types, so each gets the mean chance of the predicates that share it and the step.
    """
    numbers = {key: step for step, key in enumerate(steps.keys)}
    sums: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, _DOUBT])
    for predicate, keys, _, support, probability, _ in alignments:
        back = [steps.keys[numbers[key] ^ 1] for key in keys]
        for asked, path in ((predicate, keys), (predicate.reversed(), back)):
            for cue, share in _cues(asked).items():
                for key in path:
                    total = sums[cue, LOCAL + key]
                    total[0] += share * support * probability / len(path)
                    total[1] += support
    weights = {pair: scale * chance / support for pair, (chance, support) in sums.items()}
    return replace(start, pairings=start.pairings.plus(weights))


def _cues(predicate: Predicate) -> dict[str, float]:
    """Those of `grounding.clues` for a question about the far end, with their shares of weight."""
    word, near, far, _, far_type = predicate
    if word.startswith("="):
        return {word: 1.0} if far == "arg1" else {}
    if far == CALLED:
        return {IDENTITY: 1.0}
    if word == BE:
        return {f"{far}/{far}": 1.0} if near == "arg1" and far not in ("mod", "of") else {}
    roles = [far, "when" if far_type == "date" else "where"] if far in _PLACES else [far]
    return {word: _BARE} | {f"{word}/{role}": 1 - _BARE for role in roles}
