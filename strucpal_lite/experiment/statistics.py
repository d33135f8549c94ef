"""Summaries of learning curves, and tests that know that folds overlap.

Curves have the shape (seeds, folds, checkpoints), as `Results.scores` returns them.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import stdtr, stdtrit

from ..checks import Floats, Ints


class Estimate(NamedTuple):
    """A mean, its confidence interval, and the two-sided p-value against a mean of 0."""

    mean: float
    low: float
    high: float
    p_value: float


class Saving(NamedTuple):
    """Labels saved, negative if lost, with a 95% interval. An end at ±budget is open."""

    labels: int
    low: int
    high: int


def area_under_curve(curves: ArrayLike, labels: ArrayLike) -> Floats:
    """Return the area under each curve over the range of `labels`: its average height."""
    x = np.asarray(labels, dtype=float)
    if len(x) < 2:
        raise ValueError("An area needs at least two label counts.")
    return np.trapezoid(np.asarray(curves, dtype=float), x, axis=-1) / (x[-1] - x[0])


def labels_to_reach(curves: ArrayLike, labels: ArrayLike, target: float) -> Floats:
    """Return the first label count at which each curve reaches `target`; infinity if none does."""
    return np.where(np.asarray(curves) >= target, np.asarray(labels), np.inf).min(axis=-1)


def paired_difference(a: ArrayLike, b: ArrayLike, confidence: float = 0.95) -> Estimate:
    """Estimate the mean of ``a - b`` from scores of shape (seeds, folds) on the same folds.

    The folds share most of their rows, so the runs are not independent, and ``variance / runs``
    promises far too much. Nadeau and Bengio's correction adds ``variance * test rows / training
    rows``, a term that no number of repeats can shrink.

    For several data sets, pass the shape (data sets, seeds, folds). The estimate is then for the
    mean over these very sets. For other sets like them, see `compare_across_datasets`.
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if first.shape != second.shape or first.ndim not in (2, 3) or first.shape[-1] < 2:
        raise ValueError(
            "a and b must both have the shape (seeds, folds), with two folds or more, "
            f"not {first.shape} and {second.shape}."
        )
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, not {confidence!r}.")
    seeds, folds = first.shape[-2:]
    runs = seeds * folds
    difference = (first - second).reshape(-1, runs)
    variances = difference.var(axis=1, ddof=1) * (1 / runs + 1 / (folds - 1))
    mean, error = float(difference.mean()), float(np.sqrt(variances.sum()) / len(variances))
    if error == 0:
        return Estimate(mean, mean, mean, float(mean == 0))
    freedom = runs - 1  # of Student's t; with several data sets this errs on the side of caution
    reach = float(error * stdtrit(freedom, (1 + confidence) / 2))
    return Estimate(mean, mean - reach, mean + reach, float(2 * stdtr(freedom, -abs(mean) / error)))


def along_curve(curves: Floats) -> Floats:
    """Return the means of curves, or of their differences, and the two ends of their intervals."""
    return np.transpose([paired_difference(s, 0 * s)[:3] for s in np.moveaxis(curves, -1, 0)])


def labels_saved(active: Floats, random: Floats, labels: Ints) -> Saving:
    """Compare curves of shape (seeds, folds, checkpoints) at the end of the budget.

    "We save s labels" claims that `active`, stopped s labels early, ties with `random` at the end.
    For a negative s it is `random` that stops early. Each claim gets a paired test, and the
    interval spans all that survive it. So flat curves give a wide interval, as they should.
    """
    early = labels[-1] - labels
    claims = np.concatenate([-early[:-1], early[::-1]])
    leads = active[..., -1:] - random[..., :-1], active[..., ::-1] - random[..., -1:]
    lead, low, high = along_curve(np.concatenate(leads, axis=-1)).round(12)

    # The lead falls as the claim grows. Noise can make it cross zero more than once, so we sort
    # the leads and do not take the first crossing, which would flatter.
    ties = claims[np.sort(-lead) == 0]
    estimate = ties.mean() if len(ties) else np.interp(0, np.sort(-lead), claims)
    # Rounded outwards, to the nearest claims that were refuted.
    too_small, too_large = np.cumprod(low > 0).sum(), np.cumprod(high[::-1] < 0).sum()
    ends = claims[max(too_small - 1, 0)], claims[-max(too_large, 1)]
    return Saving(round(float(estimate)), int(ends[0]), int(ends[1]))


def mean_ranks(table: pd.DataFrame) -> pd.Series:
    """Return each column's mean rank, 1 for best, in a table of data sets by learners."""
    return table.rank(axis=1, ascending=False).mean().sort_values()


def compare_across_datasets(table: pd.DataFrame) -> pd.DataFrame:
    """Test all pairs of columns in a table of data sets by learners.

    Returns one row per pair: `first`, `second`, their mean `difference`, the `p_value` of
    Wilcoxon's signed-rank test, and `p_holm`, which Holm's method corrects for the number of pairs.
    """
    from statsmodels.stats.multitest import multipletests  # slow to import

    if min(table.shape) < 2 or table.isna().any(axis=None):
        raise ValueError("table needs two or more data sets and learners, and no missing score.")
    rows = []
    for first, second in combinations(table.columns, 2):
        # Rounded, so that equal differences get equal ranks.
        difference = (table[first] - table[second]).round(12)
        p_value = stats.wilcoxon(difference).pvalue if difference.any() else 1.0
        rows.append((first, second, difference.mean(), p_value))
    pairs = pd.DataFrame(rows, columns=["first", "second", "difference", "p_value"])
    return pairs.assign(p_holm=multipletests(pairs["p_value"], method="holm")[1])
