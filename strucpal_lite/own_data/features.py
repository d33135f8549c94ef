"""What each column is: numbers, categories, or of no use for telling rows apart."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from ..checks import Floats
from .layout import UNNAMED
from .numerals import NUMBER_LIKE, NumberFormat, formats_that_read
from .wording import counted, gist, listed, look_alikes, quoted, tidy

MAX_CATEGORIES = 30  # per column; the rarest share the last one
NO_NUMBER = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?"}
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_])|[a-z]I[dD]$")
DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?"  # 2024-01-31, 31.01.24
    r"|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d\d(\d\d)?|[^\W\d]{3,9}\.? \d\d?, \d{4}"  # 31 Jan 2024
    r"|\d\d?:\d\d(:\d\d)?)([ T].*)?"
)


class Feature(NamedTuple):
    """A column as the learner gets it, and a note for the user."""

    note: str
    values: Floats | None = None  # numbers or category codes, NaN if missing; None if left out
    categories: int = 0


def as_feature(name: str, cells: pd.Series, numbers: NumberFormat, kind: str | None) -> Feature:
    """Read a column. `kind` is "text" or "numbers" where the user has said so."""
    cells = cells.map(tidy)
    counts = cells[cells != ""].value_counts(sort=False)
    if counts.empty:
        return Feature("left out: empty")
    if kind == "text":
        return _categories(cells, merge=False)
    if kind == "numbers":
        return _numbers(name, cells, numbers)

    if name == UNNAMED or (ID_NAME.search(name) and len(counts) > counts.sum() / 2):
        return Feature("left out: an identifier")
    known = counts[[text.lower() not in NO_NUMBER for text in counts.index]]
    if _mostly(DATE, known):
        return Feature(f"left out: dates or times, such as {quoted(known.index[0])}")
    if _mostly(NUMBER_LIKE, known):
        feature = _numbers(name, cells, numbers)
        if feature.values is not None and _is_serial(feature.values):
            return Feature("left out: an identifier (it numbers the rows)")
        if feature.values is not None and _is_day_count(name, feature.values):
            return Feature("left out: dates, written as a spreadsheet's day numbers")
        return feature
    if len(counts) == counts.sum() > 1 or len(counts) > max(MAX_CATEGORIES, counts.sum() / 2):
        return Feature(f"left out: an identifier or free text, such as {quoted(counts.index[0])}")
    return _categories(cells, merge=True)


def _mostly(pattern: re.Pattern[str], counts: pd.Series) -> bool:
    """Whether most cells match, or most distinct values: one word may fill many cells."""
    fits = np.array([len(text) < 60 and bool(pattern.fullmatch(text)) for text in counts.index])
    return bool(fits.any() and max(fits.mean(), np.average(fits, weights=counts)) > 0.5)


def _is_serial(values: Floats) -> bool:
    """Whole numbers that count up, or fill their range without a repeat as no measurement does."""
    values = values[~np.isnan(values)]
    if (values % 1).any() or len(np.unique(values)) < len(values):
        return False
    if len(values) < 20:
        return len(values) > 2 and bool((np.diff(values) == 1).all())
    return bool(np.ptp(values) < 2 * len(values))


def _is_day_count(name: str, values: Floats) -> bool:
    """A date that lost its format in a spreadsheet shows as the days since 1900."""
    named = re.search(r"(?i:(^|[\W_])date($|[\W_]))|[a-z]Date$", name)
    return bool(named and np.nanmin(values) > 10_000 and np.nanmax(values) < 80_000)


def _numbers(name: str, cells: pd.Series, numbers: NumberFormat) -> Feature:
    plain = {text: numbers.plain(text) for text in cells.unique() if text.lower() not in NO_NUMBER}
    if stray := [text for text, number in plain.items() if number is None]:
        found = cells[cells.isin(stray)]
        more = f" (and {counted(len(found) - 1, 'more such cell')})" if len(found) > 1 else ""
        formats = " or ".join(f.options for f in formats_that_read(list(plain)))
        remedy = "correct or empty it, or name the column after --as-text or --ignore"
        if list(found.index) == [cells.index[0]]:
            remedy = f"delete that row if it gives units, or else {remedy}"
        raise ValueError(
            f"Column {quoted(name)} holds numbers, but row {found.index[0]} has "
            f"{quoted(found.iloc[0])}{more}: "
            + (f"say how numbers are written, with {formats}." if formats else f"{remedy}.")
        )
    values = np.array([float(plain.get(text) or "nan") for text in cells])
    missing = np.isnan(values)
    if len(np.unique(values[~missing])) < 2:
        if 0 < missing.sum() < len(missing):  # such as a tick, typed as 1 or left empty
            return Feature("left out: constant apart from its missing cells; --as-text uses it")
        return Feature("left out: constant")
    note = f"numbers from {np.nanmin(values):g} to {np.nanmax(values):g}"
    if missing.any():
        note += f"; {missing.sum():,} missing, filled with the median"
    if len(words := cells[missing & (cells != "")]):
        note += f" ({listed(words.unique())} taken as missing, first in row {words.index[0]})"
    return Feature(note, values)


def _categories(cells: pd.Series, merge: bool) -> Feature:
    spellings = cells.unique()
    keys = {text: gist(text) if merge else text for text in spellings}
    codes, names = pd.factorize(cells.map(keys).mask(cells == ""), sort=True)
    count = len(names) + ("" in keys)
    if count < 2:
        return Feature("left out: constant")
    note = f"text, one-hot encoded: {listed(filter(None, spellings), 4)}"
    if count > MAX_CATEGORIES:
        note += f"; all but the {MAX_CATEGORIES - 1} commonest share one category"
    if empty := int((cells == "").sum()):
        note += f"; {empty:,} missing, a category of their own"
    if merge and (alike := look_alikes(spellings)):
        note += f"; spellings such as {listed(alike[0], 3)} count as one"
    values = np.where(cells == "", np.nan, codes)
    return Feature(note, values, min(count, MAX_CATEGORIES))


def encoder_for(features: Sequence[Feature]) -> ColumnTransformer:
    """Return the unfitted step that fills in missing numbers and one-hot encodes text."""
    text = [i for i, feature in enumerate(features) if feature.categories]
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    median = SimpleImputer(strategy="median", keep_empty_features=True)
    return ColumnTransformer([("text", one_hot, text)], remainder=median)
