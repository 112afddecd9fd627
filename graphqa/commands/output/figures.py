"""An evaluation's figures as people read them."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from graphqa.assessment.outcomes import STAGES
from graphqa.commands.output.layout import counted, one_line, section, table

_MEANINGS = {
    "f1": ("F1", "mean per question; 95% interval {f1_interval[0]} to {f1_interval[1]}"),
    "ceiling": ("Ceiling", "F1 if the best candidate always won"),
    "exact": ("Exact", "answers exactly right"),
    "hits1": ("Hits@1", "first answer right"),
    "answered": ("Answered", "at least one answer"),
    "answered_f1": ("Answered F1", "mean over those"),
    "paper_precision": ("Precision", "exactly right over answered"),
    "paper_recall": ("Recall", "exactly right over all"),
    "paper_f": ("F", "their harmonic mean"),
    "ece": ("Calibration", "expected error of the confidence, from 0 to 1"),
    "p50_ms": ("Median ms", "from text to result"),
    "p95_ms": ("p95 ms", "95th percentile"),
}


def figures_text(figures: Mapping[str, Any], seen: Sequence[str]) -> str:
    """The counts, the scores, where answers were lost, and anything that qualifies them."""
    statuses = ", ".join(f"{n:,} {status}" for status, n in figures["statuses"].items() if n)
    title = f"{counted(figures['n'], 'question')}, --min-confidence {figures['min_confidence']:g}"
    scores = [
        [name, f"{figures[key]:.{3 if key == 'ece' else 1}f}", meaning.format_map(figures)]
        for key, (name, meaning) in _MEANINGS.items()
        if figures.get(key) is not None
    ]
    lost = [[stage, f"{n:,}", STAGES[stage]] for stage, n in figures["lost"].items() if n]
    parts = [section(f"{title}: {statuses}", table(scores, right={1}))]
    if lost:
        parts.append(section("Where answers were lost", table(lost, right={1})))
    if figures["unscorable"]:
        parts.append(
            f"Unscorable, and left out: {counted(figures['unscorable'], 'question')} whose gold "
            "query names something that the graph lacks."
        )
    if figures["overlap"]:
        warning = f"Void: the model was trained on {figures['overlap']:,} of these questions."
        parts.append(click.style(warning, fg="red", bold=True) + f" The first: {one_line(seen[0])}")
    else:
        parts.append("The model was trained on none of these questions.")
    return "\n\n".join(parts)
