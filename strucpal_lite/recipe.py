"""A default that needs no tuning labels: one scaling, one kernel, one model, one strategy.

The model is a Gaussian process fitted to one-hot labels. The strategy asks for the label that
removes most of its variance at the rows whose class is in doubt. The constants were fixed on
development data, apart from the paper's data sets; the book's chapter 14 tells how.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import check_is_fitted

from .blocks import in_blocks
from .checks import Floats, Ints, as_points, column_names
from .learner import ActiveLearner
from .pool import Pool

GAMMA = 1.5
OFFSET = 0.1
NOISE = 0.3  # the variance of a label around the function that we are after
TEMPERATURE = 0.25  # a lead of this size makes one class e times as plausible as another

CANDIDATES = 500  # rows looked at for one query
REMEMBERED = 1_000  # labels looked at for one query
MAX_LABELS = 5_000  # the classifier holds a matrix of labels by labels


class SoftScaler(TransformerMixin, BaseEstimator):
    """Z-scores with their tails squashed, so that no outlier decides a distance.

    Constant columns are dropped. The others end with mean 0 and, on average, variance 1.
    """

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = as_points(X)
        if len(points) == 0:
            raise ValueError("X has no rows.")
        self.n_features_in_, self.columns_ = points.shape[1], column_names(X)
        self.mean_, self.std_ = points.mean(axis=0), points.std(axis=0)
        # Rounding can give a constant column a tiny standard deviation.
        self.varies_ = (np.ptp(points, axis=0) > 0) & (self.std_ > 0)
        squashed = self._squashed(points)
        self.centre_ = squashed.mean(axis=0)
        self.spread_ = np.sqrt(squashed.var(axis=0).mean()) or 1.0
        return self

    def transform(self, X: ArrayLike) -> Floats:
        points = as_points(X, n_features=self.n_features_in_)
        for found, fitted in zip(column_names(X), self.columns_, strict=False):
            if found != fitted:
                raise ValueError(f"X has the column {found!r} where the pool has {fitted!r}.")
        return (self._squashed(points) - self.centre_) / self.spread_

    def _squashed(self, X: Floats) -> Floats:
        keep = self.varies_
        if not keep.any():
            return np.zeros((len(X), 1))
        return np.tanh((X[:, keep] - self.mean_[keep]) / self.std_[keep] / 2)


def kernel(A: Floats, B: Floats) -> Floats:
    """A local part for bends, a linear part for trends, and a constant for common classes."""
    n_features = A.shape[1]
    local = np.exp(-GAMMA / n_features * cdist(A, B, "cityblock"))
    linear = A @ B.T / n_features
    return local + linear + OFFSET


def solve_noisy(labeled: Floats, right_side: Floats) -> Floats:
    """Return ``(K + NOISE * I)^-1 right_side``, where K is the kernel among the labeled points."""
    noisy = kernel(labeled, labeled) + NOISE * np.eye(len(labeled))
    return np.linalg.solve(noisy, right_side).astype(float, copy=False)


class OneHotGP(ClassifierMixin, BaseEstimator):
    """Predicts the class whose 0/1 indicator has the highest posterior mean, on scaled rows."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = as_points(X), np.asarray(y)
        if len(points) == 0 or labels.shape != (len(points),) or pd.isna(labels).any():
            raise ValueError("y must hold one label for each row of X, and X at least one row.")
        if len(points) > MAX_LABELS:
            raise ValueError(
                f"The recommended classifier takes at most {MAX_LABELS:,} labels, not "
                f"{len(points):,}. With so many, choose a classifier by cross-validation."
            )
        positions, self.classes_ = pd.factorize(labels, sort=True)
        self.X_, self.n_features_in_ = points.copy(), points.shape[1]
        self.weights_ = solve_noisy(points, np.eye(len(self.classes_))[positions])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the softmax of the posterior means. It ranks well, but is not calibrated."""
        check_is_fitted(self)
        points = as_points(X, n_features=self.n_features_in_)
        mean = in_blocks(
            lambda rows: kernel(points[rows], self.X_) @ self.weights_, len(points), len(self.X_)
        )
        return softmax(mean / TEMPERATURE, axis=1)

    def predict(self, X: ArrayLike) -> NDArray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


class VarianceReduction:
    """Scores a row by the variance that its label would remove, weighted by where we doubt."""

    def score(self, pool: Pool) -> Floats:
        """Score a fresh sample of 500 unlabeled rows, or all if there are no more. Others get 0."""
        rows = pool.rng().choice(pool.unlabeled, min(CANDIDATES, len(pool.unlabeled)), False)
        mean, covariance = posterior(pool, rows)
        runner_up, leader = np.sort(mean, axis=1)[:, -2:].T
        doubt = np.exp((runner_up - leader) / TEMPERATURE)
        # A label at x lowers the variance at x' by cov(x, x')² / (var(x) + NOISE), whatever it is.
        scores = np.zeros(len(pool.X))
        scores[rows] = covariance**2 @ doubt / (covariance.diagonal() + NOISE)
        return scores


def posterior(pool: Pool, rows: Ints) -> tuple[Floats, Floats]:
    """Return the mean at `rows` for each class, and the covariance, which all classes share."""
    Z = pool.once("soft-scaled", lambda: SoftScaler().fit_transform(pool.X))
    used = _remembered(pool)
    points, labeled = Z[rows], Z[pool.labeled[used]]
    cross = kernel(labeled, points)
    influence = solve_noisy(labeled, cross).T  # (rows, labels)
    one_hot = np.eye(pool.n_classes)[pool.y[used]]
    return influence @ one_hot, kernel(points, points) - influence @ cross


def _remembered(pool: Pool) -> Ints:
    """Positions of all labels, or of a sample. The latest always stay: they spread a batch."""
    earlier, latest = np.split(np.arange(len(pool.y)), [-REMEMBERED // 2])
    return np.concatenate([pool.rng().permutation(earlier)[: REMEMBERED // 2], latest])


class RecommendedLearner(ActiveLearner):
    """An `ActiveLearner` that also knows which classifier to fit."""

    def __init__(
        self, X: ArrayLike, classes: Iterable[Hashable], random_state: int | None = None
    ) -> None:
        super().__init__(X, VarianceReduction(), classes, random_state)
        self._columns = column_names(X)

    def classifier(self) -> Any:
        """Return a classifier fitted on the labels so far. It predicts on raw rows."""
        if len(self.labeled) == 0:
            raise ValueError("There is no label yet: teach at least one.")
        X = self.pool.X
        named = pd.DataFrame(X, columns=self._columns, copy=False) if self._columns else X
        return recommended_classifier(named).fit(X[self.labeled], self.labels)

    def _expected_class(self, pool: Pool, row: int) -> int:
        return int(posterior(pool, np.array([row]))[0].argmax())


def recommended(
    X: ArrayLike, classes: Iterable[Hashable], random_state: int | None = None
) -> RecommendedLearner:
    """Return an `ActiveLearner` on raw `X` that needs no tuning.

    Its ``classifier()`` returns a model fitted on the labels so far, which predicts on raw rows.
    Each query weighs a fresh sample of at most 500 unlabeled rows against at most 1,000 labels, so
    time and memory grow linearly with the pool.

    Parameters
    ----------
    X : (rows, features)
        The pool, as numbers in any units.
    classes : sequence
        Every label that may occur.
    random_state : int, optional
        Draws the samples, and breaks ties.

    Examples
    --------
    >>> sizes = ["small", "small", "small", "large", "large", "large"]
    >>> learner = recommended([[1], [2], [3], [70], [80], [90]], ["small", "large"], 0)
    >>> for row in learner.query_batch(2):
    ...     learner.teach(row, sizes[row])
    >>> learner.classifier().predict([[0], [100]]).tolist()
    ['small', 'large']
    """
    return RecommendedLearner(X, classes, random_state)


def recommended_classifier(X: ArrayLike) -> Pipeline:
    """Return the classifier of `recommended`, unfitted, with its scaling learned from the pool `X`.

    It is a scikit-learn classifier on raw rows, and takes from 1 to 5,000 labels.
    """
    return make_pipeline(FrozenEstimator(SoftScaler().fit(X)), OneHotGP())
