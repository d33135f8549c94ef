"""What `compare` found, in numbers and in plain words. Every clause follows from the numbers."""

from dataclasses import dataclass
from functools import cached_property

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from ...checks import Floats
from ...experiment import Estimate, Results, area_under_curve, paired_difference
from ...experiment.statistics import Saving, along_curve, labels_saved
from ...plots import draw_lead
from ..tables.wording import counted

DATASET, CONSUMER = "table", "default"
HEADLINES = {
    "helped": "Active learning helped on this table.",
    "hurt": "Active learning did worse than random sampling on this table.",
    "no clear difference": "There is no clear difference from random sampling on this table.",
}
ADVICE = {
    "helped": "Use active learning to choose the rows to label.",
    "hurt": "Label rows at random.",
    "no clear difference": "Do what is easier: this table cannot tell if active learning helps.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. Printing it gives the plain statement.

    Attributes
    ----------
    results : Results
        The runs of "recommended + default" and "random + default" on the data set "table".
    metric : str
    guessing : float
        The score of always naming the largest class.
    leaks : tuple of str
        Warnings about columns that give the label away.
    """

    results: Results
    metric: str
    guessing: float
    leaks: tuple[str, ...] = ()

    def scores(self, strategy: str) -> Floats:
        """Return the curves of "recommended" or "random", of shape (seeds, folds, checkpoints)."""
        return self.results.scores(DATASET, f"{strategy} + {CONSUMER}", self.metric)

    @cached_property
    def _curves(self) -> tuple[Floats, Floats]:
        return self.scores("recommended"), self.scores("random")

    @cached_property
    def difference(self) -> Estimate:
        """The lead over random sampling, averaged along the curve, with its 95% interval."""
        return paired_difference(*area_under_curve(self._curves, self.results.labels))

    @cached_property
    def labels_saved(self) -> Saving:
        """How many labels earlier the final score of random sampling is reached."""
        return labels_saved(*self._curves, self.results.labels)

    @property
    def verdict(self) -> str:
        """One of "helped", "hurt" and "no clear difference", from the interval of `difference`."""
        if self.difference.low > 0:
            return "helped"
        return "hurt" if self.difference.high < 0 else "no clear difference"

    @property
    def beats_guessing(self) -> bool:
        """Whether either curve ends clearly above `guessing`."""
        leads = (along_curve(runs[..., -1:] - self.guessing) for runs in self._curves)
        return any(low.item() > 0 for _, low, _ in leads)

    def plot(self, figure: Figure | None = None) -> Figure:
        """Draw both learning curves, and the paired difference below them."""
        measure = self.metric.replace("_", " ")
        return draw_lead(figure or plt.figure(), *self._curves, self.results.labels, measure)

    def __repr__(self) -> str:
        """The advice, any reason to distrust the rest, the verdict, its evidence, the saving."""
        lead, budget = self.difference, int(self.results.labels[-1])
        metric = self.metric.replace("_", " ")
        lines = [ADVICE[self.verdict], *self.leaks]
        if self.leaks:
            lines[0] = "Check your columns before you trust this comparison."
        if not self.beats_guessing:
            remedy = "a larger budget" + (" or balanced accuracy" if metric == "accuracy" else "")
            lines[:1] = [
                "Do not start yet: the classifier was no better than naming the largest class.",
                f"With {counted(budget, 'label')}, neither way of choosing them clearly beat that "
                f"guess, which scores {self.guessing:.1%}. Try {remedy}, or more telling columns.",
            ]
        evidence = (
            f"Averaged over the first {budget} labels, the {metric} of active learning was "
            f"{100 * abs(lead.mean):.1f} points {'below' if lead.mean < 0 else 'above'} that of "
            f"random sampling (95% interval: {100 * lead.low:+.1f} to {100 * lead.high:+.1f})."
        )
        return "\n".join([*lines, HEADLINES[self.verdict], evidence, _savings(self, budget)])

    def _repr_markdown_(self) -> str:
        headline, *evidence = repr(self).splitlines()
        return "\n>\n".join(f"> {line}" for line in [f"**{headline}**", *evidence])


def _savings(comparison: Comparison, budget: int) -> str:
    saved, low, high = comparison.labels_saved
    if low <= 0 <= high and high - low > budget / 2:
        return "Labels saved: unknown. The curves end too flat or too noisy to tell."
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
