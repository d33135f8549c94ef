"""Query by committee: ask where classifiers that saw different labels disagree."""

from dataclasses import dataclass

import numpy as np

from ..blocks import in_blocks
from ..checks import Floats, check_count, check_kernel
from ..kernels import KernelFunction
from ..pool import Pool
from .uncertainty import entropy


@dataclass(eq=False)
class QueryByCommittee:
    """Scores a row by the entropy of the votes of Parzen classifiers on bootstrap samples.

    Parameters
    ----------
    kernel : callable
    n_members : int
        The size of the committee.
    """

    kernel: KernelFunction
    n_members: int = 10

    def __post_init__(self) -> None:
        check_kernel(self.kernel)
        check_count(self.n_members, "n_members", minimum=2)

    def score(self, pool: Pool) -> Floats:
        """Return the vote entropy for every row."""
        n_labels, labeled_X = len(pool.y), pool.X[pool.labeled]
        if n_labels == 0:
            return np.zeros(len(pool.X))
        one_hot = np.eye(pool.n_classes)
        # A bootstrap sample is a count of how often each label was drawn.
        drawn = pool.rng().multinomial(n_labels, np.full(n_labels, 1 / n_labels), self.n_members)
        ballots = drawn[:, :, None] * one_hot[pool.y]  # (members, labels, classes)

        def vote_entropy(rows: slice) -> Floats:
            votes = (self.kernel(pool.X[rows], labeled_X) @ ballots).argmax(axis=2)
            return entropy(one_hot[votes].mean(axis=0))

        return in_blocks(vote_entropy, len(pool.X), n_labels + self.n_members * pool.n_classes)
