"""Frames of the process explorer: a Gaussian process through the reader's points."""

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from strucpal_lite.checks import check_range
from strucpal_lite.explorers.controls import Slider
from strucpal_lite.explorers.engines import Engine, Frame, State

GRID, HEIGHT, MAX_POINTS = np.linspace(0, 10, 201), 3, 30


class ProcessEngine(Engine):
    kind = "process"
    title = "Gaussian process explorer"

    def __init__(self) -> None:
        self.controls = [
            Slider("length_scale", "Length scale", 1 / 8, 8, step=0.25, logarithmic=True),
            Slider("noise", "Noise σ", 1 / 64, 2, step=0.25, logarithmic=True),
        ]
        self.defaults = {}

    def frame(self, state: State) -> Frame:
        points = state["points"]
        check_range(len(points), "The number of points", 0, MAX_POINTS)
        for x, y in points:
            check_range(x, "Each x", GRID[0], GRID[-1], whole=False)
            check_range(y, "Each y", -HEIGHT, HEIGHT, whole=False)
        kernel = RBF(state["length_scale"], "fixed")
        process = GaussianProcessRegressor(kernel, alpha=state["noise"] ** 2)
        if len(points):  # or else it predicts from the prior
            process.fit([[x] for x, _ in points], [y for _, y in points])
        mean, std = process.predict(GRID[:, None], return_std=True)
        return {"points": points, "grid": GRID, "mean": mean, "std": std}
