"""From rows of text to named columns, refusing whatever is not one header above one table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from .numerals import NumberFormat
from .reading import Grid
from .wording import counted, listed, loosely, quoted, tidy

UNNAMED = "(unnamed)"
TOTAL = re.compile(r"(grand|sub)?(totals?|sum|summe|gesamt|totale|totaal|average|mean):?")


def find_column(name: str, columns: Sequence[str], advice: str = "") -> str:
    """Return the column called `name`, where need be in another case or with other spaces."""
    if tidy(name) in columns:
        return tidy(name)
    found = [column for column in columns if loosely(column) == loosely(name)]
    if len(found) > 1:
        raise ValueError(f"{quoted(name)} could mean any of {listed(found)}: spell it exactly.")
    if not found:
        raise ValueError(
            f"There is no column {quoted(name)}: the columns are {listed(columns, 60)}{advice}."
        )
    return found[0]


def check_names(names: Sequence[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"More than one column is called {listed(repeated)}: rename them.")


def as_columns(grid: Grid, target: str) -> pd.DataFrame:
    """Return the cells below the header, indexed by row number."""
    (top, header), *body = grid.rows.items()
    names = [tidy(name) for name in header]
    _check_header(grid, top, names, target)
    if not body:
        raise ValueError(f"There are no rows below the header in row {top}.")
    for number, cells in body:
        if len(cells) != len(names):
            cause = "a separator in an unquoted cell" if len(cells) > len(names) else "a lost cell"
            raise ValueError(
                f"Row {number} has {counted(len(cells), 'cell')} where the header has "
                f"{len(names)}: look for {cause}, or end the table earlier with --last-row."
            )
    rows = pd.Index([number for number, _ in body], name="row")
    table = pd.DataFrame([cells for _, cells in body], rows, dtype=object)

    used = [i for i, name in enumerate(names) if name or any(map(str.strip, table[i]))]
    for i in used[1:]:  # the first may go unnamed: R and pandas write their row names there
        if not names[i]:
            number, cell = next((n, cell) for n, cell in table[i].items() if cell.strip())
            raise ValueError(
                f"Row {number} holds {quoted(cell)} in column {i + 1}, which has no name in row "
                f"{top}: name the column or clear it, or give the right --header-row."
            )
    table = table[used].set_axis([names[i] or UNNAMED for i in used], axis=1)
    check_names(list(table.columns))
    _check_one_header(table, find_column(target, list(table.columns)))
    return table


def _check_header(grid: Grid, top: int, names: list[str], target: str) -> None:
    if loosely(target) not in map(loosely, names):
        for number, cells in islice(grid.rows.items(), 50):
            if loosely(target) in map(loosely, cells):
                raise ValueError(
                    f"Row {top} has no column {quoted(target)}, only "
                    f"{listed(filter(None, names), 60)}: if the header is row {number}, pass "
                    f"--header-row {number}."
                )
    advice = " or ".join(filter(None, ["give the --header-row", grid.advice]))
    find_column(target, [name for name in names if name], f" (if that looks wrong, {advice})")


def _check_one_header(table: pd.DataFrame, target: str) -> None:
    """Files that were joined end to end repeat their header, which would pass for a class."""
    for number, cells in table[table[target].map(tidy) == target].iterrows():
        if all(tidy(cell) in (name, "") for name, cell in cells.items()):
            raise ValueError(f"Row {number} repeats the header: delete it.")


def check_no_totals(table: pd.DataFrame, numbers: NumberFormat) -> None:
    """A row of totals would pass for an unlabeled row, and a most unusual one."""
    for end in range(len(table), max(len(table) - 3, 0), -1):  # footnotes may follow it
        _check_last_row(table.iloc[:end], numbers, table.index[-1])


def _check_last_row(table: pd.DataFrame, numbers: NumberFormat, last_row: int) -> None:
    last = table.iloc[-1].map(tidy)
    first = last[last != ""].index[0]
    named = TOTAL.fullmatch(loosely(last[first])) and (table[first] == last[first]).sum() <= 1
    sums = (_is_sum(table[name], numbers) for name in table if numbers.plain(last[name]))
    if named or (next(sums, False) and all(sums)):
        raise ValueError(
            f"Row {last.name} looks like a row of totals: pass --last-row {last.name - 1} to leave "
            f"it out, or --last-row {last_row} if it is data."
        )


def _is_sum(cells: pd.Series, numbers: NumberFormat) -> bool:
    *above, last = (float(numbers.plain(tidy(cell)) or 0) for cell in cells)
    return bool(np.count_nonzero(above) >= 3 and np.isclose(sum(above), last, rtol=1e-3, atol=0))
