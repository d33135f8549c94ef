"""How a label file recognises its table, and each row of it."""

import json
import re
from functools import cache, cached_property
from hashlib import sha256

import numpy as np
import pandas as pd

from ...checks import Floats
from ..tables.corrections import added_columns
from ..tables.layout import find_column
from ..tables.wording import as_texts, quoted, tidy


def id_key(text: str) -> str:
    """The same for 7, 7.0 and 007, which a cast or a trip through CSV turn into one another."""
    whole = re.fullmatch(r"0*(\d+)(\.0*)?", tidy(text))
    return whole[1] if whole else tidy(text)


class Identity:
    """`data` is an array of points, or the cells of a DataFrame, whose `target` may change."""

    def __init__(self, data: Floats | pd.DataFrame, target: str) -> None:
        self.data, self._target = data, target
        self.ids = cache(self._ids)

    def _ids(self, column: str) -> list[str]:
        if not isinstance(self.data, pd.DataFrame):
            raise ValueError(f"The id column {quoted(column)} needs X to be a DataFrame.")
        table = self.data if column in self.data else self.data.reset_index(allow_duplicates=True)
        cells = table[find_column(column, list(map(str, table.columns)))]
        ids = pd.Series(map(id_key, as_texts(cells)))
        if len(faulty := ids[ids.duplicated() | (ids == "")]):
            raise ValueError(
                f"The id column {quoted(column)} must give each row a value of its own, but row "
                f"{faulty.index[0]} has {quoted(faulty.iloc[0])}."
            )
        return ids.tolist()

    @cached_property
    def column_hashes(self) -> dict[str, str]:
        """One for each column, whatever its name, place and type; one for a whole array."""
        if not isinstance(self.data, pd.DataFrame):
            return {"": self.whole_hash()[:16]}
        # An empty column may be waiting for the labels.
        used = [name for name, cells in self.data.items() if (cells.notna() & (cells != "")).any()]
        return {name: sha256(_content(self.data[name])).hexdigest()[:16] for name in used}

    def lasting_hashes(self) -> list[str]:
        labels = [self._target, *added_columns(self.column_hashes, self._target)]
        return sorted(code for name, code in self.column_hashes.items() if name not in labels)

    def whole_hash(self) -> str:
        """What format 1 stored."""
        if not isinstance(self.data, pd.DataFrame):
            content = str(self.data.shape).encode() + self.data.astype("<f8").tobytes()
        else:
            columns = [as_texts(cells) for _, cells in self.data.items()]
            content = json.dumps(list(zip(*columns, strict=True))).encode()
        return sha256(content).hexdigest()


def _content(cells: pd.Series) -> bytes:
    try:
        values = pd.to_numeric(cells).to_numpy(float, na_value=np.nan)
    except (ValueError, OverflowError):
        return json.dumps(cells.tolist()).encode()
    # Seven digits, as a trip through CSV can change the last ones.
    fraction, exponent = np.frexp(values + 0.0)
    rounded = np.ldexp(fraction.astype(np.float32).astype(float), exponent)
    return json.dumps(rounded.tolist()).encode()
