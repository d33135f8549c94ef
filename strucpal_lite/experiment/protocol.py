"""The rules of an experiment, and how they cut a data set into folds."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from ..checks import Floats, Ints, as_points, check_choice, check_count, read_only
from ..mixture import Mixture, fit_mixture

T = TypeVar("T")
Oracle = Callable[[int, int, np.random.Generator], int | None]
SCALERS = {"minmax": MinMaxScaler, "zscore": StandardScaler}


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How learners are evaluated. The defaults are those of the paper's section 4.

    Parameters
    ----------
    seeds : int
        How often the cross-validation is repeated.
    folds : int
        Stratified folds per repeat. One is held out, and the others are the pool.
    budget : int
        Queries to make, after the starting labels. One that the oracle abstains on counts too.
    every : int
        Consumers are scored after 0, `every`, 2 `every`, ... acquisitions, and after the last.
    scaling : "minmax", "zscore", None, or a scikit-learn transformer
        Fitted on each pool, without labels.
    random_state : int
        Fixes the folds, the starting labels and everything else that is random.
    oracle : function, optional
        ``oracle(row, truth, rng)`` returns a class, or None to abstain. `row` is a row of the data
        set, and classes are numbered 0, 1, ... in sorted order. It is asked about the starting rows
        too, never about the test fold, and within a fold every learner gets the same `rng` for a
        row. The default tells the truth.
    start : int or function
        The number of starting labels, which may be 0: one each from so many random classes, and
        beyond those from random rows. Or ``start(X, y, rng)``, which returns rows of the pool `X`.
    batch_size : int
        How many rows are chosen before their labels arrive.
    """

    seeds: int = 10
    folds: int = 5
    budget: int = 60
    every: int = 1
    scaling: Any = "minmax"
    random_state: int = 0
    oracle: Oracle | None = None
    start: int | Callable[[Floats, Ints, np.random.Generator], Any] = 2
    batch_size: int = 1

    def __post_init__(self) -> None:
        for name in "seeds", "budget", "every", "batch_size":
            check_count(getattr(self, name), name)
        check_count(self.folds, "folds", 2)
        check_count(self.random_state, "random_state", 0)
        if not callable(self.start):
            check_count(self.start, "start", 0)
        if not (self.oracle is None or callable(self.oracle)):
            raise ValueError(
                f"oracle must be a function of (row, truth, rng), not {self.oracle!r}."
            )
        if self.scaling is not None and not hasattr(self.scaling, "fit_transform"):
            check_choice(self.scaling, "scaling", tuple(SCALERS))

    @property
    def checkpoints(self) -> list[int]:
        """The numbers of acquisitions after which consumers are scored."""
        return [*range(0, self.budget, self.every), int(self.budget)]


@dataclass(eq=False)
class Fold:
    """What a strategy or consumer may be built from: the pool, and none of its labels.

    Attributes
    ----------
    X : (rows, features)
        The training folds, scaled.
    classes : (classes,)
        0, 1, ...
    random_state : int
        This fold's seed.
    """

    X: Floats
    classes: Ints
    random_state: int
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def mixture(self, n_components: int) -> Mixture:
        """Return a mixture fitted on the pool, once for all who ask."""
        return self.once(
            ("mixture", n_components),
            lambda: fit_mixture(self.X, n_components, random_state=self.random_state),
        )

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return ``compute()``, remembered under `key` for the other learners on this fold."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]


@dataclass(frozen=True, eq=False)
class Split:
    """A fold together with what only the experimenter knows."""

    fold: Fold
    y: Ints
    start: Ints
    X_test: Floats
    y_test: Ints
    rows: Ints  # where the pool's rows stand in the data set
    oracle: Oracle | None

    def answer(self, row: int) -> int | None:
        """Ask the oracle about a row of the pool. No label reaches a learner in any other way."""
        if self.oracle is None:
            return int(self.y[row])
        rng = np.random.default_rng([self.fold.random_state, row, 1])
        label = self.oracle(int(self.rows[row]), int(self.y[row]), rng)
        if label is not None and label not in self.fold.classes.tolist():
            raise ValueError(
                f"The oracle said {label!r}. It must return None or a class number, "
                f"0 to {len(self.fold.classes) - 1}."
            )
        return label


def make_split(X: Any, y: Ints, protocol: Protocol, seed: int, fold: int) -> Split:
    """Return one of the ``seeds * folds`` splits. It depends on its arguments and nothing else."""
    shuffle = int(np.random.default_rng([protocol.random_state, seed]).integers(2**32))
    folds = StratifiedKFold(protocol.folds, shuffle=True, random_state=shuffle)
    train, test = list(folds.split(y, y))[fold]
    X_train, X_test = scaled(X.take(train, axis=0), X.take(test, axis=0), protocol.scaling)

    rng = np.random.default_rng([protocol.random_state, seed, fold + 1])
    classes = np.arange(y.max() + 1)
    X_train = read_only(np.ascontiguousarray(X_train))
    if callable(protocol.start):
        start = np.array(protocol.start(X_train, y[train], rng), dtype=np.intp)
    else:
        start = starting_rows(y[train], protocol.start, rng)
    pool = Fold(X_train, classes, int(rng.integers(2**32)))
    return Split(pool, y[train], start, X_test, y[test], train, protocol.oracle)


def starting_rows(y: Ints, n: int, rng: np.random.Generator) -> Ints:
    """One random row from each of `n` random classes, and then other random rows."""
    classes = rng.choice(y.max() + 1, min(n, y.max() + 1), replace=False)
    rows = np.array([rng.choice(np.flatnonzero(y == c)) for c in classes], dtype=np.intp)
    others = np.delete(np.arange(len(y)), rows)
    return rows if n == len(rows) else np.r_[rows, rng.choice(others, n - len(rows), False)]


def scaled(train: Any, test: Any, scaling: Any) -> tuple[Floats, Floats]:
    """Scale both by what is learned from `train` alone."""
    if scaling is not None:
        scaler = SCALERS[scaling]() if isinstance(scaling, str) else clone(scaling)
        train, test = scaler.fit_transform(train), scaler.transform(test)
    return as_points(train), as_points(test)


def checked_data(name: str, data: Any, protocol: Protocol) -> tuple[Any, Ints]:
    """Return (X, y) with classes 0, 1, ..., or say why the protocol cannot run on them."""
    pair = (data.X, data.y) if hasattr(data, "X") and hasattr(data, "y") else data
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise ValueError(f"{name} must be a pair (X, y), or what load_dataset returns.")
    X, labels = pair
    if issparse(X) or not hasattr(protocol.scaling, "fit_transform"):
        X = as_points(X, f"X of {name}")
    elif not hasattr(X, "take"):
        X = np.asarray(X)
    if (labels := np.asarray(labels)).shape != (len(X),):
        raise ValueError(f"{name} needs one label for each of {len(X)} rows, not {labels.shape}.")
    if pd.isna(labels).any():
        raise ValueError(f"{name} has missing labels; an experiment needs them all.")
    y, class_names = pd.factorize(labels, sort=True)
    sizes = np.bincount(y)
    if len(sizes) < 2:
        raise ValueError(f"{name} has fewer than two classes.")
    if sizes.min() < protocol.folds:
        raise ValueError(
            f"In {name}, class {class_names.tolist()[sizes.argmin()]!r} has {sizes.min()} rows: "
            f"too few for {protocol.folds} folds."
        )
    n_start = 0 if callable(protocol.start) else protocol.start
    available = len(y) - math.ceil(len(y) / protocol.folds) - n_start
    if protocol.budget > available:
        raise ValueError(
            f"A budget of {protocol.budget} is more than the pool of {name} holds: "
            f"{available} rows besides the starting labels."
        )
    return X, y
