"""The recommended learner on growing pools: set-up, 30 queries, and a prediction for every row."""

from sklearn.datasets import make_blobs

import strucpal_lite as sp

from .measuring import Rows, best_time, in_fresh_process


def label_and_predict(n_rows: int, n_features: int, n_classes: int) -> float:
    X, y = make_blobs(n_rows, n_features, centers=n_classes, cluster_std=4, random_state=0)

    def work() -> None:
        learner = sp.recommended(X, range(n_classes), random_state=0)
        for _ in range(30):
            row = learner.query()
            learner.teach(row, y[row])
        learner.classifier().predict(X)

    return best_time(work, repeats=2)[0]


def run() -> Rows:
    rows = []
    for n_features, n_classes, sizes in (20, 3, (10**4, 10**5, 10**6)), (64, 26, (10**4, 10**5)):
        before = None
        for n_rows in sizes:
            seconds, peak = in_fresh_process(label_and_predict, n_rows, n_features, n_classes)
            work = f"recommended, {n_rows:,} × {n_features}, {n_classes} classes"
            target = "at most 12× the row above" if before else "none"
            time = f"{seconds / before:.1f}× ({seconds:.2f} s)" if before else f"{seconds:.2f} s"
            rows.append((work, target, f"{time}, {peak:.2f} GB"))
            before = seconds
    return rows
