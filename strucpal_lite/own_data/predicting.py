"""A label for every row: the one that was given, or else the classifier's."""

import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Ints
from .audit import LEAST, UNFAIR, Audit, accuracy_interval
from .learning import Learning, lopsided
from .tables.corrections import ADDED, OLD, respelled
from .tables.layout import distinct_names
from .tables.options import with_options
from .tables.table import Source, Table, read_table
from .tables.target import UNLABELED, Target, folded
from .tables.wording import as_texts, column_texts, counted, listed, quoted, tallied
from .tables.writing import check_out, write_output


@with_options
def predict(
    table: Source,
    target: str,
    *,
    out: str | PathLike[str] | None = None,
    verbose: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Label the rest of a partly labeled table, with the classifier of `recommended`.

    Parameters
    ----------
    table, target, verbose
        As in `suggest`.
    out : path, optional
        A CSV, TSV or xlsx file to write the result to. It replaces only an untouched output.

    Returns
    -------
    DataFrame
        Every row, in order, with four more columns: ``<target>_filled``, ``<target>_source``
        ("given" or "predicted"), ``<target>_probability``, and ``<target>_predicted``, against
        which a later call finds your corrections. A DataFrame keeps its index; a file's
        cells are text, under the row numbers of a spreadsheet. ``attrs["accuracy_interval"]`` is
        the 95% interval ``(low, high)`` of the predictions' accuracy, or None without an audit.
    """
    if out is not None:
        check_out(Path(out), None if isinstance(table, pd.DataFrame) else Path(table))
    data = read_table(table, target, verbose, **options)
    name, _, y, *_ = data.target
    if UNLABELED not in y and "-1" in data.target.in_doubt:
        raise ValueError(
            "Every row has a label, if -1 is one: name it after --unlabeled if it marks the rows "
            "to predict, or else after --classes."
        )
    how = "with suggest --audit"
    added, words = predictions(Learning.on(data), data.target, _as_held(data), how)
    said, continued = name + ADDED[3], name + ADDED[0] in data.cells
    if continued:  # a correction stays one for as long as it differs from the answer it replaced
        own = column_texts(data.cells, name).map(folded).to_numpy()
        corrected = (y != UNLABELED) & (own != [folded(text) for text in as_texts(added[said])])
        rows = data.rows.set_axis(data.cells.columns, axis=1)
        before = rows.reindex(index=data.cells.index, columns=[said])
        added[said] = added[said].astype(object).mask(corrected, before[said].to_numpy())
    result = joined(data.rows, added.set_axis(data.cells.index))

    if out is not None:
        plain = result.reset_index(drop=True) if data.path else result
        labels, parent = int(data.target.sizes.sum()), data.name if continued else ""
        data.warnings.extend(write_output(plain, Path(out), data.dialect, labels, parent))
    data.warnings.extend(lopsided(data.target.sizes, data.options))
    if verbose:
        print(data.summary(), words, sep="\n", file=sys.stderr)
    return result


def _as_held(data: Table) -> list[Any]:
    """Each class as the table itself holds it, so that numbers stay numbers."""
    name, names, *_ = data.target
    both = data.rows.loc[:, data.cells.columns.isin([name, name + ADDED[0]])]
    values = [x for x in pd.unique(both.to_numpy(object).ravel()) if not isinstance(x, str)]
    held = dict(zip(map(folded, as_texts(values)), values, strict=True))
    return [held.get(folded(label), label) for label in names]


def predictions(
    learning: Learning, target: Target, labels: Sequence[Any], how: str
) -> tuple[pd.DataFrame, str]:
    """Return the four columns, and words on how far to trust them. `how` one starts an audit."""
    X, y, given = learning.X, target.y, target.y != UNLABELED
    if len(np.unique(y[given])) < 2:
        raise ValueError(f"To predict {quoted(target.name)}, first label rows of two classes.")
    model, audit = learning.classifier.fit(X[given], y[given]), learning.audit(target)
    probabilities = model.predict_proba(X)
    filled = np.where(given, y, model.classes_[probabilities.argmax(axis=1)])
    named, probability = [labels[c] for c in filled], probabilities.max(axis=1).round(4)
    columns = named, np.where(given, "given", "predicted"), np.where(given, 1.0, probability), named
    added = pd.DataFrame({target.name + end: x for end, x in zip(ADDED, columns, strict=True)})
    interval = added.attrs["accuracy_interval"] = accuracy_interval(model, X, y, audit)
    if given.all():
        return added, "Every row has a label, so none was predicted."
    return added, _in_words(target, filled[~given], audit, interval, how)


def _in_words(
    target: Target, predicted: Ints, audit: Audit, interval: tuple[float, float] | None, how: str
) -> str:
    names, y = target.classes, target.y
    counts = np.bincount(predicted, minlength=len(names))
    totals = f"{counted(len(predicted), 'row')} from {counted(target.sizes.sum(), 'label')}"
    lines = [f"Predicted {totals}: {tallied(names, counts)}."]
    if never := np.compress(counts == 0, names).tolist():
        lines.append(f"No row is predicted to be {listed(never)}: any such row is wrong.")
    sample, whose = y[audit.rows][y[audit.rows] != UNLABELED], "the audit's"
    if interval is not None:
        low, high = interval
        lines.append(f"By the audit, {low:.0%} to {high:.0%} of them are right (95% interval).")
    elif not audit.fair:
        lines.append(UNFAIR)
    elif len(sample) >= LEAST:
        lines.append("Their accuracy is unknown: an audit says nothing of so few rows. Label them.")
    else:
        sample, whose = y[y != UNLABELED], "your"
        lines.append(
            "Their accuracy is unknown, as too few rows were drawn at random. To learn it, label "
            f"50 {how}. If you did, the table has since more than doubled, or its first columns "
            "were rewritten, or the audit is from release 0.1 and the rows must be put back in "
            "their order."
        )
    shares = np.bincount(sample) / len(sample)
    largest = quoted(names[shares.argmax()])
    lines.append(f"Always naming {largest} would get {shares.max():.0%} of {whose} labels right.")
    if gaps := int(np.sum(~target.answered[audit.rows])):
        lines.append(
            f"The audit lacks a label in {counted(gaps, 'row')}, new or passed over, which widens "
            f"its interval. They come first {how}."
        )
    return "\n".join(lines)


def joined(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Return `rows` with the `added` columns in place of earlier ones."""
    filled, _, _, said = added.columns
    names = respelled(distinct_names(list(map(str, rows.columns))), filled.removesuffix(ADDED[0]))
    earlier = np.isin(names, added.columns)
    if filled in names and said in names:
        kept = rows.loc[:, ~earlier]
    else:  # their cells may hold corrections that cannot be told from predictions
        kept = rows.rename(columns={name: f"{name}{OLD}" for name in rows.columns[earlier]})
    result = pd.concat([kept, added.reindex(rows.index)], axis=1)
    result.attrs = added.attrs
    return result
