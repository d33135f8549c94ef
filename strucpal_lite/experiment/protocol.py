"""The rules of an experiment, and how they cut a data set into folds."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from ..checks import Floats, Ints, as_points, check_choice, check_count, read_only
from ..mixture import Mixture, fit_mixture

T = TypeVar("T")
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
        Labels to acquire, after two starting labels from two random classes.
    every : int
        Consumers are scored after 0, `every`, 2 `every`, ... acquisitions, and after the last.
    scaling : "minmax", "zscore", None, or a scikit-learn transformer
        Fitted on each pool, without labels.
    random_state : int
        Fixes the folds, the starting labels and everything else that is random.
    """

    seeds: int = 10
    folds: int = 5
    budget: int = 60
    every: int = 1
    scaling: Any = "minmax"
    random_state: int = 0

    def __post_init__(self) -> None:
        minimum = {"seeds": 1, "folds": 2, "budget": 1, "every": 1, "random_state": 0}
        for name, least in minimum.items():
            check_count(getattr(self, name), name, least)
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


def make_split(X: Any, y: Ints, protocol: Protocol, seed: int, fold: int) -> Split:
    """Return one of the ``seeds * folds`` splits. It depends on its arguments and nothing else."""
    shuffle = int(np.random.default_rng([protocol.random_state, seed]).integers(2**32))
    folds = StratifiedKFold(protocol.folds, shuffle=True, random_state=shuffle)
    train, test = list(folds.split(y, y))[fold]
    X_train, X_test = scaled(X.take(train, axis=0), X.take(test, axis=0), protocol.scaling)

    rng = np.random.default_rng([protocol.random_state, seed, fold + 1])
    classes = np.arange(y.max() + 1)
    start = [rng.choice(np.flatnonzero(y[train] == c)) for c in rng.choice(classes, 2, False)]
    pool = Fold(read_only(X_train), classes, int(rng.integers(2**32)))
    return Split(pool, y[train], np.array(start), X_test, y[test])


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
    if not hasattr(protocol.scaling, "fit_transform"):
        X = as_points(X, f"X of {name}")
    elif not hasattr(X, "take"):
        X = np.asarray(X)
    y, class_names = _encoded(name, np.asarray(labels), len(X))
    sizes = np.bincount(y)
    if len(sizes) < 2:
        raise ValueError(f"{name} has fewer than two classes.")
    if sizes.min() < protocol.folds:
        raise ValueError(
            f"In {name}, class {class_names.tolist()[sizes.argmin()]!r} has {sizes.min()} rows: "
            f"too few for {protocol.folds} folds."
        )
    available = len(y) - math.ceil(len(y) / protocol.folds) - 2
    if protocol.budget > available:
        raise ValueError(
            f"A budget of {protocol.budget} is more than the pool of {name} holds: "
            f"{available} rows besides the two starting labels."
        )
    return X, y


def _encoded(name: str, labels: NDArray, n_rows: int) -> tuple[Ints, NDArray]:
    if labels.shape != (n_rows,):
        raise ValueError(f"{name} needs one label for each of {n_rows} rows, not {labels.shape}.")
    if pd.isna(labels).any():
        raise ValueError(f"{name} has missing labels; an experiment needs them all.")
    return pd.factorize(labels, sort=True)
