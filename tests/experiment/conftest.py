import numpy as np
import pytest

import strucpal_lite as sp
from strucpal_lite.experiment import Protocol, run_experiment


@pytest.fixture
def run():
    """A small experiment on iris; keywords replace its arguments."""

    def run(**changes):
        kernel = sp.RBFKernel(8)
        arguments = {
            "datasets": {"iris": sp.load_dataset("iris")},
            "strategies": {"mcpal": sp.McPAL(kernel), "random": sp.RandomSampling()},
            "consumers": {"pwc": sp.ParzenWindowClassifier(kernel)},
            "protocol": Protocol(seeds=2, folds=3, budget=6),
            "progress": False,
        }
        return run_experiment(**arguments | changes)

    return run


@pytest.fixture
def same_numbers():
    def same(a, b):
        """Whether every curve of `a` is also in `b`, exactly."""
        return all(
            np.array_equal(a.scores(dataset, learner, metric), b.scores(dataset, learner, metric))
            for dataset in a.datasets
            for learner in a.learners
            for metric in ("accuracy", "balanced_accuracy")
        )

    return same
