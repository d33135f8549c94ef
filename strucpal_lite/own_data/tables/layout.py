"""From rows of text to named columns, and which of the rows are not data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from .numerals import MISSING, is_amount, read_amounts
from .reading import HEAD, Grid, has_cell
from .wording import counted, listed, loosely, quoted, rows_named, tidy

UNNAMED = "(unnamed)"
NO_TARGET = " If no row has a label yet, add it as an empty column."
TOTAL = re.compile(
    r"(grand|sub)?(totals?|sum|summe|gesamt|totale|totaal|average|mean|итого|всего|[合总總][计計]):?"
)


def find_column(name: str, columns: Sequence[str], advice: str = "") -> str:
    """Return the column called `name`, where need be in another case or with other spaces."""
    if tidy(name) in columns:
        return tidy(name)
    found = [column for column in columns if loosely(column) == loosely(name)]
    if len(found) > 1:
        raise ValueError(f"{quoted(name)} could mean any of {listed(found)}: spell it exactly.")
    if not found:
        raise ValueError(
            f"There is no column {quoted(name)}: the columns are {listed(columns, 60)}.{advice}"
        )
    return found[0]


def distinct_names(header: Sequence[str]) -> list[str]:
    """Name a column that has no name, and number those that repeat one: a, a (2), a (3)."""
    names: dict[str, None] = {}
    seen = Counter[str]()
    for name in map(tidy, header):
        unique = name = name or UNNAMED
        while unique in names:
            seen[name] += 1
            unique = f"{name} ({seen[name] + 1})"
        names[unique] = None
    return list(names)


def as_columns(
    grid: Grid, name: str, target: str, header_row: int | None
) -> tuple[pd.DataFrame, str, list[str]]:
    """Return the cells under the header as it was typed, words for where it is, and any notes."""
    if not grid.rows:
        place = f" from row {header_row} on" if header_row else ""
        raise ValueError(f"{name} is empty{place}.{grid.advice}")
    top = _header_row(grid, target, search=header_row is None)
    header, place = grid.rows[top], f"header in row {top}"
    body = {number: cells for number, cells in grid.rows.items() if number > top}
    if not body:
        raise ValueError(f"There are no rows below the header in row {top}.")
    if above := len(grid.rows) - len(body) - 1:
        place += f" ({counted(above, 'row')} above it left out)"
    longer = [cells for cells in body.values() if len(cells) == len(header) + 1]
    if len({cells[0] for cells in longer}) == len(body) > 2 and any(c[-1].strip() for c in longer):
        header, place = ["", *header], f"{place}, row names before its first column"  # as R writes

    width = len(header)
    uneven = {number: cells for number, cells in body.items() if len(cells) != width}
    whole = [cells for cells in body.values() if len(cells) == width][:HEAD]
    seen = [set(column) - {""} for column in zip(*whole, strict=True)] or [set()] * width
    for number, cells in uneven.items():
        # A short row has either left off its empty cells, or lost one and shifted the others.
        shifted = len(cells) < width and cells[-1] in seen[-1] - seen[len(cells) - 1]
        if shifted or any(map(str.strip, cells[width:])):
            cause = "a separator in an unquoted cell" if len(cells) > width else "a lost cell"
            raise ValueError(
                f"Row {number} has {counted(len(cells), 'cell')} where the header has {width}: "
                f"look for {cause}, or end the table earlier with --last-row."
            )
        body[number] = (cells + [""] * width)[:width]
    short = [number for number, cells in uneven.items() if len(cells) < width]
    table = pd.DataFrame(
        np.array(list(body.values()), object, order="F"), pd.Index(body, name="row"), dtype=object
    )
    # Among tick boxes, a row in which nothing is ticked is an answer too.
    if width > 2 and sum(table[i].iloc[:HEAD].nunique() > 2 for i in table) <= 1:
        others = table.drop(columns=[i for i in table if has_cell([header[i]], target)])
        if (others.nunique() <= 2).all() and (others == "").any().all():
            table = table.reindex(range(top + 1, max(body) + 1), fill_value="")
    used = [i for i, name in enumerate(header) if name.strip() or any(map(str.strip, table[i]))]
    notes = [f"Cells are lacking in {rows_named(short)}: the last count as empty."] if short else []
    return table[used].set_axis([header[i] for i in used], axis=1), place, notes


def _header_row(grid: Grid, target: str, search: bool) -> int:
    """The first row that names the target and is about as full as any. A title is less so."""
    head = dict(islice(grid.rows.items(), HEAD))
    filled = {number: len(set(cells) - {""}) for number, cells in head.items()}
    full = max(2, max(filled.values()) - 1)
    naming = [number for number, cells in head.items() if has_cell(cells, target)]
    fullest = max(naming or head, key=lambda number: min(filled[number], full))
    top = fullest if search else min(head)
    # Below a row as full as itself, the target's name may be just a cell of the data.
    if naming and (top not in naming or any(filled[n] >= filled[top] for n in head if n < top)):
        raise ValueError(
            f"Row {min(head)} has no column {quoted(target)}, only "
            f"{listed(filter(None, head[min(head)]), 60)}: if the header is row {fullest}, pass "
            f"--header-row {fullest}."
        )
    names = [name for name in map(tidy, head[top]) if name]
    below = {cell for number, cells in head.items() if number > top for cell in cells}
    advice = NO_TARGET
    if top not in naming and any(is_amount(name) or name in below for name in names):
        advice = " Those look like data, and a header seems to be missing: add one."
    elif len(names) == 1 and len(head[top]) != 2:
        remedy = f"give the --header-row, --separator or --encoding.{grid.advice}"
        raise ValueError(f"The header, {listed(names)}, is a single column: {remedy}")
    find_column(target, names, advice + grid.advice)
    return top


def rows_without_data(
    table: pd.DataFrame, labels: pd.Series, decimal: str | None, totals: bool
) -> dict[int, str]:
    """Return the rows that only look like data, each with what it is."""
    found = dict.fromkeys(table.index[: _further_headers(table)], "more of the header")
    # Files that were joined end to end repeat their header, which would pass for a class.
    for number, cells in table[table.iloc[:, -1] == table.columns[-1]].iterrows():
        if all(tidy(cell) in (tidy(name), "") for name, cell in cells.items()) and cells.iloc[-1]:
            found[number] = "the header again"
    # A row of totals would pass for an unlabeled row, and a most unusual one.
    for end in range(len(table), max(len(table) - 3, 1), -1) if totals else ():
        if _ends_in_totals(table.iloc[:end], decimal or "."):
            for number, label in labels.iloc[end - 1 :].map(loosely).items():
                if not label or is_amount(label) or TOTAL.fullmatch(label):
                    found[number] = "totals, or a note below them"
    # Whatever it looks like, a row is data if it has a label that other rows have too.
    classes = set(map(loosely, labels.drop(list(found)).unique())) - {""}
    return {
        number: what for number, what in found.items() if loosely(labels[number]) not in classes
    }


def _further_headers(table: pd.DataFrame) -> int:
    """How many rows at the top go on with the header, as a survey's options or units do."""
    head, names = table.iloc[:HEAD].to_numpy(), [tidy(name) for name in table.columns]
    # A question with several options spans columns: its name is repeated, or left out after one.
    spanned = {j for j in range(1, len(names)) if names[j] in ("", names[j - 1])}
    spanned |= {j - 1 for j in spanned}
    for count, row in enumerate(head[:3]):
        words = {j: tidy(cell) for j, cell in enumerate(row) if tidy(cell).lower() not in MISSING}
        options = count == 0 and 0 < len(spanned) == len({words.get(j) for j in spanned} - {None})
        if options:  # those recur below, wherever they were ticked
            words = {j: word for j, word in words.items() if j not in spanned}
        if any(map(is_amount, words.values())):
            break
        below = [[tidy(cell) for cell in head[count + 1 :, j] if cell] for j in words]
        recurs = any(word in cells for word, cells in zip(words.values(), below, strict=True))
        # Rare categories are no evidence. Words above numbers are, and so is one word said thrice.
        units = sum(any(map(is_amount, cells[-3:])) for cells in below) >= 2
        echo = max(Counter(words.values()).values(), default=0) >= 3
        if recurs or not (options or units or echo):
            break
    return count


def _ends_in_totals(table: pd.DataFrame, decimal: str) -> bool:
    last = [tidy(cell) for cell in table.iloc[-1]]
    first = next((j for j, cell in enumerate(last) if cell), 0)
    if TOTAL.fullmatch(loosely(last[first])):
        return (table.iloc[:, first].map(tidy) == last[first]).sum() == 1

    def is_sum(j: int) -> bool:
        *above, total = np.nan_to_num(read_amounts(table.iloc[:, j], decimal)[0])
        return bool(np.count_nonzero(above) >= 3 and np.isclose(sum(above), total, 1e-3, 0))

    numbers = [j for j, cell in enumerate(last) if is_amount(cell)]
    return bool(numbers) and all(map(is_sum, numbers))
