"""The target column: which cells are labels, and which labels are the same class."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...checks import Ints
from . import limits
from .numerals import MISSING
from .options import Options
from .wording import as_texts, listed, plain, quoted, rows_named, tallied, tidy

UNLABELED = -1
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class Target(NamedTuple):
    name: str
    classes: list[str]
    y: Ints  # positions in `classes`, or UNLABELED
    warnings: list[str]
    skipped: NDArray[np.bool_]  # unlabeled, and not to be asked for
    in_doubt: Collection[str] = ()  # labels that may mean "no label"

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.y[self.y != UNLABELED], minlength=len(self.classes))

    @property
    def answered(self) -> NDArray[np.bool_]:
        return (self.y != UNLABELED) | self.skipped

    def number(self, label: object) -> int:
        """The position of a class that the user names."""
        [text] = as_texts([label])
        for same in tidy, folded:
            if same(text) in (known := list(map(same, self.classes))):
                return known.index(same(text))
        raise ValueError(f"{quoted(text)} is not among the classes, {listed(self.classes)}.")

    @property
    def note(self) -> str:
        note = f"the target: {tallied(self.classes, self.sizes)}"
        if empty := np.count_nonzero(self.y == UNLABELED):
            note += f"; {empty:,} unlabeled"
        return note + (f", {self.skipped.sum():,} of them skipped" if self.skipped.any() else "")


def folded(label: str) -> str:
    """The same for Yes and YES, and for 1 and 1.0. Codes such as 1.10 and 01 keep their zeros."""
    text = " ".join(plain(tidy(label)).casefold().split())
    return re.sub(r"^\+|[.,]0+$", "", text).replace(",", ".") if NUMBER.fullmatch(text) else text


def as_target(cells: pd.Series, options: Options) -> Target:
    """Read the labels. The `classes` need not occur; `unlabeled` and `skip` are no classes."""
    name, named = str(cells.name), as_texts(options.classes)
    # Spellings that --classes lists side by side, such as the genotypes AA and Aa, stay apart.
    listed_as = Counter(map(folded, set(map(tidy, named))))

    def key(text: str) -> str:
        apart = listed_as[folded(text)] > 1 and not NUMBER.fullmatch(folded(text))
        return tidy(text) if apart else folded(text)

    wanted = set(map(key, named))
    skip = set(map(key, as_texts(options.skip)))
    no_class = {"", *skip, *map(key, as_texts(options.unlabeled))}
    counts = Counter(cells)
    spellings = defaultdict(list)
    for text in dict.fromkeys([*(text for text, _ in counts.most_common()), *named]):
        spellings[key(text)].append(text)
    sizes = {
        k: sum(counts[t] for t in texts) for k, texts in spellings.items() if k not in no_class
    }

    warnings, doubts = [], _in_doubt(sizes, len(cells), wanted)
    for word, is_class in doubts.items():
        meaning = f"a class: if it means no label, name it after {options.flag('unlabeled')}"
        if not is_class:
            meaning = f"no label: if it is a class, name it after {options.flag('classes')}"
            del sizes[word]
        text = spellings[word][0]
        row = (cells == text).idxmax()
        warnings.append(f"The label {quoted(text)} (row {row}) counts as {meaning}.")
    if not sizes.keys() <= wanted:
        _check_discrete(name, sizes)
    limits.check_limit(len(sizes), limits.CLASSES, f"classes for {quoted(name)}")
    for k in sizes:
        if len(texts := spellings[k]) > 1:
            warnings.append(f"The labels {listed(texts)} count as one class.")
        if k not in wanted and _seems_mistyped(k, sizes, wanted):
            where = f"a class of its own: {rows_named(cells.index[cells.isin(texts)])}"
            warnings.append(f"Check the spelling of {quoted(texts[0])}, {where}.")

    def spelled(k: str) -> str:
        texts = list(map(tidy, spellings[k]))
        return min(texts, key=len) if NUMBER.fullmatch(k) else texts[0]

    order = sorted(sizes, key=lambda k: (float(k) if NUMBER.fullmatch(k) else np.inf, spelled(k)))
    position = {text: i for i, k in enumerate(order) for text in spellings[k]}
    y = np.array([position.get(text, UNLABELED) for text in cells], dtype=np.intp)
    skipped = cells.isin([text for k in skip for text in spellings[k]]).to_numpy()
    return Target(name, list(map(spelled, order)), y, warnings, skipped, doubts)


def _in_doubt(sizes: dict[str, int], n_rows: int, named: set[str]) -> dict[str, bool]:
    """The labels that may mean "no label", and whether each counts as a class."""
    words = [label for label in sizes if label in MISSING and label not in named]
    others = [label for label in sizes if label not in words]
    coded = bool(others) and all(NUMBER.fullmatch(x) or x in ("true", "false") for x in others)
    # R writes NA for a missing label, and a spreadsheet's error is never a class.
    doubts = {word: not coded and not word.startswith("#") for word in words}
    # scikit-learn writes -1. But -1 and 1, or -1, 0 and 1, are also common classes.
    like_a_mark = not coded or sum(sizes.values()) == n_rows or sizes.get("-1", 0) >= n_rows / 2
    if "-1" in sizes.keys() - named and set(others) != {"-1", "1"} and like_a_mark:
        doubts["-1"] = coded
    return doubts


def _seems_mistyped(label: str, sizes: dict[str, int], named: set[str]) -> bool:
    """It is rare although the classes were named, or resembles one that is named or far larger."""
    larger = {other for other in sizes if sizes[other] >= 5 * sizes[label]}
    alike = re.fullmatch(r"\D{,99}", label) and get_close_matches(label, larger | named, cutoff=0.7)
    return bool((len(named) > 1 and larger) or alike)


def _check_discrete(name: str, sizes: dict[str, int]) -> None:
    values = [float(key) for key in sizes if NUMBER.fullmatch(key) and sizes[key]]
    if len(values) <= len(sizes) / 2:
        return
    if not all(value.is_integer() for value in values):
        n_labels = sum(sizes.values())
        measured = len(values) > n_labels / 2 or (len(values) > 10 and min(sizes.values()) < 3)
    else:
        measured = len(values) > 30 and min(sizes.values()) < 5
    if measured:
        raise ValueError(
            f"The target {quoted(name)} looks continuous, with {len(values):,} different numbers "
            f"from {min(values):g} to {max(values):g}: it must hold classes, so group its values "
            "into a few, or name them all after --classes."
        )
