"""`python -m benchmarks.find` stores the share of the rare rows that `suggest --find` finds.

A table has 3% relevant rows, at most 1,000 in all, and no label. Each round reads 1% of it. In the
table of texts, one of 15 intents is relevant. ``--development`` runs the development sets instead,
and stores nothing.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from tqdm import tqdm

import strucpal_lite as sp
from strucpal_lite.own_data.learning import Learning
from strucpal_lite.own_data.tables.table import read_table
from strucpal_lite.own_data.tables.target import UNLABELED
from strucpal_lite.paper import benchmark_lead

from .sets import INTENTS, RARE, table
from .trials import in_points, store

SEEDS, ROWS, RELEVANT, ROUNDS = 12, 1_000, 0.03, 20
TEXT = {"development": "banking-even", "test": "banking-odd"}
# The third is logistic regression with our queries in place of random ones, until its first find.
LEARNERS = ("find", "logistic", "logistic-our-start", "random")


def screening_table(name: str, rng: np.random.Generator) -> tuple[pd.DataFrame, NDArray]:
    if name in TEXT.values():
        messages = sp.data.read_banking77()
        half = sorted(set(messages["category"]))["odd" in name :: 2]
        intents = rng.choice(half, INTENTS, replace=False)
        task = messages[messages["category"].isin(intents)]
        X, y = task[["text"]], 1 * (task["category"] == intents[0]).to_numpy()
    else:
        X, y = table(name)
    n = int(min(ROWS, np.sum(y == 0) / (1 - RELEVANT), y.sum() / RELEVANT))
    sizes = enumerate([n - round(RELEVANT * n), round(RELEVANT * n)])
    rows = rng.permutation(
        [r for c, k in sizes for r in rng.permutation(np.flatnonzero(y == c))[:k]]
    )
    return pd.DataFrame(X).iloc[rows], y[rows]


def trial(name: str, seed: int) -> Iterator[dict]:
    cells, truth = screening_table(name, np.random.default_rng(seed))
    data = read_table(cells.assign(label=""), "label", classes=[0, 1])
    learning = Learning.on(data, seed)  # what `suggest` asks, without reading each round
    Z = scale(learning.X)
    for learner in LEARNERS:
        y = np.full(len(truth), UNLABELED)
        for done in range(1, ROUNDS + 1):
            known, waiting = y != UNLABELED, np.flatnonzero(y == UNLABELED)
            n, started = round(done * len(y) / 100) - known.sum(), len(set(y[known])) == 2
            if learner == "find" or (learner == "logistic-our-start" and not started):
                rows = learning.next_rows(data.target._replace(y=y), n, find=1)
            elif learner == "random" or not started:
                rows = waiting[:n]  # the table is shuffled
            else:
                model = LogisticRegression(max_iter=1_000).fit(Z[known], y[known])
                rows = waiting[np.argsort(-model.decision_function(Z[waiting]))[:n]]
            y[rows] = truth[rows]
            if done % 10 == 0:
                place = {"learner": learner, "dataset": name, "seed": seed, "read": done / 100}
                yield place | {"found": np.sum(y == 1) / truth.sum()}


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--development"]):
        sys.exit(__doc__)
    group = "development" if sys.argv[1:] else "test"
    tasks = [(name, seed) for name in (*RARE[group], TEXT[group]) for seed in range(SEEDS)]
    scores = pd.DataFrame([row for task in tqdm(tasks) for row in trial(*task)])
    for learner, rows in scores.groupby("learner") if group == "test" else ():
        store("find", learner, {}, scores=rows.drop(columns="learner").to_dict("records"))
    for read, part in scores.groupby("read"):
        print(part.pivot_table("found", "dataset", "learner", margins=True).round(3))
        for other in LEARNERS[1:]:
            lead = benchmark_lead(part, "find", other, "found")
            print(f"After {read:.0%}, the lead over {other}: {in_points(lead)}")
