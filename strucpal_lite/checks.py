"""Input checks, kept apart so that the mathematics reads as mathematics."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


def as_points(X: ArrayLike, name: str = "X", n_features: int | None = None) -> Floats:
    """Return `X` as a finite float matrix with one point per row."""
    try:
        points = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"{name} must have the shape (rows, columns), not {points.shape}.")
    if n_features is not None and points.shape[1] != n_features:
        raise ValueError(f"{name} has {points.shape[1]} columns where {n_features} are needed.")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        found = "NaN" if np.isnan(points[row, column]) else "infinity"
        raise ValueError(f"{name} contains {found} in row {row}, column {column}.")
    return points


def column_names(X: object) -> list[str]:
    """Return a DataFrame's column names. An array has none, and numbered columns do not count."""
    names = list(getattr(X, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def check_positive(value: float, name: str) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}.")


def check_count(value: int, name: str, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")


def check_choice(value: object, name: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def read_only(array: NDArray) -> NDArray:
    """Return a view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


def check_kernel(kernel: object) -> None:
    if isinstance(kernel, type) or not callable(kernel):
        raise ValueError(f"kernel must be an object such as RBFKernel(gamma=1.0), not {kernel!r}.")


def check_strategy(strategy: object, name: str) -> None:
    if isinstance(strategy, type) or not callable(getattr(strategy, "score", None)):
        raise ValueError(f"{name} must be an object with a method score(pool), not {strategy!r}.")
