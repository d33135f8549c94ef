"""Why a density helps or hurts: how widely it ranges, and where it sends the queries."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from tqdm import tqdm

from ..data import load_dataset
from ..density import density_weights
from ..experiment import Protocol
from ..experiment.evaluation import select
from ..experiment.protocol import Split, make_split
from ..experiment.tuning import tune
from ..experiment.workers import one_thread
from ..learner import ActiveLearner
from ..mixture import Mixture
from ..strategies import McPAL
from .learners import design
from .studies import STORED, STUDIES

QUERIES = 30
STORED_DIAGNOSTICS: Path = STORED / "diagnostics.csv"


def diagnose(
    datasets: Sequence[str] | None = None, *, seeds: int = 10, progress: bool = True
) -> pd.DataFrame:
    """Describe the first 30 queries of the "densities" study's selectors, averaged over its folds.

    Returns a row per `dataset`, `kernel` and `density` ("parzen" or "mixture"), with

    - `orders`: the orders of magnitude between the pool's densest and sparsest row;
    - `rank`: the share of the pool that is less dense than a query;
    - `densest`: the share of the queries that are among the 30 densest rows;
    - `top_class`: the share of the queries that went to their most frequent class.
    """
    study, protocol = STUDIES["densities"], Protocol(seeds=seeds)
    rows = []
    for name in tqdm(datasets or study.datasets, unit="set", disable=not progress):
        data = load_dataset(name)
        with one_thread():
            models = tune(data.X, data.y, protocol.scaling, study.tuning_seed)
            selectors = design(study.learners, models).selectors
            for seed, fold in np.ndindex(seeds, protocol.folds):
                split = make_split(data.X, data.y, protocol, seed, fold)
                for kernel in ("rbf", "gmm", "rwm"):
                    for density in ("parzen", "mixture"):
                        strategy = selectors[f"mcpal-{density}-{kernel}"](split.fold)
                        keys = {"dataset": name, "kernel": kernel, "density": density}
                        rows.append(keys | describe_queries(strategy, split))
    return pd.DataFrame(rows).groupby(["dataset", "kernel", "density"], as_index=False).mean()


def describe_queries(strategy: McPAL, split: Split) -> dict[str, float]:
    fold = split.fold
    learner = ActiveLearner(fold.X, strategy, fold.classes, fold.random_state)
    queries = select(lambda _: learner, split, QUERIES)[len(split.start) :]
    if isinstance(strategy.density, Mixture):
        log_density = strategy.density.log_density(fold.X)  # the weights have a floor
    else:
        log_density = np.log(density_weights(strategy.density, strategy.kernel, learner.pool))
    below = rankdata(log_density)[queries] - 1
    return {
        "orders": np.ptp(log_density) / np.log(10),
        "rank": below.mean() / len(fold.X),
        "densest": np.mean(below >= len(fold.X) - QUERIES),
        "top_class": np.bincount(split.y[queries]).max() / QUERIES,
    }


def load_diagnostics() -> pd.DataFrame:
    """Return the stored output of `diagnose`."""
    return pd.read_csv(STORED_DIAGNOSTICS)
