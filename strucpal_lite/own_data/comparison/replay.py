"""Would active learning have helped on a labeled table?"""

import math
import sys
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...checks import Ints, check_choice, check_jobs, check_range
from ...experiment import Fold, Protocol, run_experiment
from ...experiment.results import METRICS
from ...recipe import strategy_and_classifier
from ...strategies import RandomSampling
from ..learning import lopsided
from ..tables import limits
from ..tables.leaks import giveaways
from ..tables.table import Source, Table, read_table
from ..tables.target import UNLABELED
from ..tables.wording import counted, quoted, rows_named, tallied
from .report import write_report
from .statement import CONSUMER, DATASET, Comparison

FOLDS, BUDGET, BATCH, CHECKPOINTS = 5, 60, 10, 30
SAMPLE = 5_000  # more rows cost time, and tell little more about a few dozen labels


def compare(
    table: Source,
    target: str,
    *,
    out: str | PathLike[str] | None = None,
    budget: int | None = None,
    seeds: int = 5,
    metric: str | None = None,
    random_state: int = 0,
    jobs: int = 1,
    verbose: bool = True,
    **options: Any,
) -> Comparison:
    """Replay the labeling of a table, by `recommended` and at random, with the same classifier.

    Parameters
    ----------
    table, target, verbose, **options
        As in `suggest`. Rows that have no label are left out.
    out : path, optional
        A folder for ``report.html`` and for the run, which `load_results` opens.
    budget : int, optional
        Labels to acquire after the two starting labels: 60, or half of a smaller pool. They are
        asked in batches of ten, or of a sixth of a smaller budget.
    seeds : int
        How often the five-fold cross-validation is repeated.
    metric : "accuracy" or "balanced_accuracy"
        By default the first, or with `balanced` the second.
    random_state, jobs
        As in `Protocol` and `run_experiment`.
    """
    balanced = options.get("balanced", False)
    metric = metric or ("balanced_accuracy" if balanced else "accuracy")
    check_choice(metric, "metric", METRICS)
    check_jobs(jobs)
    check_range(seeds, "--seeds", 1, limits.SEEDS)
    protocol = Protocol(seeds=seeds, folds=FOLDS, random_state=random_state)
    data = read_table(table, target, verbose, **options)
    rows = _rows_to_use(data, random_state)
    _, y, sizes = np.unique(data.target.y[rows], return_inverse=True, return_counts=True)
    data.warnings.extend(lopsided(sizes, data.options))
    most = min(len(rows) - math.ceil(len(rows) / FOLDS) - 2, limits.BUDGET)
    if budget is None:
        budget = min(BUDGET, most // 2)  # as a pool runs out, all strategies hold the same labels
    check_range(budget, f"--budget, with {len(rows):,} rows,", 1, most)
    batch = min(BATCH, math.ceil(budget * BATCH / BUDGET))  # a small budget still makes a curve
    every = batch * math.ceil(budget / batch / CHECKPOINTS)
    # The encoder is fitted on each fold's training rows.
    protocol = replace(protocol, budget=budget, batch_size=batch, every=every, scaling=data.encoder)
    if verbose:
        print(data.summary(), file=sys.stderr)
    results = run_experiment(
        {DATASET: (data.X[rows], y)},
        {"recommended": partial(_part, balanced=balanced, which=0), "random": RandomSampling()},
        {CONSUMER: partial(_part, balanced=balanced, which=1)},
        protocol,
        out=out,
        jobs=jobs,
        progress=verbose,
    )
    guessing = sizes.max() / len(y) if metric == "accuracy" else 1 / len(sizes)
    leaks = tuple(giveaways(data.features, data.target, data.options))
    comparison = Comparison(results, metric, float(guessing), leaks)
    if out is not None:
        write_report(comparison, data, Path(out), most)
    return comparison


def _part(fold: Fold, balanced: bool, which: int) -> Any:
    """The strategy (0) or the classifier (1), which share what they learn from the pool."""
    weight = "balanced" if balanced else None
    return fold.once("recipe", lambda: strategy_and_classifier(fold.X, True, weight))[which]


def _rows_to_use(data: Table, random_state: int) -> Ints:
    """The labeled rows, or a stratified sample of very many. Says so in the table's warnings."""
    name, names, y, *_ = data.target
    remedy = "check the spelling, label more rows, or merge classes"
    if len(classes := np.flatnonzero(data.target.sizes >= FOLDS)) < 2:
        found = f"{tallied(names, data.target.sizes)}: {remedy}" if names else "none: use suggest"
        raise ValueError(f"It takes two classes of {FOLDS} rows, and {quoted(name)} has {found}.")
    for small in np.flatnonzero(data.target.sizes < FOLDS):
        if len(few := data.cells.index[y == small]):
            what = f"{quoted(names[small])} ({rows_named(few)}), too few for {FOLDS} folds"
            data.warnings.append(f"Left out the class {what}: {remedy}.")
    rows = np.flatnonzero(np.isin(y, classes))
    if unlabeled := int(np.count_nonzero(y == UNLABELED)):
        data.warnings.append(f"Left out {counted(unlabeled, 'unlabeled row')}.")
    if len(rows) <= SAMPLE:
        return rows
    quota = np.maximum(FOLDS, np.round(data.target.sizes * SAMPLE / len(rows)))
    drawn = np.random.default_rng(random_state).permutation(rows)
    sample = drawn[pd.Series(drawn).groupby(y[drawn]).cumcount() < quota[y[drawn]]]
    data.warnings.append(f"Used a stratified sample of {len(sample):,} of {len(rows):,} rows.")
    return np.sort(sample)
