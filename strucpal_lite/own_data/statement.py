"""A comparison in plain words. Every clause follows from its numbers."""

import numpy as np

from ..experiment import paired_difference
from .comparing import Comparison
from .wording import counted

HEADLINES = {
    "helped": "Active learning helped on this table.",
    "hurt": "Active learning did worse than random sampling on this table.",
    "no clear difference": "There is no clear difference from random sampling on this table.",
}


def statement(comparison: Comparison) -> list[str]:
    """The headline, the evidence for it, the labels saved, and a caution where one is due."""
    lead, budget = comparison.difference, int(comparison.results.labels[-1])
    metric = comparison.metric.replace("_", " ")
    lines = [
        HEADLINES[comparison.verdict],
        f"Averaged over the first {budget} labels, the {metric} of active learning was "
        f"{100 * abs(lead.mean):.1f} points {'below' if lead.mean < 0 else 'above'} that of random "
        f"sampling (95% interval: {100 * lead.low:+.1f} to {100 * lead.high:+.1f}).",
        _savings(comparison, budget),
    ]
    finals = [comparison.scores(strategy)[..., -1] for strategy in ("recommended", "random")]
    guess = np.full_like(finals[0], comparison.guessing)
    if all(paired_difference(final, guess).low <= 0 for final in finals):
        advice = "a larger budget" + (" or balanced accuracy" if metric == "accuracy" else "")
        lines.append(
            f"Caution: neither clearly beat always naming the largest class, which scores "
            f"{comparison.guessing:.1%}. Try {advice}, or more telling columns."
        )
    return lines


def _savings(comparison: Comparison, budget: int) -> str:
    saved, low, high = comparison.labels_saved
    if (low, high) == (-budget, budget):
        return "Labels saved: unknown. The curves are too flat or too noisy to tell."
    start = f"{low}{' or fewer' if low == -budget else ''}"
    end = f"{high}{' or more' if high == budget else ''}"
    first, second, slower = "Active learning", "random sampling", "random"
    if saved < 0:
        first, second, slower = "Random sampling", "active learning", "recommended"
    text = (
        f"Labels saved: about {saved} of {budget} (95% interval: {start} to {end}). {first} needed "
        f"about {counted(budget - abs(saved), 'label')} for the "
        f"{comparison.scores(slower)[..., -1].mean():.1%} that {second} reached with {budget}."
    )
    if low <= 0 <= high:
        text += " The interval includes zero, so there may be no saving at the end of this budget."
    return text
