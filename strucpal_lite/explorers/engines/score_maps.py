"""Frames of the map explorer: a caller's scores, worked out in advance for each set of labels."""

import base64
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from strucpal_lite.checks import Floats, check_range
from strucpal_lite.explorers.controls import Several
from strucpal_lite.explorers.engines import Engine, Frame, State
from strucpal_lite.explorers.engines.scene import Scene

Scores = Callable[[list[int], Floats], Mapping[str, ArrayLike]]

# A page holds a grid for each score and each subset of the choices, so all three are kept small.
GRID, MAX_CHOICES, SHADES = 24, 8, 255


class MapEngine(Engine):
    kind = "maps"
    title = "Map explorer"

    def __init__(self, scores: Scores, scene: Scene, choices: Sequence[int]) -> None:
        check_range(len(choices), "The number of choices", 1, MAX_CHOICES)
        for row in choices:
            check_range(row, "Each choice", 0, len(scene.X) - 1)
        if len(set(choices)) < len(choices):
            raise ValueError("choices must not hold a row twice.")
        self.choices = {ascii_uppercase[i]: int(row) for i, row in enumerate(choices)}
        self.controls = [Several("labeled", "Labeled", {name: name for name in self.choices})]
        self.defaults = {"labeled": []}
        self.scene = scene.picture() | {"grid": GRID}

        ticks = scene.corner + scene.sizes * np.linspace(0, 1, GRID)[:, None]
        grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
        places = np.vstack([grid, scene.X[list(choices)]])
        subsets = [""]
        for name in self.choices:
            subsets += [subset + name for subset in subsets]
        self.maps = {
            subset: [
                _shaded(title, values, len(places))
                for title, values in scores([self.choices[name] for name in subset], places).items()
            ]
            for subset in subsets
        }

    def next_state(self, state: State, change: State) -> State:
        return {"labeled": [name for name in self.choices if name in (state | change)["labeled"]]}

    def frame(self, state: State) -> Frame:
        maps = [
            stored | {"shades": np.frombuffer(base64.b64decode(stored["shades"]), "u1") / SHADES}
            for stored in self.maps["".join(state["labeled"])]
        ]
        return {"scene": self.scene, "choices": self.choices, "maps": maps, **state}

    def page_data(self) -> dict[str, Any]:
        return {"scene": self.scene, "choices": self.choices, "maps": self.maps}


def _shaded(title: str, values: ArrayLike, n_places: int) -> dict[str, Any]:
    """One score: its largest value, its shade on the grid in a byte, and its value at a choice."""
    scores = np.asarray(values, dtype=float)
    if scores.shape != (n_places,) or not np.isfinite(scores).all():
        raise ValueError(f"The score {title!r} must be one finite number for each of the places.")
    scores = scores.clip(min=0)
    shades = np.rint(SHADES * scores[: GRID**2] / (scores.max() or 1)).astype("u1")
    return {
        "title": str(title),
        "top": float(scores.max()),
        "shades": base64.b64encode(shades.tobytes()).decode(),
        "at_choices": scores[GRID**2 :].tolist(),
    }
