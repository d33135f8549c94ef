"""Frames of the results browser: stored learning curves, beside the paper's published cells."""

from typing import Any

import numpy as np

from strucpal_lite.checks import Floats
from strucpal_lite.experiment import Results
from strucpal_lite.experiment.statistics import along_curve
from strucpal_lite.explorers.controls import Choice, Several, Stops
from strucpal_lite.explorers.engines import Engine, Frame, State
from strucpal_lite.paper import TABLES, published_accuracy
from strucpal_lite.plots import _distinct_styles

MEAN = "mean of all"
METRICS = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy"}


class ResultsEngine(Engine):
    kind = "results"
    title = "Results browser"

    def __init__(self, results: Results) -> None:
        if not isinstance(results, Results):
            given = type(results).__name__
            raise ValueError(f"Give what load_results or run_experiment returns, not a {given}.")
        titles = {learner.name: learner.title for learner in results.learners}
        names = list(titles)
        self.checkpoints = results.labels.tolist()
        self.styles = {n: s | {"title": titles[n]} for n, s in _distinct_styles(names).items()}
        groups = {dataset: [dataset] for dataset in results.datasets}
        if len(groups) > 1:
            groups[MEAN] = results.datasets
        cells = published_accuracy().set_index(["learner", "labels", "dataset"])[["mean", "std"]]
        published = dict(zip(cells.index, cells.to_numpy(), strict=True))

        def curve(metric: str, datasets: list[str], name: str) -> dict[str, Any]:
            scores = np.array([results.scores(dataset, name, metric) for dataset in datasets])
            points = published_points(published, name, datasets, self.checkpoints)
            return summarise(scores) | {"published": points if metric == "accuracy" else []}

        self.curves = {
            metric: {key: [curve(metric, sets, n) for n in names] for key, sets in groups.items()}
            for metric in METRICS
        }
        self.controls = [
            Choice("dataset", "Data set", {key: key for key in groups}),
            Choice("metric", "Measure", METRICS),
            Stops("labels", "Labels", {n: str(n) for n in self.checkpoints}),
            Several("learners", "Learners", {name: titles[name] for name in sorted(names)}),
        ]
        compared = [learner.name for learner in TABLES[1][:4] if learner.name in names]
        self.defaults = {
            "dataset": results.datasets[0],
            "learners": compared if len(compared) == 4 else names[:4],
            "labels": min(self.checkpoints, key=lambda n: abs(n - 20)),
        }

    def next_state(self, state: State, change: State) -> State:
        state = state | change
        return state | {"learners": [name for name in self.styles if name in state["learners"]]}

    def frame(self, state: State) -> Frame:
        curves = dict(zip(self.styles, self.curves[state["metric"]][state["dataset"]], strict=True))
        return {
            "dataset": state["dataset"],
            "measure": state["metric"].replace("_", " "),
            "labels": state["labels"],
            "checkpoints": self.checkpoints,
            "learners": [
                {"name": name, **self.styles[name], **curves[name]} for name in state["learners"]
            ],
        }

    def page_data(self) -> dict[str, Any]:
        # Pairs, not objects: JavaScript would reorder names that look like numbers.
        return {
            "checkpoints": self.checkpoints,
            "styles": list(self.styles.items()),
            "curves": {metric: list(curves.items()) for metric, curves in self.curves.items()},
        }


def summarise(scores: Floats) -> dict[str, Any]:
    """Summarise scores of shape (data sets, seeds, folds, checkpoints).

    `half_width` is that of the 95% interval. Single precision halves the size of the page.
    """
    mean, _, high = along_curve(scores)
    std = scores.std(axis=(1, 2)).mean(axis=0)
    summary = {"mean": mean, "std": std, "half_width": high - mean}
    return {name: np.float32(values) for name, values in summary.items()}


def published_points(
    cells: dict[Any, Floats], learner: str, datasets: list[str], checkpoints: list[int]
) -> list[dict[str, float]]:
    """The paper's cells for one learner, averaged over `datasets` if it has them all."""
    points = []
    for labels in checkpoints:
        keys = [(learner, labels, dataset) for dataset in datasets]
        if all(key in cells for key in keys):
            mean, std = np.mean([cells[key] for key in keys], axis=0).tolist()
            points.append({"labels": labels, "mean": mean, "std": std})
    return points
