"""Uncertainty sampling: ask where the Parzen window classifier is least sure."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from ..checks import Floats, check_choice, check_kernel
from ..density import Density, as_density, density_weights
from ..kernels import KernelFunction
from ..pool import Pool


def least_confident(p: Floats) -> Floats:
    return 1 - p.max(axis=1)


def margin(p: Floats) -> Floats:
    ranked = np.sort(p, axis=1)
    return 1 - (ranked[:, -1] - ranked[:, -2])


def entropy(p: Floats) -> Floats:
    return entr(p).sum(axis=1)


MEASURES = {"least-confident": least_confident, "margin": margin, "entropy": entropy}


@dataclass(eq=False)
class UncertaintySampling:
    """Scores a row by how unsure its class probabilities ``p = k / sum(k)`` are.

    Parameters
    ----------
    kernel : callable
        Gives the frequency estimates k.
    measure : {"least-confident", "margin", "entropy"}
        One minus the top probability; one minus the lead of the top two; or the entropy.
        With two classes, all three ask for the same rows.
    density : as in `McPAL`
        "parzen" gives density-weighted uncertainty sampling.
    """

    kernel: KernelFunction
    measure: str = "least-confident"
    density: Density = "uniform"

    def __post_init__(self) -> None:
        check_kernel(self.kernel)
        check_choice(self.measure, "measure", tuple(MEASURES))
        self.density = as_density(self.density)

    def score(self, pool: Pool) -> Floats:
        """Return uncertainty times density for every row."""
        k = pool.frequencies(self.kernel)
        total = k.sum(axis=1, keepdims=True)
        # Where no label reaches, all classes are equally likely.
        p = np.divide(k, total, out=np.full_like(k, 1 / pool.n_classes), where=total > 0)
        return MEASURES[self.measure](p) * density_weights(self.density, self.kernel, pool)
