"""Distances between points: Euclidean, and the two that a Gaussian mixture defines."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .blocks import in_blocks
from .checks import Floats, as_points
from .mixture import Mixture


def euclidean_distance(A: ArrayLike, B: ArrayLike) -> Floats:
    """Return ``|a - b|`` for all pairs, of shape (len(A), len(B))."""
    return cdist(*as_pair(A, B))


def gmm_distance(A: ArrayLike, B: ArrayLike, mixture: Mixture) -> Floats:
    """Return ``sum_j phi_j M_j(a, b)`` for all pairs, of shape (len(A), len(B)).

    ``M_j`` is the Mahalanobis distance under component j, and ``phi_j`` that component's weight
    (the paper's equation 1).
    """
    A, B = as_pair(A, B, mixture.n_features)
    distance = np.zeros((len(A), len(B)))
    for phi, whitener in zip(mixture.weights, mixture.whiteners, strict=True):
        distance += phi * cdist(A @ whitener, B @ whitener)
    return distance


def rwm_distance(A: ArrayLike, B: ArrayLike, mixture: Mixture) -> Floats:
    """Return ``sum_j (p(j|a) + p(j|b)) / 2 * M_j(a, b)`` for all pairs, of shape (len(A), len(B)).

    This is the responsibility-weighted Mahalanobis distance (the paper's equation 2): the
    components that a and b belong to decide how they are measured.
    """
    A, B = as_pair(A, B, mixture.n_features)
    p_a, p_b = mixture.responsibilities(A), mixture.responsibilities(B)
    distance = np.zeros((len(A), len(B)))
    for j, whitener in enumerate(mixture.whiteners):
        distance += (p_a[:, j, None] + p_b[:, j]) / 2 * cdist(A @ whitener, B @ whitener)
    return distance


def as_pair(A: ArrayLike, B: ArrayLike, n_features: int | None = None) -> tuple[Floats, Floats]:
    first = as_points(A, "A", n_features)
    return first, as_points(B, "B", first.shape[1])


def distances_within(X: Floats, mixture: Mixture, shares: Floats) -> Callable[[int], Floats]:
    """Prepare a pool, and return a function giving the distances from one of its rows to all.

    `shares` (rows, components) weighs the components: the mixture's weights in every row give the
    GMM distance, the responsibilities give the RWM distance.

    With the precision ``P = inv(Sigma)``, ``M(x, b)**2 = x'Px - 2 x'Pb + b'Pb``. We keep ``x'Px``,
    so that a new b costs one matrix product and the pool is never whitened again.
    """
    X = X - X.mean(axis=0)  # large offsets would cancel badly in that sum
    precisions = mixture.whiteners @ mixture.whiteners.mT

    def squared_lengths(rows: slice) -> Floats:
        z = X[rows] @ mixture.whiteners
        return np.einsum("jnd,jnd->nj", z, z)

    xPx = in_blocks(squared_lengths, len(X), mixture.means.size)

    def distances_from(b: int) -> Floats:
        Pb = (precisions @ X[b]).T

        def block(rows: slice) -> Floats:
            M = np.sqrt(np.maximum(xPx[rows] - X[rows] @ (2 * Pb) + xPx[b], 0))
            return (np.einsum("nj,nj->n", shares[rows], M) + M @ shares[b]) / 2

        distances = in_blocks(block, len(X), sum(mixture.means.shape))
        distances[b] = 0
        return distances

    return distances_from
