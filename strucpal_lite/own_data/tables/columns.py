"""What each column is: numbers, dates, categories, free text, or of no use to a learner."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from ...checks import Floats, Ints, check_choice
from ...data.embeddings import embed_texts, mean_words, tfidf
from . import limits
from .corrections import added_columns
from .dates import DATE, read_dates
from .layout import UNNAMED, find_column
from .numerals import MISSING, decimal_mark, read_amounts, settle_decimal_mark
from .options import Options
from .wording import as_texts, column_texts, listed, loosely, quoted, tidy

MAX_CATEGORIES = 30  # per column; the rarest share the last one
MAX_UNITS = 8  # with more, the cells are phrases that start with a number, such as addresses
PHRASE = 2.5  # words
CODE = re.compile(r"(?=.*[\d@])[!-~]+( [!-~]+)?")  # KX 48213, or an e-mail address
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key)$|^id[\W_])|[a-z]I[dD]$")


class Feature(NamedTuple):
    """A column as the learner gets it, and a note for the user."""

    kind: str  # numbers, mixed, dates, categories or text; if left out, unused, typed or labels
    note: str
    values: Floats | None = None  # (rows, features), NaN if missing; None if left out
    categories: int = 0  # if any, the last of the features holds their codes


def _left_out(why: str) -> Feature:
    return Feature("unused", f"left out: {why}")


def read_columns(
    cells: pd.DataFrame,
    target: str,
    options: Options,
    decimal: str | None,
    typed: Collection[str],
    progress: bool,
) -> dict[str, Feature]:
    """The user may overrule what becomes of any column but one of labels, also a `typed` one."""
    check_choice(options.text_model, "text_model", ("tfidf", "sentence"))
    names, labels = list(cells), [target, *added_columns(list(cells), target)]
    kinds = {
        find_column(name, names): kind
        for kind in ("ignore", "as_text", "as_numbers", "free_text")
        for name in as_texts(getattr(options, kind))
    }
    if target in kinds:
        raise ValueError(f"{quoted(target)} is the target: it cannot be ignored or converted.")

    def read(name: str) -> Feature:
        column, kind = cells[name], kinds.get(name)
        if name in labels:
            return Feature("labels", "left out: an earlier prediction")
        if name in typed and kind in (None, "ignore"):
            why = "it seems to have been typed in while labeling; if not, name it after"
            return Feature("typed", f"left out: {why} {options.flag('as_text', 'as_numbers')}")
        if kind == "ignore":
            return _left_out("you asked to ignore it")
        if kind is None and _is_named_as_id(name, column, first=name == names[0]):
            return _left_out("an identifier")
        if kind == "as_text":
            return _categories(column_texts(cells, name).map(tidy), merge=False)
        if kind == "free_text":
            return _free_text(column_texts(cells, name).map(tidy), options, progress)
        if column.dtype != object:
            values = column.to_numpy(float, na_value=np.nan)
            return _numbers(values, pd.Series("", column.index, object), kind is None)
        mark = options.decimal or decimal_mark(column.iloc[:1_000], 20) or decimal
        values, units = read_amounts(column, mark or ".")
        if kind is None and (words := _unless_numbers(column, values, units, options, progress)):
            return words
        if mark is None and settle_decimal_mark(column) == ",":
            values, units = read_amounts(column, ",")
        return _numbers(values, units, kind is None)

    return {name: read(name) for name in names}


def encoded(features: dict[str, Feature], options: Options) -> tuple[Floats, Any, Ints]:
    """Return the `X`, `encoder` and `filled` of a `Table`."""
    # By name, so that their order in the file plays no part.
    ordered = [features[name] for name in sorted(features, key=loosely)]
    used = [(f.values, f.categories) for f in ordered if f.values is not None]
    if not used:
        why = [f"{quoted(name)} is {f.note}" for name, f in features.items() if f.kind != "labels"]
        raise ValueError(
            f"No column is left to learn from ({'; '.join(why[:5])}): add one, or name one "
            f"after {options.flag('free_text', 'as_numbers', 'as_text')}."
        )
    categories = np.concatenate([[0] * (values.shape[1] - 1) + [n] for values, n in used])
    width = np.maximum(categories, 1).sum()
    limits.check_limit(width, limits.FEATURES, "columns after encoding")
    limits.check_limit(width * len(used[0][0]), limits.ENCODED_CELLS, "cells after encoding")
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    median = SimpleImputer(strategy="median", keep_empty_features=True)
    encoder = ColumnTransformer(
        [("text", one_hot, categories.nonzero()[0].tolist())], remainder=median
    )
    filled = np.sum([~np.isnan(values[:, 0]) for values, _ in used], axis=0)
    return np.hstack([values for values, _ in used]), encoder, filled


def _is_named_as_id(name: str, cells: pd.Series, first: bool) -> bool:
    if name == UNNAMED:
        return first  # R and pandas write their row names there
    known = [text for text in as_texts(cells) if text.strip()] if ID_NAME.search(name) else []
    return len(set(known)) > len(known) / 2


def _unless_numbers(
    cells: pd.Series, values: Floats, units: pd.Series, options: Options, progress: bool
) -> Feature | None:
    """Read a column that holds dates or words. None means that it holds numbers."""
    is_number = ~np.isnan(values)
    first = cells.iloc[is_number.argmax()]
    if is_number.any() and not units.any() and (":" in first or not DATE.fullmatch(first)):
        return None
    cells = cells.map(tidy)
    counts = cells[cells != ""].value_counts(sort=False)
    if counts.empty:
        return _left_out("empty")
    known = counts[[text.lower() not in MISSING for text in counts.index]]

    def mostly(fits: Callable[[str], object]) -> bool:
        """Most cells, or most distinct values: one word may fill many cells."""
        fitting = known[[len(text) < 80 and bool(fits(text)) for text in known.index]]
        return len(fitting) > len(known) / 2 or fitting.sum() > known.sum() / 2

    if mostly(DATE.fullmatch):
        parts, doubt = read_dates(cells)
        if parts["date"].count() > known.sum() / 2:
            return _dates(parts, doubt)
    distinct = len(counts) > max(MAX_CATEGORIES, counts.sum() / 2) or counts.max() == 1
    codes = [word for word in units[~is_number].unique() if CODE.fullmatch(word)]
    if distinct and len(codes) > max(1, len(known) / 10) and mostly(CODE.fullmatch):
        remedy = f"{options.flag('free_text')} uses it"
        return _left_out(f"an identifier, such as {quoted(codes[0])}; {remedy}")
    few_units = len(set(units[is_number]) - {""}) <= np.clip(len(known) / 2, 1, MAX_UNITS)
    if few_units and mostly(set(cells[is_number]).__contains__):
        return None
    if len(counts) > 10 and (distinct or mean_words(counts.index) >= PHRASE):
        return _free_text(cells, options, progress)
    return _categories(cells, merge=True)


def _is_serial(values: Floats) -> bool:
    """Whole numbers that count up, or fill their range without a repeat as no measurement does."""
    values = values[~np.isnan(values)]
    if (values != values.round()).any() or len(np.unique(values)) < len(values):
        return False
    if len(values) < 20:
        return len(values) > 2 and bool((np.diff(values) == 1).all())
    # Thirty ages may all differ, but they leave gaps.
    return bool(np.ptp(values) < (1.2 if len(values) < 100 else 2) * len(values))


def _numbers(values: Floats, units: pd.Series, guess: bool) -> Feature:
    """`units` also holds the words that stand in the place of a number."""
    missing = np.isnan(values)
    if missing.all():
        return _left_out("it holds no number" if units.any() else "empty")
    if guess and _is_serial(values):
        return _left_out("an identifier (it numbers the rows)")
    if np.nanmin(values) == np.nanmax(values):  # such as a tick, typed as 1 or left empty
        return _categories(units.where(missing, f"{np.nanmin(values):g}" + units), merge=False)
    note = f"numbers from {np.nanmin(values):g} to {np.nanmax(values):g}"
    if missing.any():
        note += f"; {missing.sum():,} missing, first in row {units.index[missing.argmax()]}"
        note += ", filled with the median"
    if not units.any():
        return Feature("numbers", note, values[:, None])
    if len(words := units[missing & (units != "")]):
        note += f" ({listed(words.unique(), 4)} taken as missing, first in row {words.index[0]})"
    if units[~missing].any():
        note += f"; with {listed(filter(None, units[~missing].unique()))}"
    written = units[~missing | (units != "")].value_counts()
    if written.iloc[1:].sum() < 3:  # one unit, but for a stray cell
        return Feature("mixed", note, values[:, None])
    unit = _categories(units.mask(units == "", "no unit"), merge=False)
    note += "; those are categories too"
    return Feature("mixed", note, np.c_[values, unit.values], unit.categories)


def _dates(parts: pd.DataFrame, remark: str) -> Feature:
    varying, missing = parts.loc[:, parts.nunique() > 1], parts["date"].isna()
    if varying.empty:
        return _left_out("constant")
    note = f"dates or times, as {', '.join(varying)}{remark}"
    if missing.any():
        note += f"; {missing.sum():,} missing, first in row {missing.idxmax()}"
    return Feature("dates", note, varying.to_numpy(float))


def _gist(text: str) -> str:
    """The same for texts that differ only by case, spaces, apostrophe or a closing full stop."""
    if re.fullmatch(r"(?i)([a-z])\1", text):  # genotypes: AA, Aa, aa
        return text
    return loosely(text).removesuffix(".") or text


def _categories(cells: pd.Series, merge: bool) -> Feature:
    spellings = cells.unique()
    keys = {text: _gist(text) if merge else text for text in spellings}
    codes, names = pd.factorize(cells.map(keys).mask(cells == ""), sort=True)
    count = len(names) + ("" in keys)
    if count < 2:
        return _left_out("constant")
    note = f"text, one-hot encoded: {listed(filter(None, spellings), 4)}"
    if count > MAX_CATEGORIES:
        note += f"; all but the {MAX_CATEGORIES - 1} commonest share one category"
    if empty := int((cells == "").sum()):
        note += f"; {empty:,} missing, a category of their own"
    if twice := [key for key, count in Counter(keys.values()).items() if count > 1]:
        note += f"; spellings such as {listed(t for t in keys if keys[t] == twice[0])} count as one"
    values = np.where(cells == "", np.nan, codes)
    return Feature("categories", note, values[:, None], min(count, MAX_CATEGORIES))


def _free_text(cells: pd.Series, options: Options, progress: bool) -> Feature:
    cells = cells.map(lambda text: " ".join(text.split()).removeprefix("'"))  # as `predict` adds
    codes, texts = pd.factorize(cells.mask(cells == ""), sort=True)
    if len(texts) < 2:
        return _left_out("constant")
    embed = tfidf if options.text_model == "tfidf" else embed_texts
    try:
        values = np.where(codes[:, None] < 0, np.nan, embed(list(texts), progress=progress)[codes])
    except ImportError as error:
        raise ValueError(str(error)) from error
    advice = f"if it says little about the label, name it after {options.flag('ignore')}"
    return Feature("text", f"free text, as {values.shape[1]} numbers; {advice}", values)
