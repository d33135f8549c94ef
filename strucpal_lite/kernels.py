"""Kernels: each turns a distance into a similarity, ``exp(-gamma * distance**2)``."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator

from .checks import Floats, as_points, check_positive
from .distances import as_pair, distances_within, gmm_distance, rwm_distance
from .mixture import Mixture

KernelFunction = Callable[[Floats, Floats], Floats]
Columns = Callable[[int], Floats]


class Kernel(BaseEstimator, ABC):
    """``exp(-gamma * distance**2)``. A subclass gives `squared_distance`.

    Being a scikit-learn object lets `GridSearchCV` reach ``kernel__gamma``.
    """

    gamma: float

    @abstractmethod
    def squared_distance(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """Return the squared distances of all pairs, of shape (len(A), len(B))."""

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """Return the kernel matrix, of shape (len(A), len(B))."""
        return np.exp(self.log(A, B))

    def log(self, A: ArrayLike, B: ArrayLike) -> Floats:
        """Return the logarithm of the kernel matrix, which cannot underflow."""
        check_positive(self.gamma, "gamma")
        return -self.gamma * self.squared_distance(A, B)


class RBFKernel(Kernel):
    """The Gaussian kernel on the Euclidean distance. A larger `gamma` makes it narrower."""

    def __init__(self, gamma: float = 1.0) -> None:
        self.gamma = gamma

    def squared_distance(self, A: ArrayLike, B: ArrayLike) -> Floats:
        return cdist(*as_pair(A, B), "sqeuclidean")

    def _columns(self, X: Floats) -> Columns:
        return lambda row: np.exp(-self.gamma * cdist(X[row : row + 1], X, "sqeuclidean")[0])


class MixtureKernel(Kernel):
    """A kernel whose distance comes from a mixture. It need not be positive semi-definite."""

    def __init__(self, mixture: Mixture, gamma: float = 1.0) -> None:
        if not isinstance(mixture, Mixture):
            raise ValueError(f"mixture must be a Mixture, as from fit_mixture, not {mixture!r}.")
        self.mixture = mixture
        self.gamma = gamma

    @abstractmethod
    def _shares(self, X: Floats) -> Floats:
        """The say that each row gives each component, of shape (rows, components)."""

    def _columns(self, X: Floats) -> Columns:
        X = as_points(X, n_features=self.mixture.n_features)
        distances_from = distances_within(X, self.mixture, self._shares(X))
        return lambda row: np.exp(-self.gamma * distances_from(row) ** 2)


class GMMKernel(MixtureKernel):
    """The Gaussian kernel on `gmm_distance`. It need not be positive semi-definite."""

    def squared_distance(self, A: ArrayLike, B: ArrayLike) -> Floats:
        return gmm_distance(A, B, self.mixture) ** 2

    def _shares(self, X: Floats) -> Floats:
        return np.broadcast_to(self.mixture.weights, (len(X), self.mixture.n_components))


class RWMKernel(MixtureKernel):
    """The Gaussian kernel on `rwm_distance`. It need not be positive semi-definite."""

    def squared_distance(self, A: ArrayLike, B: ArrayLike) -> Floats:
        return rwm_distance(A, B, self.mixture) ** 2

    def _shares(self, X: Floats) -> Floats:
        return self.mixture.responsibilities(X)


BUILT_IN = (RBFKernel, GMMKernel, RWMKernel)


def kernel_columns(kernel: KernelFunction, X: Floats) -> Columns:
    """Return a function from a row of `X` to its kernel values with all rows."""
    # Only for these very classes: a subclass may have changed the distance.
    if type(kernel) in BUILT_IN and isinstance(kernel, RBFKernel | MixtureKernel):
        check_positive(kernel.gamma, "gamma")
        return copy(kernel)._columns(X)  # a copy, in case the caller changes gamma later
    return lambda row: kernel(X[row : row + 1], X)[0]


def median_gamma(kernel: Kernel, X: ArrayLike, random_state: int | None = 0) -> float:
    """Return the gamma at which a typical pair of rows has the kernel value 1/e.

    That is one over the median squared distance, among the distinct pairs of a sample of 128 rows.
    It needs no labels, and puts the three kernels on one scale. ``kernel.gamma`` plays no part.
    """
    points = as_points(X)
    sample = points[np.random.default_rng(random_state).permutation(len(points))[:128]]
    squared = kernel.squared_distance(sample, sample)
    return 1 / float(np.median(squared[squared > 0])) if squared.any() else 1.0
