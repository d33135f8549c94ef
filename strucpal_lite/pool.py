"""The pool as a strategy sees it: every point, and only the labels bought so far."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from .checks import Floats, Ints, read_only
from .kernels import BUILT_IN, Columns, KernelFunction, kernel_columns

T = TypeVar("T")


@dataclass
class _Tally:
    """One kernel's frequency estimates, with the first `n_labels` labels added in."""

    column: Columns
    counts: Floats  # (classes, rows), so that adding a label touches adjacent memory
    n_labels: int = 0


class Pool:
    """What a strategy's ``score(pool)`` may look at. `ActiveLearner` makes and updates it.

    Attributes
    ----------
    X : (rows, features)
        All points, labeled or not. Rows never move.
    n_classes : int
    lottery : (rows,)
        One uniform random number per row, drawn once. The highest wins a tie.
    seed : int
        Derived from the learner's seed, for random work that is done once.
    """

    def __init__(self, X: Floats, n_classes: int, random_state: int | None) -> None:
        rng = np.random.default_rng(random_state)
        self.X: Floats = read_only(X)
        self.n_classes = n_classes
        self.lottery: Floats = read_only(rng.random(len(X)))
        self.seed = int(rng.integers(2**32))
        self._rows: list[int] = []
        self._y: list[int] = []
        self._is_labeled = np.zeros(len(X), dtype=bool)
        self._tallies: dict[Hashable, _Tally] = {}
        self._kept: dict[Hashable, Any] = {}

    @property
    def labeled(self) -> Ints:
        """The labeled rows, in the order they were taught."""
        return np.array(self._rows, dtype=np.intp)

    @property
    def unlabeled(self) -> Ints:
        """The other rows, in ascending order."""
        return np.flatnonzero(~self._is_labeled)

    @property
    def y(self) -> Ints:
        """The class of each labeled row, as a position 0, 1, ... in the learner's `classes`."""
        return np.array(self._y, dtype=np.intp)

    def frequencies(self, kernel: KernelFunction) -> Floats:
        """Return ``k[x, c]``, the sum of ``kernel(x, x')`` over the rows x' labeled c.

        The shape is (rows, classes). Each label costs one kernel column, once. The array is
        updated in place as labels arrive: copy it to keep it.
        """
        key = kernel_key(kernel)
        if key not in self._tallies:
            column = self.once(("columns", key), lambda: kernel_columns(kernel, self.X))
            self._tallies[key] = _Tally(column, np.zeros((self.n_classes, len(self.X))))
        tally = self._tallies[key]
        for i in range(tally.n_labels, len(self._rows)):
            tally.counts[self._y[i]] += tally.column(self._rows[i])
            tally.n_labels = i + 1
        return read_only(tally.counts.T)

    def rng(self) -> np.random.Generator:
        """Return a generator fixed by the learner's seed and the number of labels.

        So asking twice gives the same query, and `undo` gives the earlier one back.
        """
        return np.random.default_rng([self.seed, len(self._rows)])

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return ``compute()``, remembered under `key`. For work that no label changes."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def _add(self, row: int, y: int) -> None:
        self._rows.append(row)
        self._y.append(y)
        self._is_labeled[row] = True

    def _remove_last(self) -> None:
        self._is_labeled[self._rows.pop()] = False
        self._y.pop()
        self._tallies.clear()  # subtracting the column would leave rounding errors behind

    def _branch(self) -> Self:
        """A copy that can take labels without affecting this pool."""
        twin = copy(self)
        twin._rows, twin._y, twin._is_labeled = [*self._rows], [*self._y], self._is_labeled.copy()
        twin._tallies = {
            key: _Tally(tally.column, tally.counts.copy(), tally.n_labels)
            for key, tally in self._tallies.items()
        }
        twin._kept = self._kept
        return twin

    def __getstate__(self) -> dict[str, Any]:
        # What is remembered can be recomputed, and holds functions that cannot be copied.
        return {**vars(self), "_tallies": {}, "_kept": {}}


def kernel_key(kernel: KernelFunction) -> tuple[Any, ...]:
    """Identify a kernel by its present settings, so that changing gamma is noticed."""
    if type(kernel) in BUILT_IN:
        return type(kernel), *vars(kernel).values()
    key = kernel, getattr(kernel, "gamma", None)
    try:
        hash(key)
    except TypeError:  # a dataclass, for example, whose text shows its settings
        return id(kernel), repr(key)
    return key
