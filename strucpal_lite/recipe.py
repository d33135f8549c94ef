"""A default that needs no tuning labels."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .checks import Floats, as_points
from .classifiers import ParzenWindowClassifier
from .kernels import RBFKernel, median_gamma
from .learner import ActiveLearner
from .pool import Pool
from .strategies import McPAL


def recommended_classifier(X: ArrayLike) -> Any:
    """Return the recipe's classifier, unfitted, set up from the unlabeled pool `X`."""
    scaler = StandardScaler().fit(as_points(X))
    gamma = 4 * median_gamma(RBFKernel(), scaler.transform(as_points(X)))
    return make_pipeline(FrozenEstimator(scaler), ParzenWindowClassifier(RBFKernel(gamma)))


class _Strategy:
    def score(self, pool: Pool) -> Floats:
        return pool.once("mcpal", lambda: self._mcpal(pool)).score(pool)

    def _mcpal(self, pool: Pool) -> McPAL:
        model = recommended_classifier(pool.X)
        mean, scale, kernel = model[0].mean_, model[0].scale_, model[1].kernel
        return McPAL(lambda A, B: kernel((A - mean) / scale, (B - mean) / scale))


class RecommendedLearner(ActiveLearner):
    """An `ActiveLearner` that also knows which classifier to fit."""

    def classifier(self) -> Any:
        """Return a classifier fitted on the labels so far. It predicts on raw rows."""
        if len(self.labeled) == 0:
            raise ValueError("There is no label yet: teach at least one.")
        return recommended_classifier(self.pool.X).fit(self.pool.X[self.labeled], self.labels)


def recommended(
    X: ArrayLike, classes: Iterable[Hashable], random_state: int | None = None
) -> RecommendedLearner:
    """Return an `ActiveLearner` on raw `X` that needs no tuning."""
    return RecommendedLearner(np.asarray(X), _Strategy(), classes, random_state)
