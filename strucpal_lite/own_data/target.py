"""The target column: which cells are labels, and which labels are the same class."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..checks import Ints
from . import limits
from .numerals import NumberFormat
from .wording import listed, look_alikes, quoted, tidy

UNLABELED = -1
Key = Decimal | str


class Target(NamedTuple):
    name: str
    classes: list[str]
    y: Ints  # positions in `classes`, or UNLABELED
    warnings: list[str]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.y[self.y != UNLABELED], minlength=len(self.classes))

    @property
    def note(self) -> str:
        parts = [f"{quoted(c)} ({n:,})" for c, n in zip(self.classes, self.sizes, strict=True)]
        empty = np.count_nonzero(self.y == UNLABELED)
        return f"the target: {', '.join(parts)}" + (f"; {empty:,} unlabeled" if empty else "")


def as_target(cells: pd.Series, named: Sequence[str], numbers: NumberFormat) -> Target:
    """Read the labels. `named` are classes that need not occur. Only an empty cell is no label."""

    def key(text: str) -> Key:
        plain = numbers.plain(tidy(text))
        return tidy(text) if plain is None else Decimal(plain)  # so that 1 is 1.0

    name = str(cells.name)
    keys = {text: key(text) for text in dict.fromkeys([*cells, *named]) if tidy(text)}
    sizes = Counter(keys[text] for text in cells if text in keys)
    if not sizes.keys() <= set(map(key, named)):
        _check_discrete(name, sizes)
    spellings = defaultdict(list)
    for text, its_key in keys.items():
        spellings[its_key].append(text)
    if len(spellings) > limits.CLASSES:
        raise ValueError(
            f"The limit is {limits.CLASSES} classes, and {quoted(name)} has {len(spellings):,}."
        )

    order = sorted(spellings, key=lambda k: (isinstance(k, str), k))
    classes = [min(map(tidy, spellings[k]), key=len) for k in order]
    position = {text: order.index(its_key) for text, its_key in keys.items()}
    y = np.array([position.get(text, UNLABELED) for text in cells], dtype=np.intp)

    def located(texts: list[str]) -> str:
        rows = [cells.index[(cells == text) | (cells.map(tidy) == text)] for text in texts[:3]]
        places = [f"row {found[0]}" if len(found) else "--classes" for found in rows]
        return " and ".join(f"{quoted(t)} ({p})" for t, p in zip(texts, places, strict=False))

    warnings = [
        f"The labels {located(group)} look alike, but count as different classes."
        for group in look_alikes(classes)
    ]
    warnings += [
        f"The labels {listed(group)} count as one class."
        for group in spellings.values()
        if len(group) > 1
    ]
    return Target(name, classes, y, warnings)


def _check_discrete(name: str, sizes: Counter[Key]) -> None:
    values = [key for key in sizes if isinstance(key, Decimal)]
    if len(values) <= len(sizes) / 2:
        return
    if any(value != value.to_integral_value() for value in values):
        measured = len(values) > 10 or len(values) > sizes.total() / 2
    else:
        measured = len(values) > 30 and min(sizes.values()) < 5
    if measured:
        raise ValueError(
            f"The target {quoted(name)} looks continuous, with {len(values):,} different numbers "
            f"from {float(min(values)):g} to {float(max(values)):g}: it must hold classes, so "
            "group its values into a few."
        )
