"""A user's table, from a file or a DataFrame, made ready for a learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from ...checks import Floats, Ints
from . import limits
from .columns import Feature, encoded, read_columns
from .corrections import ADDED, respelled, with_corrections
from .layout import NO_TARGET, as_columns, distinct_names, find_column, rows_without_data
from .leaks import contradictions, giveaways, typed_while_labeling
from .options import Options
from .reading import Dialect, read_text
from .target import Target, as_target
from .wording import as_texts, column_texts, counted, quoted, rows_named, tidy
from .workbook import WORKBOOKS, read_workbook

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
FILE_OPTIONS = {"sheet", "encoding", "separator", "header_row", "last_row"}


@dataclass(frozen=True, eq=False)
class Table:
    path: Path | None  # None for a DataFrame
    origin: str
    options: Options
    dialect: Dialect
    rows: pd.DataFrame  # the user's DataFrame, or a file's cells under its header and row numbers
    cells: pd.DataFrame  # the rows that hold data, as text or finite numbers, under distinct names
    X: Floats  # numbers and category codes, NaN where missing
    encoder: ColumnTransformer  # unfitted; makes `X` fit for a learner
    filled: Ints  # how many values each row has
    target: Target
    features: dict[str, Feature]
    warnings: list[str]

    @property
    def name(self) -> str:
        return self.path.name if self.path else "table"

    @property
    def remarks(self) -> list[str]:
        """All warnings: on the file, on the labels, and on what the two show together."""
        clashes = contradictions(self.X, self.target, self.cells.index)
        leaks = giveaways(self.features, self.target, self.options)
        return [*self.warnings, *self.target.warnings, *clashes, *leaks]

    @property
    def notes(self) -> dict[str, str]:
        """What was done with each column, under a name that is fit to print."""
        notes = {name: feature.note for name, feature in self.features.items()}
        notes[self.target.name] = self.target.note
        return {n if n.isprintable() and len(n) < 200 else quoted(n): x for n, x in notes.items()}

    def summary(self) -> str:
        notes = self.notes
        plain = {name for name, feature in self.features.items() if feature.kind == "numbers"}
        if len(plain) > 30:  # such as an embedding, which would bury the other lines
            notes = {name: note for name, note in notes.items() if name not in plain}
            notes[counted(len(plain), "other column")] = "numbers; any gap gets the median"
        width = min(24, max(map(len, notes)))
        lines = [f"{self.name}: {counted(len(self.rows), 'row')}, {self.origin}"]
        lines += [f"  {name:{width}}  {note}" for name, note in notes.items()]
        return "\n".join(lines + [f"Note: {remark}" for remark in self.remarks])


def read_table(
    source: Source,
    target: str,
    verbose: bool = False,
    style: type[Options] = Options,
    labeled: Sequence[int] = (),  # rows whose labels are kept elsewhere
    **given: Any,
) -> Table:
    """Read a table, or say in one sentence why it cannot be read without guessing."""
    options, target = style(**given), str(target)
    if isinstance(source, pd.DataFrame):
        path, origin, warnings = None, "from a DataFrame", list[str]()
        dialect = Dialect(decimal=options.decimal or ".")
        rows, cells = source, frame_cells(source, options)
        target = find_column(target, list(cells), NO_TARGET)
    else:
        if not (path := Path(source)).is_file():
            raise FileNotFoundError(f"There is no file {path}.")
        read = read_workbook if path.suffix.lower() in WORKBOOKS else read_text
        grid = read(path, target, options)
        rows, place, warnings = as_columns(grid, path.name, target, options.header_row)
        dialect, cells = grid.dialect, rows.set_axis(distinct_names(rows.columns), axis=1)
        origin = f"{grid.origin}, {place}" + ", decimal commas" * (dialect.decimal == ",")
        target = find_column(target, list(cells))
        marks = cells[target].mask(cells[target] == "", column_texts(cells, target + ADDED[0]))
        no_data = rows_without_data(rows, marks, dialect.decimal, options.last_row is None)
        warnings += [f"Left out row {row}: it looks like {what}." for row, what in no_data.items()]
        cells = cells.drop(list(no_data))
    if [tidy(str(name)) for name in rows.columns].count(target) > 1:
        raise ValueError(f"More than one column is called {quoted(target)}: rename the target.")

    cells = cells.set_axis(respelled(list(cells), target), axis=1)
    texts, notes = with_corrections(cells, target, options)
    warnings += notes
    labels = as_target(texts, options)
    typed = set(typed_while_labeling(cells, labels.answered | np.isin(range(len(cells)), labeled)))
    features = read_columns(cells, target, options, dialect.decimal, typed, verbose)
    X, encoder, filled = encoded(features, options)

    # Footnotes end a file and have no value. If other rows have none either, as in a table of tick
    # boxes, all of them are data.
    end = int(np.flatnonzero((filled > 0) | labels.answered).max(initial=-1)) + 1
    if path and end < len(cells) and filled[:end].all():
        below = rows_named(cells.index[end:])
        warnings.append(f"Left out {below}, with no value in any column that is used.")
        cells, X, filled = cells.iloc[:end], X[:end], filled[:end]
        labels = labels._replace(y=labels.y[:end], skipped=labels.skipped[:end])
    return Table(
        path, origin, options, dialect, rows, cells, X, encoder, filled, labels, features, warnings
    )


def frame_cells(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """Columns of finite numbers stay as they are, and all others become text."""
    if wrong := FILE_OPTIONS & options.given().keys():
        raise TypeError(f"These are not options for a DataFrame: {', '.join(sorted(wrong))}.")
    limits.check_size(*frame.shape)
    if frame.empty:
        raise ValueError("The table is empty.")
    cells = frame.set_axis(distinct_names([str(name) for name in frame.columns]), axis=1)
    for name, column in cells.items():
        if column.dtype.kind not in "iuf" or np.isinf(column.to_numpy(float, na_value=0)).any():
            cells[name] = pd.Series(as_texts(column, options.decimal or "."), frame.index, object)
    return cells
