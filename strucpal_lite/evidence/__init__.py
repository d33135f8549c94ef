"""The stored results of the benchmarks of the default learner."""

import json
from pathlib import Path

import pandas as pd

from ..checks import check_choice
from ..experiment import Estimate, paired_difference

STORED = Path(__file__).parent
FORMAT_VERSION = 1


def load_benchmark(name: str, table: str = "scores") -> pd.DataFrame:
    """Return a table of "wide", "mixed", "wild", "rare", "find", "stopping" or "audit".

    "scores" has a row for each `learner`, `dataset`, `seed` and number of `labels`, with
    `accuracy` and `balanced_accuracy`. The wide one adds the `group` of the data set, the mixed
    one the `calibration_error` and `forest_share`, and the rare one the number of rare rows
    `found`. "wild" adds the `group`, "stopping" that and a column for each signal, and "audit" the
    `low` and `high` end of the interval. In "find", the share `read` of the table and the share
    `found` of the rare rows take the place of the labels and the accuracies.

    The wide benchmark's "reliability" sorts held-out rows into ten bins by their top probability:
    each `bin` has a `count`, the sum of its `confidence`, and the number `right`. Its "search"
    has the `lead` of each variant of our learners on the development sets. The rare benchmark's
    "phoneme" has the query that found the `first` rare row, and all `found` in 100.
    """
    check_choice(name, "name", tuple(sorted(p.parent.name for p in STORED.glob("*/scores.csv"))))
    check_choice(table, "table", tuple(sorted(p.stem for p in (STORED / name).glob("*.csv"))))
    if json.loads((STORED / name / "settings.json").read_text())["format_version"] > FORMAT_VERSION:
        raise ValueError(f"The {name} benchmark was stored by a newer release.")
    return pd.read_csv(STORED / name / f"{table}.csv")


def benchmark_lead(
    scores: pd.DataFrame, learner: str, over: str | None = None, measure: str = "accuracy"
) -> Estimate:
    """Estimate a learner's lead over another, or with none its own score, with a 95% interval.

    The mean is over the data sets and numbers of labels in `scores`, a part of `load_benchmark`'s
    table. The interval is that of `paired_difference`, and speaks of these very data sets.
    """
    runs = scores.pivot_table(measure, ["dataset", "seed"], "learner")
    first = runs[learner]
    by_seed = (first if over is None else first - runs[over]).dropna().unstack()
    if by_seed.shape[1] % 3 or by_seed.isna().any(axis=None):
        raise ValueError("Every data set needs the same seeds, and a multiple of three of them.")
    # Each seed holds out 30% of the rows at most. Treating it as a third errs on the safe side.
    as_folds = by_seed.to_numpy().reshape(len(by_seed), -1, 3)
    return paired_difference(as_folds, 0 * as_folds)
