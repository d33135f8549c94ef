"""The active learning loop: score the pool, ask for the best row, take its label."""

import math
import reprlib
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import Floats, Ints, as_points, check_count, check_strategy
from .distances import euclidean_distance
from .pool import Pool

TIE = 1e-12  # scores this close, relatively, differ by rounding alone


class Strategy(Protocol):
    """Anything with this one method is a strategy."""

    def score(self, pool: Pool) -> ArrayLike:
        """Return one number per row of ``pool.X``. The highest unlabeled row is asked next."""
        ...


class ActiveLearner:
    """Chooses which row of a pool to label next.

    Parameters
    ----------
    X : (rows, features)
        The pool. Rows are named by position, also in a DataFrame, and never move.
    strategy : object with a method ``score(pool)``
    classes : sequence
        Every label that may occur.
    random_state : int, optional
        Breaks ties, and seeds the strategy.

    Attributes
    ----------
    pool : Pool
        What the strategy sees.

    Examples
    --------
    >>> from strucpal_lite import McPAL, RBFKernel
    >>> learner = ActiveLearner([[0], [1], [2], [9]], McPAL(RBFKernel(0.5)), classes=["a", "b"])
    >>> learner.query()
    1
    >>> learner.teach(1, "a")
    >>> learner.query()
    3
    """

    def __init__(
        self,
        X: ArrayLike,
        strategy: Strategy,
        classes: Iterable[Hashable],
        random_state: int | None = None,
    ) -> None:
        check_strategy(strategy, "strategy")
        names = [c.item() if isinstance(c, np.generic) else c for c in classes]
        self._position = {name: i for i, name in enumerate(names)}
        if len(names) < 2 or len(self._position) < len(names):
            raise ValueError(
                f"classes must list two or more labels, each once, not {reprlib.repr(names)}."
            )
        if any(isinstance(name, float) and math.isnan(name) for name in names):
            raise ValueError("classes contains NaN, which marks a missing label. Leave it out.")
        # numpy would turn a mix of numbers and text into text.
        self.classes: NDArray = np.array(names, object if len(set(map(type, names))) > 1 else None)
        self.strategy = strategy
        self.pool = Pool(np.array(as_points(X), order="C"), len(names), random_state)
        if len(self.pool.X) == 0:
            raise ValueError("X has no rows.")

    @property
    def labeled(self) -> Ints:
        """The labeled rows, in the order they were taught."""
        return self.pool.labeled

    @property
    def labels(self) -> NDArray:
        """The labels of those rows."""
        return self.classes[self.pool.y]

    def scores(self) -> Floats:
        """Return the strategy's score for every row, NaN where the row is labeled."""
        scores = self._score(self.pool)
        scores[self.labeled] = np.nan
        return scores

    def query(self) -> int:
        """Return the row to label next. Nothing changes until you `teach` it."""
        self._check_budget(1)
        return self._best(self.pool)

    def query_batch(self, n: int) -> Ints:
        """Return `n` distinct rows to label next, the first of which is `query()`.

        The n highest scores usually sit in one spot. So after each pick we pretend that it got
        the label we expect, and score again. The pretended labels are then thrown away.
        """
        check_count(n, "n")
        self._check_budget(n)
        pretended = self.pool._branch()
        batch = [self._best(pretended)]
        while len(batch) < n:
            pretended._add(batch[-1], self._expected_class(pretended, batch[-1]))
            batch.append(self._best(pretended))
        return np.array(batch, dtype=np.intp)

    def teach(self, row: int, label: Hashable) -> None:
        """Record the label of a row, which need not be the one that was asked for."""
        n = len(self.pool.X)
        if isinstance(row, bool) or not isinstance(row, int | Integral) or not 0 <= row < n:
            raise ValueError(f"row {row!r} is out of range: rows are whole numbers 0 to {n - 1}.")
        if self.pool._is_labeled[row]:
            raise ValueError(f"row {row} is already labeled.")
        try:
            position = self._position[label]
        except (KeyError, TypeError):
            raise ValueError(
                f"Unknown label {label!r}: the classes are {self.classes.tolist()}."
            ) from None
        self.pool._add(int(row), position)

    def undo(self) -> int:
        """Take back the latest label, and return its row."""
        if len(self.labeled) == 0:
            raise ValueError("There is no label to undo.")
        row = int(self.labeled[-1])
        self.pool._remove_last()
        return row

    def _score(self, pool: Pool) -> Floats:
        """The strategy's scores, with -inf at labeled rows."""
        scores = np.asarray(self.strategy.score(pool), dtype=float)
        if scores.shape != (len(pool.X),):
            raise ValueError(
                f"{type(self.strategy).__name__}.score must return one number per pool row, "
                f"shape {(len(pool.X),)}, not {scores.shape}."
            )
        return np.where(pool._is_labeled, -np.inf, scores)

    def _best(self, pool: Pool) -> int:
        scores = self._score(pool)
        row = scores.argmax()  # the first NaN, if there is one
        best = float(scores[row])
        if math.isnan(best):
            raise ValueError(f"{type(self.strategy).__name__}.score gave NaN for row {row}.")
        if best == -np.inf:
            tied = pool.unlabeled
        else:
            tied = (scores >= best * (1 - TIE if best > 0 else 1 + TIE)).nonzero()[0]
        return int(tied[pool.lottery[tied].argmax()])

    def _expected_class(self, pool: Pool, row: int) -> int:
        """The leading class under the strategy's kernel, or else that of the nearest label."""
        kernel = getattr(self.strategy, "kernel", None)
        if callable(kernel) and pool.frequencies(kernel)[row].any():
            return int(pool.frequencies(kernel)[row].argmax())
        if len(pool.y) == 0:
            return 0
        return int(pool.y[euclidean_distance(pool.X[[row]], pool.X[pool.labeled]).argmin()])

    def _check_budget(self, n: int) -> None:
        left = len(self.pool.X) - len(self.pool._rows)
        if left == 0:
            raise ValueError("Every row is labeled: there is nothing left to query.")
        if n > left:
            raise ValueError(f"Cannot query {n} rows: only {left} unlabeled rows are left.")
