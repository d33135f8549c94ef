"""Which rows of a table to label next."""

import sys
from contextlib import nullcontext, suppress
from typing import Any

import pandas as pd

from ..checks import check_count, check_range
from .audit import UNFAIR
from .learning import Learning, finds
from .tables import limits
from .tables.memo import memo
from .tables.options import with_options
from .tables.table import Source, Table, read_table
from .tables.wording import counted, listed, quoted, tidy


@with_options
def suggest(
    table: Source,
    target: str,
    n: int = 10,
    *,
    audit: bool = False,
    find: Any = None,
    random_state: int = 0,
    verbose: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Return the rows to label next, as a spread batch chosen by `recommended`.

    Parameters
    ----------
    table : path or DataFrame
        A CSV or TSV file, or a workbook. It is never changed.
    target : str
        The column of labels. An empty cell is an unlabeled row.
    n : int
        How many rows. If fewer are unlabeled, all of them are returned.
    audit : bool
        Draw the rows at random instead. Once they are labeled, `predict` knows its accuracy.
    find : a class, optional
        Return the rows that are most likely to be of this class. Until it and another have a
        label, the batch is the usual one.
    random_state : int
        Seeds the learner. An audit's order is fixed.
    verbose : bool
        Whether to say on standard error what was done with each column, and how far you are.

    Returns
    -------
    DataFrame
        A DataFrame's own rows, or a file's cells as text under the row numbers of a spreadsheet.
        The most useful comes first.
    """
    check_range(n, "n", 1, limits.BATCH)
    check_count(random_state, "the seed", 0)
    if audit and find is not None:
        raise ValueError("An audit draws its rows at random: leave out --audit or --find.")
    data = read_table(table, target, verbose, **options)
    name, names, *_ = labels = data.target
    if len(names) < 2 and not audit:
        found = f"only the class {listed(names)}" if names else "no label yet"
        raise ValueError(f"The target {quoted(name)} has {found}: name all classes with --classes.")
    wanted, waiting = None if find is None else labels.number(find), ~labels.answered
    if (left := int(waiting.sum())) == 0:
        raise ValueError(
            f"Every row has a label in {quoted(name)} ({listed(names)}), so there is none to "
            "suggest: a cell counts as unlabeled if it is empty, or named after --unlabeled."
        )
    if left < n:
        data.warnings.append(f"Only {counted(left, 'row')} left to label.")
    if verbose:
        print(data.summary(), file=sys.stderr)

    learning = Learning.on(data, random_state)
    if audit:
        order, _, fair = learning.audit(labels)
        if verbose and not fair:
            print(f"Note: {UNFAIR}", file=sys.stderr)
        batch = order[waiting[order]][:n]
    else:
        if verbose:
            news = learning.progress(labels) if wanted is None else _search(data, wanted)
            print(news, file=sys.stderr)
        batch = learning.next_rows(labels, min(n, left), wanted)
    return data.cells.iloc[batch].map(tidy) if data.path else data.rows.iloc[batch]


def _search(table: Table, wanted: int) -> str:
    """Say how the search goes. No cell tells its round, so the counts are noted elsewhere."""
    target, rounds = table.target, []
    key = f"{target.classes[wanted]} in {target.name}"
    labels, found = int(target.sizes.sum()), int(target.sizes[wanted])
    with memo(table.path) if table.path else nullcontext(table.rows.attrs) as facts:
        with suppress(TypeError, ValueError):  # a damaged memo
            rounds = [[n, k] for n, k in facts.get(key, []) if n < labels and k <= found]
        facts[key] = [*rounds, [labels, found]]
    return finds(target.classes[wanted], facts[key])
