"""The book's matplotlib figures. A class keeps one colour and marker, and a learner one colour."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike

from .checks import Floats, Ints, as_points
from .experiment import Learner, Results, compare_across_datasets, mean_ranks
from .experiment.statistics import along_curve
from .mixture import Mixture

__all__ = [
    "BLUE",
    "CLASS_COLORS",
    "GREEN",
    "GREY",
    "ORANGE",
    "PINK",
    "RED",
    "SKY",
    "YELLOW",
    "critical_difference",
    "decision_regions",
    "ellipses",
    "grid",
    "intervals",
    "learner_style",
    "learning_curves",
    "scatter",
    "use_style",
]

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW, GREY = "#56B4E9", "#D55E00", "#B8A900", "#777777"
CLASS_COLORS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY)
CLASS_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

WIDTH = 5.4  # inches; the lettering of a wider figure is too small on a phone

# Within any one figure of the book, no two learners share both colour and line style.
_STYLES = {
    "mcpal-rbf + pwc-rbf": (BLUE, "-"),
    "mcpal-rbf + pwc-gmm": (SKY, "-"),
    "mcpal-rbf + pwc-rwm": (PINK, "-"),
    "mcpal-rbf + svm-rbf": (RED, "-."),
    "mcpal-rbf + svm-gmm": (ORANGE, "-."),
    "mcpal-rbf + svm-rwm": (GREEN, "-."),
    "strucpal-gmm + pwc-gmm": (ORANGE, "-"),
    "strucpal-rwm + pwc-rwm": (GREEN, "-"),
    "strucpal-gmm + svm-gmm": (YELLOW, "-."),
    "strucpal-rwm + svm-rwm": (SKY, "-."),
    "random + pwc-rbf": (GREY, "--"),
    "random + pwc-gmm": (RED, "--"),
    "random + pwc-rwm": (PINK, "--"),
}
_STRATEGY_STYLES = {
    "mcpal": (BLUE, "-"),
    "strucpal": (GREEN, "-"),
    "random": (GREY, "--"),
    "uncertainty": (RED, "-"),
    "least-confident": (RED, "-"),
    "margin": (RED, "-."),
    "entropy": (RED, ":"),
    "density-weighted": (ORANGE, "-."),
    "committee": (YELLOW, "-"),
    "error-reduction": (SKY, "-."),
    "xpal": (PINK, "-"),
    "core-set": (GREEN, ":"),
    "cluster-first": (BLUE, ":"),
    "recommended": (RED, "-"),
}


def use_style() -> None:
    """Set matplotlib's defaults to the book's."""
    style: dict[Any, Any] = {
        "figure.figsize": (6.4, 3.8),
        "figure.dpi": 110,
        "figure.constrained_layout.use": True,
        "axes.prop_cycle": plt.cycler(color=CLASS_COLORS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "font.size": 10,
        "legend.frameon": False,
        "legend.fontsize": 9,
    }
    plt.rcParams.update(style)


def learner_style(learner: Learner | str) -> dict[str, Any]:
    """Return the `color` and `linestyle` of a learner, or of a strategy's name."""
    name = learner if isinstance(learner, str) else learner.name
    strategy = name.split(" + ")[0].lower().removesuffix("-rbf")
    # Any other name gets no shade of blue, since it is usually drawn beside McPAL.
    other = (ORANGE, GREEN, PINK, RED, YELLOW)[zlib.crc32(name.encode()) % 5], "-"
    color, linestyle = _STYLES.get(name) or _STRATEGY_STYLES.get(strategy, other)
    return {"color": color, "linestyle": linestyle}


def scatter(
    X: ArrayLike, y: ArrayLike, labeled: ArrayLike | None = None, ax: Axes | None = None
) -> Axes:
    """Draw 2-D points by class 0, 1, ... Given `labeled` rows, the others are grey dots."""
    ax = ax or plt.gca()
    points, classes = as_points(X, n_features=2), np.asarray(y)
    look: dict[str, Any] = {"s": 12, "linewidths": 0, "alpha": 0.75}
    if labeled is not None:
        ax.scatter(points[:, 0], points[:, 1], s=6, color="#999999", linewidths=0, alpha=0.7)
        rows = np.asarray(labeled, dtype=int)
        points, classes = points[rows], classes[rows]
        look = {"s": 45, "edgecolors": "black", "linewidths": 0.7, "zorder": 3}
    for c in np.unique(classes):
        color, marker = CLASS_COLORS[c % len(CLASS_COLORS)], CLASS_MARKERS[c % len(CLASS_MARKERS)]
        ax.scatter(*points[classes == c].T, color=color, marker=marker, label=f"class {c}", **look)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    return ax


def grid(X: ArrayLike, size: int = 120) -> tuple[Floats, Floats, Floats]:
    """Return ``xx, yy, points``: a mesh around 2-D data, and its nodes as rows.

    Draw any function of the rows with ``ax.contourf(xx, yy, f(points).reshape(xx.shape))``.
    """
    points = as_points(X, n_features=2)
    pad = 0.05 * np.ptp(points, axis=0)
    xx, yy = np.meshgrid(*np.linspace(points.min(axis=0) - pad, points.max(axis=0) + pad, size).T)
    return xx, yy, np.column_stack([xx.ravel(), yy.ravel()])


def decision_regions(model: Any, X: ArrayLike, ax: Axes | None = None) -> Axes:
    """Tint the plane around `X` by the class 0, 1, ... that a fitted classifier predicts."""
    ax = ax or plt.gca()
    xx, yy, points = grid(X, size=250)
    predicted = model.predict(points).reshape(xx.shape) % len(CLASS_COLORS)
    ax.imshow(
        predicted,
        extent=(xx.min(), xx.max(), yy.min(), yy.max()),
        origin="lower",
        interpolation="nearest",
        cmap=ListedColormap(CLASS_COLORS),
        vmin=-0.5,
        vmax=len(CLASS_COLORS) - 0.5,
        alpha=0.18,
    )
    return ax


def ellipses(mixture: Mixture, ax: Axes | None = None, color: str = "#333333") -> Axes:
    """Outline each component of a 2-D mixture at two standard deviations, thicker if heavier."""
    ax = ax or plt.gca()
    for weight, mean, cov in zip(mixture.weights, mixture.means, mixture.covariances, strict=True):
        variances, axes = np.linalg.eigh(cov)
        width, height = 4 * np.sqrt(variances)
        angle = np.degrees(np.arctan2(axes[1, 0], axes[0, 0]))
        look = {"fill": False, "color": color, "linewidth": 0.5 + 3 * weight}
        ax.add_patch(Ellipse(tuple(mean), width, height, angle=angle, **look))
    return ax


def learning_curves(
    results: Results,
    datasets: str | Sequence[str] | None = None,
    learners: Sequence[Learner | str] | None = None,
    *,
    metric: str = "accuracy",
) -> Figure:
    """Draw mean learning curves, a panel per data set, with one legend below.

    A band is the 95% interval of the mean, corrected for overlapping folds. To compare two curves
    use `paired_difference`: learners share their folds, so bands can overlap and still differ.
    """
    panels = [datasets] if isinstance(datasets, str) else list(datasets or results.datasets)
    names = [x if isinstance(x, str) else x.name for x in learners or results.learners]
    columns = min(2, len(panels))
    rows = -(-len(panels) // columns)
    titles = {learner.name: learner.title for learner in results.learners}
    captions = [titles.get(name, name) for name in names]
    across = max(1, 75 // (max(map(len, captions)) + 8))  # a line has room for about 75 letters
    size = (WIDTH, 2.9 * rows + 0.2 * -(-len(names) // across))
    figure, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, layout="constrained")
    styles = _distinct_styles(names)
    for ax, dataset in zip(axes.flat, panels, strict=False):
        for name, caption in zip(names, captions, strict=True):
            mean, *band = along_curve(results.scores(dataset, name, metric))
            draw_band(ax, results.labels, mean, np.clip(band, 0, 1), label=caption, **styles[name])
        ax.set_title(dataset, parse_math=False)
        ax.set(xlabel="labels acquired", ylabel=metric.replace("_", " "))
        ax.margins(x=0)
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    legend = figure.legend(axes[0, 0].lines, captions, loc="outside lower center", ncols=across)
    plt.setp(legend.get_texts(), parse_math=False)
    return figure


def draw_band(ax: Axes, x: ArrayLike, mean: ArrayLike, band: Any, **line: Any) -> None:
    """Draw a curve and, in the same colour, its interval ``band = (low, high)``."""
    (curve,) = ax.plot(x, mean, **line)
    ax.fill_between(x, *band, color=curve.get_color(), alpha=0.12, linewidth=0)


def draw_lead(figure: Figure, active: Floats, random: Floats, labels: Ints, measure: str) -> Figure:
    """Draw the curves of active learning and of random sampling, above their difference."""
    figure.set(size_inches=(4.8, 4.8), layout_engine="constrained")
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    for ax, curves, name, learner, least in (
        (top, active, "active learning", "recommended", 0),
        (top, random, "random sampling", "random", 0),
        (bottom, active - random, "lead", "recommended", -100),
    ):
        mean, *band = 100 * along_curve(curves)
        draw_band(ax, labels, mean, np.clip(band, least, 100), label=name, **learner_style(learner))
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(GREY)
        ax.tick_params(color=GREY)
    top.set(ylabel=f"{measure} (%)", xlim=(0, labels[-1]))
    top.legend(loc="best", frameon=False)
    bottom.axhline(0, color=GREY, linestyle="--")
    bottom.set(xlabel="labels acquired", ylabel="lead (points)")
    bottom.locator_params("x", nbins=7, integer=True, steps=[1, 2, 5, 10])
    figure.align_ylabels()
    return figure


def _distinct_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Each learner's own style, or a spare one where two of a user's learners would look alike."""
    spare = [{"color": c, "linestyle": s} for s in ("-", "-.", ":", "--") for c in CLASS_COLORS]
    styles: dict[str, dict[str, Any]] = {}
    for name in names:
        unused = (s for s in [learner_style(name), *spare] if s not in styles.values())
        styles[name] = next(unused, learner_style(name))
    return styles


def intervals(series: Mapping[str, Mapping[str, Sequence[float]]], ax: Axes | None = None) -> Axes:
    """Draw differences of accuracy as dots with intervals, in percentage points.

    ``series[name][row]`` starts with a mean and the ends of its interval, as an `Estimate` does.
    Each name gets a marker of its own, for a legend, and each row a line of the axes.
    """
    ax = ax or plt.gca()
    rows = list(dict.fromkeys(row for estimates in series.values() for row in estimates))
    for i, (name, estimates) in enumerate(series.items()):
        mean, low, high = 100 * np.array([estimate[:3] for estimate in estimates.values()]).T
        heights = np.array([rows.index(row) for row in estimates]) + (i + 1) / (len(series) + 1)
        marker = CLASS_MARKERS[i % len(CLASS_MARKERS)]
        ax.errorbar(mean, heights - 0.5, xerr=[mean - low, high - mean], fmt=marker, label=name)
    for row in range(0, len(rows), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    ax.axvline(0, color="black", linewidth=0.8, zorder=1)
    ax.set_yticks(range(len(rows)), [row.replace(" + ", " +\n") for row in rows])
    ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel="points")
    return ax


def critical_difference(table: pd.DataFrame, alpha: float = 0.05) -> Figure:
    """Draw the mean ranks in a table of data sets by learners, best on the left.

    A bar joins learners that Wilcoxon's test with Holm's correction cannot tell apart.
    """
    from scikit_posthocs import critical_difference_diagram  # part of the "book" extra

    p_values = pd.DataFrame(1.0, index=table.columns, columns=table.columns)
    for _, pair in compare_across_datasets(table).iterrows():
        first, second = pair["first"], pair["second"]
        p_values.loc[first, second] = p_values.loc[second, first] = pair["p_holm"]
    figure, ax = plt.subplots(figsize=(WIDTH, 1.3 + 0.16 * table.shape[1]), layout="constrained")
    critical_difference_diagram(
        mean_ranks(table),
        p_values,
        alpha=alpha,
        ax=ax,
        label_fmt_left="{label} ({rank:.1f}) ",
        label_fmt_right=" ({rank:.1f}) {label}",
        color_palette=dict.fromkeys(table.columns, GREY),
        crossbar_props={"color": "black"},
    )
    plt.setp(ax.texts, color="black", parse_math=False)
    ax.set_title("mean rank over the data sets (1 is best)")
    return figure
