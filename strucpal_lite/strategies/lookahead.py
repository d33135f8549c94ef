"""Strategies that try each label a candidate might get, and judge the effect on the whole pool.

Both look at all pairs of rows for every query, a block of candidates at a time.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..blocks import in_blocks
from ..checks import Floats, check_kernel, check_positive
from ..kernels import KernelFunction
from ..learner import Pool

MAX_ROWS = 10_000


@dataclass(eq=False)
class _Lookahead(ABC):
    kernel: KernelFunction
    prior: float = 1e-3

    def __post_init__(self) -> None:
        check_kernel(self.kernel)
        check_positive(self.prior, "prior")

    def score(self, pool: Pool) -> Floats:
        """Return the expected improvement, averaged over the pool, for every row."""
        n = len(pool.X)
        if n > MAX_ROWS:
            raise ValueError(
                f"{type(self).__name__} looks at all pairs of rows and takes at most {MAX_ROWS:,}; "
                f"this pool has {n:,}. Use a random sample of it, or McPAL."
            )
        alpha = pool.frequencies(self.kernel) + self.prior
        p = alpha / alpha.sum(axis=1, keepdims=True)

        def expected_improvement(candidates: slice) -> Floats:
            K = self.kernel(pool.X[candidates], pool.X)  # what a label there adds at every row
            return (p[candidates] * np.transpose(self._improvements(alpha, K))).sum(axis=1)

        return in_blocks(expected_improvement, n, 4 * n)

    @abstractmethod
    def _improvements(self, alpha: Floats, K: Floats) -> list[Floats]:
        """For each label y that the candidates might get: the mean improvement over the pool."""


class ExpectedErrorReduction(_Lookahead):
    """Asks for the label expected to make the Parzen classifier most confident over the pool.

    The error at a row is one minus its top class probability. Takes at most 10,000 rows.

    Parameters
    ----------
    kernel : callable
    prior : float
        The pseudo-count that every class starts with.
    """

    def _improvements(self, alpha: Floats, K: Floats) -> list[Floats]:
        leader, S = alpha.max(axis=1), alpha.sum(axis=1)
        new_S, confidence = S + K, np.mean(leader / S)
        return [(np.maximum(leader, a_y + K) / new_S).mean(axis=1) - confidence for a_y in alpha.T]


class XPAL(_Lookahead):
    """xPAL: judges the new prediction and the old one under the same, new, posterior.

    So only rows whose prediction changes count. It has the parameters of `ExpectedErrorReduction`,
    and takes at most 10,000 rows too.
    """

    def _improvements(self, alpha: Floats, K: Floats) -> list[Floats]:
        leader, prediction, new_S = alpha.max(axis=1), alpha.argmax(axis=1), alpha.sum(axis=1) + K
        # Where y is the prediction already, another y changes nothing.
        return [
            (np.maximum(a_y - leader + K, 0) / new_S) @ (prediction != y) / len(alpha)
            for y, a_y in enumerate(alpha.T)
        ]
