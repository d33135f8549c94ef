"""How many predictions are right, from rows drawn at random.

Each row holds a lottery ticket: a hash of its own cells in a few columns, the key. An audit labels
the rows in the order of their tickets. That leaves a mark which no sorting removes: the start of
that order is labeled, far beyond chance.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array
from scipy.stats import betabinom, binom, hypergeom
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from ..checks import Floats, Ints
from .tables.dates import DATE
from .tables.numerals import read_amounts
from .tables.target import UNLABELED
from .tables.wording import loosely

# Tickets are fixed for good: others would void the audits in users' tables.
SEED, KEY_COLUMNS = 95, 20
LEAST = 10  # rows
CHANCE = 1e-4  # a start that is labeled by a smaller chance than this is an audit
UNFAIR = (
    "The audit is no longer a fair sample: rows seem to have been deleted for having no label, or "
    "a certain one. Put them back to learn the accuracy."
)


class Audit(NamedTuple):
    order: Ints  # of all rows
    rows: Ints  # the start of it that has been audited, if any; a few may lack a label
    fair: bool = True


class Lottery:
    """`cells` holds no labels. New tickets do not rest on the columns that were `typed` in."""

    def __init__(self, cells: pd.DataFrame, decimal: str, typed: Sequence[str] = ()) -> None:
        self._cells, self._decimal, self._typed = cells, decimal, typed
        self._names = sorted(cells, key=lambda name: cells[name].nunique() < 3)  # ticks say little
        self._earlier: tuple[Sequence[str], int] | None = None  # looked for once
        self._column = cache(lambda name: _hashes(cells[name], decimal))

    def audit(self, answered: NDArray[np.bool_], filled: Ints) -> Audit:
        """Find the audit, under today's key or an earlier one. With none, return a new one."""
        orders, tickets = [(_drawn(self._tickets).argsort(), CHANCE)], self._tickets
        if answered.sum() >= LEAST:
            key, tried = self._earlier = self._earlier or self._likeliest_key(answered)
            earlier = sum(map(self._column, key), tickets * 0)
            orders.append((_drawn(earlier).argsort(), CHANCE / tried))
            orders += [(_order_of_0_1(rows), CHANCE) for rows in (filled > 0, filled >= 0)]
        starts = [_labeled_start(answered[order], chance) for order, chance in orders]
        best = int(np.argmax([evidence for evidence, _ in starts]))
        order, size = orders[best][0], starts[best][1]
        tickets = earlier if best == 1 else tickets
        # Sorting may have swapped an audited row with a copy of it.
        for place in np.flatnonzero(~answered[order[:size]]):
            copies = answered & (tickets == tickets[order[place]])
            for other in size + np.flatnonzero(copies[order[size:]])[:1]:
                order[[place, other]] = order[[other, place]]
        return Audit(order, order[:size], best > 1 or size == 0 or _is_fair(tickets, size))

    @cached_property
    def _tickets(self) -> NDArray[np.uint64]:
        """Today's key is the first columns, as many as it takes to tell the rows apart."""
        tickets = np.zeros(len(self._cells), np.uint64)
        for name in [name for name in self._names if name not in self._typed][:KEY_COLUMNS]:
            if len(np.unique(tickets)) < 0.99 * len(tickets):
                tickets += self._column(name)
        return tickets

    def _likeliest_key(self, answered: NDArray[np.bool_]) -> tuple[Sequence[str], int]:
        """Since the audit, new columns may have come before its key, or two of them into it."""
        keys: list[tuple[str, ...]] = []
        own = list(self._cells)
        # A filter may have changed which columns are ticks, and the last ones may be new too.
        orders = [own, *([n for n in self._names if n not in own[-k:]] for k in range(1, 5))]
        for names in {tuple(order[: KEY_COLUMNS + 2]) for order in [self._names, *orders]}:
            for start, end in combinations(range(len(names) + 1), 2):
                sizes = range(max(end - 2, 1), end + 1) if start == 0 else [end - start]
                keys += [key for size in sizes for key in combinations(names[start:end], size)]
        rows = self._cells[answered]
        hashes = cache(lambda name: _hashes(rows[name], self._decimal))

        def lowness(key: Sequence[str]) -> float:
            """How many standard deviations the answered rows' tickets lie below those of chance."""
            tickets = hash_array(np.unique(sum(map(hashes, key))) + SEED) / 2.0**64
            return float(np.sum(-np.log(tickets) - 1) / np.sqrt(len(tickets)))

        return max(sorted({*keys}), key=lowness, default=()), len({*keys}) or 1


def _hashes(cells: pd.Series, decimal: str) -> NDArray[np.uint64]:
    """Of what a spreadsheet leaves alone: seven digits, a text's letters, no date. 0 if empty."""
    if cells.dtype == object:
        numbers, words = read_amounts(cells, decimal)
        # To a spreadsheet R$1,250 is text, which it keeps whatever its own decimal mark.
        numbers[(words != "").to_numpy()] = read_amounts(cells[words != ""], ".")[0]
    else:
        numbers, words = cells.to_numpy(float, na_value=np.nan), pd.Series("", cells.index)
    codes, texts = pd.factorize(words.where(np.isnan(numbers), ""))
    letters = ("" if DATE.fullmatch(text) else re.sub(r"\W", "", loosely(text)) for text in texts)
    content = np.array([crc32(text.encode()) for text in letters], np.uint64)[codes]
    digits = (numbers + 0.0).view(np.uint64) // 2**29 + 1
    content = np.where(np.isnan(numbers), content, digits)
    name = crc32(ascii(loosely(str(cells.name))).encode())
    return hash_array(hash_array(content) + np.uint64(name)) * (content > 0)


def _drawn(tickets: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Copies of a row get tickets of their own, or they would all be drawn together."""
    copy = pd.Series(tickets).groupby(tickets).cumcount().to_numpy(np.uint64)
    return hash_array(tickets + copy + SEED)


def _is_fair(tickets: NDArray[np.uint64], size: int) -> bool:
    """An audit of the lowest tenth of all possible tickets should hold a tenth of the rows."""
    count = binom(len(tickets), np.sort(_drawn(tickets))[size - 1] / 2.0**64)
    return bool(CHANCE < count.sf(size - 1) < 1 - CHANCE)


def _order_of_0_1(drawn: NDArray[np.bool_]) -> Ints:
    """Release 0.1 drew by position: in the widget all rows, and else those with a value."""
    rows = np.flatnonzero(drawn)[np.argsort(np.random.default_rng(SEED).random(drawn.sum()))]
    return np.r_[rows, np.flatnonzero(~drawn)]


def _labeled_start(answered: NDArray[np.bool_], chance: float) -> tuple[float, int]:
    """The start that chance explains worst: the logarithm of how badly, and its length."""
    lengths = np.flatnonzero(answered) + 1
    counts = np.arange(1, len(lengths) + 1)
    evidence = np.log(chance) - hypergeom.logpmf(counts, len(answered), len(lengths), lengths)
    gaps = lengths - counts  # rows that were added since, or passed over
    evidence[(counts < LEAST) | (gaps > 2 / 3 * lengths * np.mean(~answered))] = 0
    return (evidence.max(), lengths[evidence.argmax()]) if np.any(evidence > 0) else (0, 0)


def accuracy_interval(
    classifier: Any, X: Floats, y: Ints, audit: Audit
) -> tuple[float, float] | None:
    """Return a 95% interval for the accuracy on the unlabeled rows, if the audit gives one."""
    (order, audited, fair), labeled = audit, y != UNLABELED
    if labeled[audited].sum() < LEAST or labeled.all() or not fair:
        return None
    # Each labeled row is predicted by a model that has not seen it.
    wrong, rows = np.zeros(len(y), bool), order[labeled[order]]
    folds = PredefinedSplit(np.arange(len(rows)) % (10 if len(rows) <= 1_000 else 4))
    wrong[rows] = cross_val_predict(classifier, X[rows], y[rows], cv=folds) != y[rows]

    # The sample bounds the errors in all other rows: Clopper and Pearson's interval, for a count.
    m, k, rest = len(audited), int(wrong[audited].sum()), len(y) - len(audited)
    # People skip the hard rows, so one with no label is right at one end and wrong at the other.
    unsure = int(np.sum(~labeled[audited]))
    fewest = betabinom.ppf(0.025, rest, k, m - k + 1) if k > 0 else 0
    most = betabinom.ppf(0.975, rest, k + unsure + 1, m - k - unsure) if k + unsure < m else rest
    # The rows that a learner asked for are the hard ones. Their errors are known, and come off.
    errors = np.array([most + unsure, fewest]) - (wrong.sum() - k)
    low, high = np.clip(1 - errors / np.sum(~labeled), 0, 1)
    # A range that is empty or whole says nothing, as of the last few rows of a table.
    return (float(low), float(high)) if 0 < high - low < 1 else None
