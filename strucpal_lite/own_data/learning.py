"""What the commands and the widget share: the learner, and words on how far it has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import clone

from ..checks import Floats, Ints
from ..learner import ActiveLearner, Strategy
from ..recipe import strategy_and_classifier
from ..recipe.classifier import MAX_LABELS
from ..stopping import FEWEST, WATCHED, more_labels_help
from .audit import Audit, Lottery
from .tables.layout import UNNAMED
from .tables.options import Options
from .tables.table import Table
from .tables.target import UNLABELED, Target
from .tables.wording import counted, listed, quoted, tallied


def lopsided(sizes: Ints, options: Options) -> list[str]:
    """A note, if one class has far more labels than another and that is not allowed for."""
    note = "The labels are lopsided. If the rare classes matter as much, use {}."
    uneven = sizes.max() >= max(10, 4 * sizes.min()) and not options.balanced
    return [note.format(options.flag("balanced"))] if uneven else []


@dataclass(eq=False)
class Learning:
    """All that no label changes. The methods take the labels as they are now."""

    X: Floats
    filled: Ints  # how many values each row has
    lottery: Lottery
    options: Options
    seed: int = 0
    strategy: Strategy | None = None  # in place of the recommended one
    _learner: ActiveLearner | None = None  # kept for what its strategy has computed

    @classmethod
    def on(cls, table: Table, *settings: Any) -> "Learning":
        kinds = {name: feature.kind for name, feature in table.features.items()}
        # pandas numbers the rows anew in an unnamed column whenever it saves them.
        own = [name for name in kinds if kinds[name] != "labels" and name != UNNAMED]
        typed = [name for name in kinds if kinds[name] == "typed"]
        lottery = Lottery(table.cells[own], table.dialect.decimal or ".", typed)
        X = table.encoder.fit_transform(table.X)
        return cls(X, table.filled, lottery, table.options, *settings)

    @cached_property
    def _recipe(self) -> tuple[Strategy, Any]:
        return strategy_and_classifier(self.X, True, None)

    @property
    def classifier(self) -> Any:
        weight = "balanced" if self.options.balanced else None
        return clone(self._recipe[1]).set_params(class_weight=weight)

    def audit(self, target: Target) -> Audit:
        return self.lottery.audit(target.answered, self.filled)

    def next_rows(self, target: Target, n: int, find: int | None) -> Ints:
        """The `n` rows to label next, or those most likely to be of the class `find`."""
        # Queries that avoided or surrounded an audit's rows would make them untypical.
        y, waiting = target.y.copy(), ~target.answered
        y[self.audit(target).rows] = UNLABELED
        known = np.flatnonzero(y != UNLABELED)
        if find is not None and len(set(y[known] == find)) == 2:
            model = clone(self._recipe[1]).fit(self.X[known], y[known] == find)
            chances = model.predict_proba(self.X[waiting])[:, 1]
            return np.flatnonzero(waiting)[np.argsort(-chances, kind="stable")[:n]]

        # Rows that lack most of their values would look typical once medians fill their gaps.
        sparse = np.flatnonzero(waiting & (self.filled < np.median(self.filled) / 2))
        waiting[sparse[: waiting.sum() - n]] = False
        learner = self._learner
        while learner is not None and len(learner.labeled):
            learner.undo()
        if learner is None or not np.isin(np.flatnonzero(waiting), learner.pool.unlabeled).all():
            strategy, classes = self.strategy or self._recipe[0], range(len(target.classes))
            learner = self._learner = ActiveLearner(self.X, strategy, classes, self.seed)
        learner.teach(known, y[known])
        for row in np.flatnonzero(~waiting & (y == UNLABELED)).tolist():
            learner.skip(row)
        return learner.query_batch(n)

    def progress(self, target: Target) -> str:
        """How many labels each class has, and whether more are likely to help."""
        counts = tallied(target.classes, target.sizes) if target.sizes.any() else "none"
        lines = [f"Labels so far: {counts}.", self._outlook(target)]
        return "\n".join(lines + lopsided(target.sizes, self.options))

    def _outlook(self, target: Target) -> str:
        (_, names, y, *_), sizes = target, target.sizes
        if sizes.sum() < FEWEST:
            return f"Carry on: it takes {FEWEST} labels to tell whether more will help."
        if sizes.sum() > MAX_LABELS:
            return f"That is more than the {MAX_LABELS:,} labels that the classifier takes."
        if unseen := np.compress(sizes == 0, names).tolist():
            return f"More labels are likely to help: no row is labeled {listed(unseen)} yet."
        labeled = np.flatnonzero(y != UNLABELED)
        if more_labels_help(self.classifier, self.X, labeled, y[labeled]):
            return "More labels may help: the predictions are still changing."
        rest = np.random.default_rng(0).permutation(np.flatnonzero(y == UNLABELED))[: 5 * WATCHED]
        said = self.classifier.fit(self.X[labeled], y[labeled]).predict(self.X[rest])
        if never := np.delete(names, said).tolist():
            return (
                f"The predictions hardly change, but no row is predicted to be {listed(never)}. "
                f"If such rows matter, look for them with {self.options.flag('find')}."
            )
        rare = self.options.balanced or lopsided(sizes, self.options)
        unless = ", unless it is the rare classes that matter" if rare else ""
        return (
            f"The predictions have settled, so more labels are likely to help only slowly{unless}. "
            "Only an audit can tell how many are right."
        )


def finds(name: object, rounds: Sequence[Sequence[int]]) -> str:
    """`rounds` holds the number of labels and of finds after each round, the latest last."""
    labels, found = rounds[-1]
    last = [f"{new[1] - old[1]} of {new[0] - old[0]}" for old, new in pairwise(rounds[-4:])]
    words = f"Found so far: {found:,} {quoted(name)} in {counted(labels, 'label')}."
    return words + (f" The last rounds found {', then '.join(last)}." if last else "")
