"""A 2-D data set made ready for drawing: its square window, a grid over it, and its mixtures."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.mixture import GaussianMixture

from strucpal_lite.checks import Floats, as_points, check_range
from strucpal_lite.data import load_dataset
from strucpal_lite.explorers.controls import Choice, Slider
from strucpal_lite.kernels import GMMKernel, Kernel, RBFKernel, RWMKernel, median_gamma
from strucpal_lite.mixture import Mixture, fit_mixture

GRID = 48  # heat maps are computed on GRID x GRID points; more cost time, and look the same
MIN_ROWS, MAX_ROWS = 10, 1_000
MAX_CLASSES, MAX_COMPONENTS = 6, 6
MAX_FLATNESS = 4  # a user's columns whose ranges differ by more get a scale each
POOL_SIZE, TEST_SIZE = 200, 300
AXES = ("x₁", "x₂")
KERNELS = {"rbf": "RBF", "gmm": "GMM", "rwm": "RWM"}
GAMMA = Slider("relative_gamma", "Relative γ", 0.5, 128, step=0.25, logarithmic=True)

# name: caption, the number of components that suits it, and a telling place for the anchor
BUILT_IN = {
    "blobs": ("Blobs", 3, (-1.0, 0.9)),
    "moons": ("Moons", 6, (-2.5, 0.8)),
    "crossing": ("Crossing", 2, (1.7, 1.2)),
    "far-cluster": ("Far cluster", 3, (0.2, 0.3)),
    "stretched": ("Stretched", 3, (0.0, 0.0)),
    "misleading": ("Misleading", 3, (-0.6, -0.4)),
}


class Scene:
    """Points with classes. Accuracy is measured on `test`, or without it on the points."""

    def __init__(
        self,
        caption: str,
        X: Floats,
        y: ArrayLike | None,
        n_components: int,
        anchor: ArrayLike,
        test: tuple[Floats, ArrayLike] | None = None,
        axes: Sequence[str] = AXES,
        stretch: bool = False,
    ) -> None:
        self.caption, self.X, self.n_components = caption, X, n_components
        self.anchor = np.asarray(anchor, dtype=float).tolist()
        self.classes: list[str] = []
        self.y = np.zeros(len(X), dtype=int)
        if y is not None:
            names, self.y = np.unique(y, return_inverse=True)
            self.classes = [f"class {c}" if names.dtype.kind in "iuf" else str(c) for c in names]
        self.held_out = test is not None
        self.test_X = test[0] if test else self.X
        self.test_y = np.asarray(test[1]) if test else self.y

        # One scale for both axes, if it shows anything: a stretched picture distorts distances.
        spans = np.ptp(X, axis=0)
        self.sizes = 1.1 * (spans if stretch else np.full(2, spans.max()))
        self.corner = (X.min(axis=0) + X.max(axis=0) - self.sizes) / 2
        self.axes, self.note = list(axes), unlike_units(X, axes) if stretch else ""
        ticks = self.corner + self.sizes * np.arange(GRID)[:, None] / (GRID - 1)
        self.grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
        self.mixture = cache(self._fit_mixture)
        self.median_gamma = cache(self._median_gamma)

    def _fit_mixture(self, n_components: int) -> Mixture:
        """EM, since it keeps every component that the reader asks for; the best of a few starts."""
        fits = [fit_mixture(self.X, n_components, "em", random_state=seed) for seed in range(3)]
        # fit_mixture starts from k-means in standard units, which can cut across the clusters that
        # the eye sees. So also start from k-means in the picture's proportions.
        model = GaussianMixture(fits[0].n_components, reg_covar=1e-8, random_state=0)
        model.fit(self.X / self.sizes)
        covariances = np.outer(self.sizes, self.sizes) * model.covariances_
        fits.append(Mixture(model.weights_, self.sizes * model.means_, covariances))
        return max(fits, key=lambda mixture: mixture.log_density(self.X).sum())

    def _median_gamma(self, name: str, n_components: int) -> float:
        return median_gamma(self._kernel(name, n_components, 1.0), self.X)

    def _kernel(self, name: str, n_components: int, gamma: float) -> Kernel:
        if name == "rbf":
            return RBFKernel(gamma)
        return (GMMKernel if name == "gmm" else RWMKernel)(self.mixture(n_components), gamma)

    def kernel(self, name: str, relative_gamma: float, n_components: int | None = None) -> Kernel:
        """The kernel whose gamma is `relative_gamma` times its own median rule."""
        n = n_components or self.n_components
        return self._kernel(name, n, relative_gamma * self.median_gamma(name, n))

    def density(self, name: str) -> str | Mixture:
        """A strategy's `density` argument."""
        return self.mixture(self.n_components) if name == "mixture" else name

    def picture(self) -> dict[str, Any]:
        """The part of a frame that depends on the data alone."""
        return {
            "points": self.X,
            "y": self.y,
            "classes": self.classes,
            "window": [*self.corner.tolist(), float(self.sizes[0])],
            "aspect": float(self.sizes[1] / self.sizes[0]),
            "axes": self.axes,
            "note": self.note,
            "grid": GRID,
            "held_out": self.held_out,
        }

    def mixture_data(self, n_components: int) -> dict[str, Any]:
        """A fitted mixture, and the median rule of each kernel, for the page's engine."""
        mixture = self.mixture(n_components)
        return {
            "weights": mixture.weights,
            "means": mixture.means,
            "covariances": mixture.covariances,
            "median_gamma": {name: self.median_gamma(name, n_components) for name in KERNELS},
        }


def unlike_units(X: Floats, axes: Sequence[str]) -> str:
    """What the reader of a stretched picture has to know."""
    ranges = [
        f"{name} runs from {x.min():,g} to {x.max():,g}" for name, x in zip(axes, X.T, strict=True)
    ]
    return (
        f"Each axis has its own scale: {' and '.join(ranges)}. The Euclidean distance sees little "
        f"but {axes[np.ptp(X, axis=0).argmax()]}; standardise the columns to make both count."
    )


@cache
def built_in_scene(name: str) -> Scene:
    caption, n_components, anchor = BUILT_IN[name]
    pool, test = load_dataset(name, random_state=0), load_dataset(name, random_state=1)
    held_out = test.X[:TEST_SIZE], test.y[:TEST_SIZE]
    return Scene(caption, pool.X[:POOL_SIZE], pool.y[:POOL_SIZE], n_components, anchor, held_out)


def own_scene(X: ArrayLike, y: ArrayLike | None, n_components: int) -> Scene:
    points = as_points(X, n_features=2).copy()
    if not MIN_ROWS <= len(points) <= MAX_ROWS:
        raise ValueError(
            f"An explorer takes {MIN_ROWS} to {MAX_ROWS:,} rows, and X has {len(points):,}."
        )
    if not np.ptp(points, axis=0).any():
        raise ValueError("All rows of X are the same point, so there is nothing to draw.")
    if y is not None:
        labels = np.asarray(y)
        if labels.shape != (len(points),):
            raise ValueError(f"y must have one label per row of X, not the shape {labels.shape}.")
        if (missing := pd.isna(labels)).any():
            raise ValueError(f"y has no label in row {missing.argmax()}.")
        y = labels.astype(str) if labels.dtype == object else labels
        if (n_classes := len(np.unique(y))) > MAX_CLASSES:
            raise ValueError(f"An explorer draws up to {MAX_CLASSES} classes; y has {n_classes}.")
    check_range(n_components, "n_components", 1, MAX_COMPONENTS)
    columns = list(getattr(X, "columns", []))
    axes = columns if any(isinstance(name, str) for name in columns) else AXES
    narrow, wide = np.sort(np.ptp(points, axis=0))
    return Scene(
        "Your data",
        points,
        y,
        n_components,
        anchor=np.median(points, axis=0),
        axes=[str(name) for name in axes],
        stretch=0 < MAX_FLATNESS * narrow < wide,
    )


def choose_scenes(
    X: ArrayLike | None, y: ArrayLike | None, n_components: int | None = None
) -> dict[str, Scene]:
    """The user's data if there are any, and otherwise the built-in sets."""
    if X is not None:
        return {"own": own_scene(X, y, 3 if n_components is None else n_components)}
    if y is not None or n_components is not None:
        raise ValueError(f"{'n_components' if y is None else 'y'} was given without X.")
    return {name: built_in_scene(name) for name in BUILT_IN}


def dataset_control(scenes: dict[str, Scene]) -> Choice:
    return Choice("dataset", "Data set", {name: scene.caption for name, scene in scenes.items()})
