"""Runs that can be replayed to any step, for the selection explorer and the race."""

from functools import lru_cache
from typing import Any

import numpy as np

from strucpal_lite.checks import Ints, check_range, check_strategy
from strucpal_lite.classifiers import ParzenWindowClassifier
from strucpal_lite.experiment import protocol
from strucpal_lite.experiment.evaluation import predictions
from strucpal_lite.explorers.controls import Slider
from strucpal_lite.explorers.engines import Engine, Frame, State
from strucpal_lite.explorers.engines.scene import Scene
from strucpal_lite.kernels import Kernel
from strucpal_lite.learner import ActiveLearner, Pool, Strategy
from strucpal_lite.strategies import McPAL, RandomSampling, UncertaintySampling

STRATEGIES = {
    "mcpal": "McPAL",
    "strucpal": "StrucPAL",
    "uncertainty": "Uncertainty",
    "random": "Random",
}
# What choosing a strategy does to the other settings.
PRESETS: dict[str, State] = {
    "mcpal": {"kernel": "rbf", "density": "parzen"},
    "strucpal": {"kernel": "rwm", "density": "mixture"},
    "uncertainty": {"density": "uniform"},
}
RUN_SETTINGS = ("dataset", "strategy", "kernel", "relative_gamma", "density", "max_labels", "seed")
N_SEEDS, MAX_BUDGET = 10, 60
SEED = Slider("seed", "Seed", 0, N_SEEDS - 1)


class Run:
    """One learner on one scene. It remembers its queries, so going back and forth is free."""

    def __init__(self, scene: Scene, strategy: Strategy, seed: int) -> None:
        self.scene = scene
        self.start = starting_rows(scene, seed)
        self.learner = ActiveLearner(scene.X, strategy, range(len(scene.classes)), seed)
        self._queries: dict[bytes, int] = {}

    def replay(self, step: int, picks: list[int | None]) -> Ints:
        """Buy `step` labels, and return the labeled rows. `picks[i]` overrules query i."""
        for _ in self.learner.labeled:
            self.learner.undo()
        self.learner.teach(self.start, self.scene.y[self.start])
        for _ in range(step):
            row = self.next_row(picks)
            self.learner.teach(row, self.scene.y[row])
        return self.learner.labeled

    def next_row(self, picks: list[int | None]) -> int:
        """The reader's pick for this step, or else the strategy's query."""
        labeled = self.learner.labeled
        step, history = len(labeled) - len(self.start), labeled.tobytes()
        pick = picks[step] if step < len(picks) else None
        if pick is not None and pick not in labeled:
            return pick
        if history not in self._queries:
            self._queries[history] = self.learner.query()
        return self._queries[history]


class RunEngine(Engine):
    """An engine that buys labels. Each of `strategies` is a name or a student's own object."""

    def __init__(self, scenes: dict[str, Scene], budget: int, **strategies: Any) -> None:
        if any(len(scene.classes) < 2 for scene in scenes.values()):
            raise ValueError("This explorer buys labels, so it needs y, with two classes or more.")
        check_range(budget, "budget", 1, MAX_BUDGET)
        self.scenes, self.budget = scenes, min(budget, *(len(s.X) - 2 for s in scenes.values()))
        self.own: dict[str, Strategy] = {}
        for argument, strategy in strategies.items():
            if not isinstance(strategy, str):
                check_strategy(strategy, argument)
                self.own[f"own {argument}"], strategies[argument] = strategy, f"own {argument}"
        self.defaults = strategies | {"dataset": next(iter(scenes)), "picks": []}
        self.names = {key: type(own).__name__ for key, own in self.own.items()} | STRATEGIES
        self._run = lru_cache(maxsize=8)(self._new_run)

    def next_state(self, state: State, change: State) -> State:
        if "dataset" in change or "seed" in change:
            state = state | {"picks": []}
        state = state | change
        check_range(state["step"], "step", 0, self.budget)
        for pick in state["picks"]:
            if pick is not None:
                check_range(pick, "each pick", 0, len(self.scenes[state["dataset"]].X) - 1)
        return state

    def frame(self, state: State) -> Frame:
        progress = {"step": state["step"], "budget": self.budget, "picks": state["picks"]}
        return progress | {"scene": self.scenes[state["dataset"]].picture()}

    def page_data(self) -> dict[str, Any] | None:
        if self.own:
            return None
        scenes = {name: learning_data(scene) for name, scene in self.scenes.items()}
        return {"scenes": scenes, "budget": self.budget, "names": self.names}

    def run(self, settings: State) -> Run:
        return self._run(*(settings[name] for name in RUN_SETTINGS))

    def outcome(self, strategy: str, scene: Scene, labeled: Ints, kernel: Kernel) -> Frame:
        """What the Parzen window classifier makes of the labels that a strategy has bought."""
        X, y, counts = scene.X[labeled], scene.y[labeled], range(2, len(labeled) + 1)
        predicted, _ = predictions(ParzenWindowClassifier(kernel), X, y, scene.test_X, counts)
        log_kernel = kernel.log(X, scene.grid)  # far from the labels, only logs still differ
        log_frequencies = [np.logaddexp.reduce(log_kernel[y == c]) for c in np.unique(scene.y)]
        return {
            "strategy": strategy,
            "name": self.names[strategy],
            "labeled": labeled,
            "regions": np.array(log_frequencies),
            "curve": (predicted == scene.test_y).mean(axis=1),
        }

    def _new_run(
        self, dataset: str, name: str, kernel: str, gamma: float, density: str, M: int, seed: int
    ) -> Run:
        scene = self.scenes[dataset]
        similarity, weights = scene.kernel(kernel, gamma), scene.density(density)
        if name == "uncertainty":
            return Run(scene, UncertaintySampling(similarity, density=weights), seed)
        if name in ("mcpal", "strucpal"):  # they differ in their kernel and density alone
            return Run(scene, McPAL(similarity, M, density=weights), seed)
        # Also for "you": the reader overrules every one of the random queries.
        return Run(scene, self.own.get(name, RandomSampling()), seed)


def starting_rows(scene: Scene, seed: int) -> list[int]:
    """As in the paper: one random row from each of two random classes."""
    rng = np.random.default_rng([seed, 1])  # a stream apart from the learner's lottery
    return protocol.starting_rows(scene.y, 2, rng).tolist()


def learning_data(scene: Scene) -> dict[str, Any]:
    """What the page needs to repeat any run. It has no numpy, so it gets the random draws too."""
    return {
        "picture": scene.picture(),
        "test_points": scene.test_X,
        "test_y": scene.test_y,
        "mixture": scene.mixture_data(scene.n_components),
        "seeds": [
            {
                "start": starting_rows(scene, seed),
                "lottery": Pool(scene.X, len(scene.classes), seed).lottery,
            }
            for seed in range(N_SEEDS)
        ],
    }
