"""Input checks, kept apart so that the mathematics reads as mathematics."""

import inspect
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

MAX_DENSE_VALUES = 10**8  # 800 MB


def as_points(X: ArrayLike, name: str = "X", n_features: int | None = None) -> Floats:
    """Return `X` as a finite float matrix with one point per row. A sparse one is made dense."""
    if type(X) is not np.ndarray and issparse(X):
        X = _dense(X, name)
    try:
        points = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"{name} must have the shape (rows, columns), not {points.shape}.")
    if n_features is not None and points.shape[1] != n_features:
        raise ValueError(f"{name} has {points.shape[1]} columns where {n_features} are needed.")
    if np.count_nonzero(np.isfinite(points)) < points.size:  # on small arrays, quicker than all()
        row, column = np.argwhere(~np.isfinite(points))[0]
        found = "NaN" if np.isnan(points[row, column]) else "infinity"
        raise ValueError(f"{name} contains {found} in row {row}, column {column}.")
    return points


def _dense(X: Any, name: str) -> NDArray:
    if np.prod(X.shape, dtype=float) > MAX_DENSE_VALUES:
        raise ValueError(
            f"{name} is a sparse matrix of shape {X.shape}, too large to make dense (at most "
            f"{MAX_DENSE_VALUES:,} values). Reduce its columns first, as with TruncatedSVD."
        )
    return X.toarray()


def as_costs(cost_matrix: ArrayLike, n_classes: int) -> Floats:
    costs = as_points(cost_matrix, "cost_matrix")
    if costs.shape != (n_classes, n_classes):
        raise ValueError(
            f"cost_matrix needs a row and a column for each of {n_classes} classes, "
            f"not the shape {costs.shape}."
        )
    return costs


def column_names(X: object) -> list[str]:
    """Return a DataFrame's column names. An array has none, and numbered columns do not count."""
    names = list(getattr(X, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def check_positive(value: float, name: str) -> None:
    # The built-in type comes first, here and below: every query asks, and abstract ones are slow.
    if not isinstance(value, (float, Real)) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}.")


def check_count(value: int, name: str, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or value < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")


def check_jobs(jobs: int) -> None:
    if jobs != -1:  # all cores
        check_count(jobs, "jobs")


def check_range(value: Any, name: str, low: float, high: float, whole: bool = True) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{name} must be {kind} from {low:g} to {high:g}, not {value!r}.")


def check_choice(value: object, name: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def read_only(array: NDArray) -> NDArray:
    """Return a view that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


def check_kernel(kernel: object) -> None:
    if isinstance(kernel, type) or not callable(kernel):
        raise ValueError(f"kernel must be an object such as RBFKernel(gamma=1.0), not {kernel!r}.")


def check_strategy(strategy: Any, name: str) -> None:
    score = getattr(strategy, "score", None)
    if isinstance(strategy, type):
        hint = f" Call the class to get an object: {strategy.__name__}(...)."
    elif not callable(score):
        hint = " Wrap it: ScikitActiveML(strategy, ...)." if hasattr(strategy, "query") else ""
    elif hasattr(strategy, "fit") and "y" in inspect.signature(score).parameters:
        hint = " To ask where a classifier is unsure, use UncertaintySampling(classifier)."
    else:
        return
    raise ValueError(f"{name} must be an object with a method score(pool), not {strategy!r}.{hint}")
