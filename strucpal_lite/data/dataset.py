"""What `load_dataset` returns."""

from dataclasses import dataclass, field

from numpy.typing import NDArray

from ..checks import Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    """A labeled table of numbers.

    Attributes
    ----------
    name : str
    X : (rows, features)
    y : (rows,)
        Classes as 0, 1, ...
    feature_names : tuple of str
    class_names : tuple of str
        What 0, 1, ... stand for.
    description : str
        What the data are, and whom to credit.
    """

    name: str
    X: Floats = field(repr=False)
    y: NDArray = field(repr=False)
    feature_names: tuple[str, ...] = field(repr=False)
    class_names: tuple[str, ...]
    description: str = field(repr=False)
