"""A candidate's features, gathered from the decisions that made it."""

from collections import defaultdict

import numpy as np

from graphqa.grounding.scene import Scene
from graphqa.grounding.support import Support
from graphqa.grounding.weights import Evidence


def all_evidence(scene: Scene, support: Support) -> tuple[Evidence, ...]:
    return (*support.evidence, scene.wording.evidence(support.cover))


def feature_values(scene: Scene, support: Support) -> dict[str, float]:
    """The value of each named feature that a candidate has."""
    found: dict[str, float] = defaultdict(float)
    for evidence in all_evidence(scene, support):
        for name, value in zip(evidence.names, evidence.values, strict=True):
            found[name] += float(value)
    return {name: value for name, value in found.items() if value}


def contributions(scene: Scene, support: Support) -> dict[str, float]:
    """What each feature adds to a candidate's score. They sum to it."""
    store, wording = scene.store, scene.wording
    labels = store.steps.labels, store.classes.labels
    steps = len(labels[0])

    def label(element: int) -> str:
        return labels[0][element] if element < steps else labels[1][element - steps]

    found: dict[str, float] = defaultdict(float)
    for names, values, lexical, projected in all_evidence(scene, support):
        for name, value in zip(names, values, strict=True):
            found[name] += scene.weights.named.get(name, 0.0) * float(value)
        for cues, element in lexical:
            found[f'words learned for "{label(element)}"'] += wording.pairing(cues, element)
        for element in projected:
            score = wording.bearings(np.array([element], np.int32)).projected[0]
            found[f'meaning learned for "{label(element)}"'] += float(score)
    return {name: score for name, score in found.items() if score}
