"""Columns that know the label, which would fool an audit, and labels that no column explains."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...checks import Floats
from .columns import Feature
from .numerals import MISSING
from .options import Options
from .target import UNLABELED, Target
from .wording import quoted, rows_named


def typed_while_labeling(cells: pd.DataFrame, answered: NDArray[np.bool_]) -> Iterator[str]:
    """The columns that say something in the answered rows, and next to nothing in the others."""
    for name, column in cells.items() if 0 < answered.sum() < len(cells) else ():
        values = column.astype(object).to_numpy(na_value="")
        [(usual, _)] = Counter(values[~answered][:100]).most_common(1)
        written = values != usual
        here, elsewhere = written[answered].sum(), written[~answered].sum()
        expected = here * np.sum(~answered) / answered.sum()
        # A learner seeks out rare values, so only an empty column is allowed many strays. Any
        # other may have one or two, where a label was erased.
        most = len(cells) if str(usual).strip("- ").lower() in MISSING else 2
        if expected >= 5 and elsewhere <= (min(expected / 10, most) if here >= 5 else 0):
            yield str(name)


def giveaways(features: dict[str, Feature], target: Target, options: Options) -> Iterator[str]:
    """Warn of each column of a few values, none of which occurs in two classes."""
    y, rows = target.y[target.y != UNLABELED], np.flatnonzero(target.y != UNLABELED)
    if len(y) < 20 or len(y) - target.sizes.max() < 5:  # with fewer it may well be luck
        return
    for name, feature in features.items():
        if feature.values is not None and feature.values.shape[1] == 1:
            _, first, codes = np.unique(feature.values[rows, 0], True, True)
            if len(first) <= len(y) / 5 and np.array_equal(y[first][codes], y):
                yield (
                    f"Column {quoted(name)} gives the label away: each of its values occurs in one "
                    "class only. Unless it is known before the label, name it after "
                    f"{options.flag('ignore')}."
                )


def contradictions(X: Floats, target: Target, names: pd.Index) -> list[str]:
    rows = np.flatnonzero(target.y != UNLABELED)
    alike = pd.util.hash_pandas_object(pd.DataFrame(X[rows]), index=False)
    rows = rows[pd.Series(target.y[rows]).groupby(alike).transform("nunique") > 1]
    note = f"Rows that look the same to the learner differ in label: {rows_named(names[rows])}."
    return [note] if len(rows) else []
