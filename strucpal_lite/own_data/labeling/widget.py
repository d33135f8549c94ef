"""A widget in which you are the one who gives the labels."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets
from numpy.typing import ArrayLike

from ...checks import as_points
from ...explorers.widget import keep_for_reopening
from ...learner import Strategy
from ..audit import Lottery
from ..learning import Learning, finds
from ..predicting import joined, predictions
from ..tables import limits
from ..tables.options import Keywords
from ..tables.reading import Dialect
from ..tables.table import Table, frame_cells, read_table
from ..tables.target import UNLABELED, Target
from ..tables.wording import as_texts, column_texts, counted, listed, loosely, quoted, rows_named
from ..tables.writing import write_output
from . import view
from .file import Answers, LabelFile
from .identity import Identity

ROUND = 10  # labels, in the report of a search


class labeling_widget(anywidget.AnyWidget):
    """Label rows one at a time, with a button and a key for each class. It needs a running kernel.

    The methods do what the buttons do. ``row`` is the position of the row on show, or None.

    Parameters
    ----------
    X : (rows, features), or a DataFrame
        The pool. A DataFrame is read as `suggest` reads it.
    classes : sequence of strings or numbers
    path : path
        A JSON file that gets every answer at once. The same call carries on from it.
    target : str
        The column of labels, if the DataFrame has one. They are taken into the file.
    id_column : str, optional
        A column that names each row, or the index by its name ("index" if it has none). Answers
        then survive any change to the other cells or rows.
    image : function, optional
        From a row's position to its pixels, or to a Pillow image. By default its cells are shown.
    strategy : object with a method ``score(pool)``, optional
        It sees `X` unscaled. The default is that of `recommended`.
    find, random_state, **options
        As in `suggest`.
    """

    _esm = view.SCRIPT
    _css = view.STYLE
    screen = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        X: ArrayLike | pd.DataFrame,
        classes: Iterable[str | int],
        path: str | PathLike[str],
        *,
        target: str = "label",
        id_column: str | None = None,
        find: str | int | None = None,
        image: Callable[[int], ArrayLike] | None = None,
        strategy: Strategy | None = None,
        random_state: int = 0,
        **options: Any,
    ) -> None:
        super().__init__()
        reading, self._classes = Keywords(**options), _checked_classes(classes)
        self._find, self._image = None if find is None else self._known(find), image
        if isinstance(X, pd.DataFrame):
            self._frame, cells = X.copy(), frame_cells(X, Keywords())
            target = next((name for name in cells if loosely(name) == loosely(target)), target)
            self._file = LabelFile(Path(path), Identity(cells, target), self._classes, id_column)
            table = _read_frame(cells, target, self._file, self._classes, reading)
            self._learning = Learning.on(table, random_state, strategy)
            self._notes = replace(table, target=self._target(target)).remarks
            for name, feature in table.features.items():
                if feature.kind in ("unused", "typed", "mixed", "text"):
                    self._notes.append(f"{name}: {feature.note}")
        elif reading.given().keys() - {"balanced", "text_model", "decimal", "thousands"}:
            raise ValueError("To name columns, pass X as a DataFrame.")
        else:
            points, self._notes = as_points(X).copy(), []
            self._file = LabelFile(Path(path), Identity(points, target), self._classes, id_column)
            self._frame = pd.DataFrame(points).add_prefix("column ")
            settings = Lottery(self._frame, "."), reading, random_state, strategy
            self._learning = Learning(points, np.ones(len(points), int), *settings)
            if len(points) == 0:
                raise ValueError("X has no rows.")
        self._name = target
        self._corrections: list[Answers] = []  # the answers as they were before each
        self._height = view.height(self._frame) if image is None else "16em"
        self._item: dict[str, Any] = {}
        self._ask()
        self.on_msg(lambda widget, click, buffers: self._clicked(click))

    @property
    def column(self) -> pd.Series:
        """The labels so far under the DataFrame's own index: ``df["label"] = widget.column``."""
        labels = [self._file.answers.get(row) for row in range(len(self._frame))]
        whole = all(type(label) is int for label in self._classes)
        return pd.Series(labels, self._frame.index, "Int64" if whole else None, self._name)

    @property
    def labels(self) -> pd.Series:
        """The labels so far, indexed by row position, in the order they were given."""
        if not self._frame.index.equals(pd.RangeIndex(len(self._frame))):
            warnings.warn(
                "widget.labels goes by position, which differs from your DataFrame's index. Use it "
                "with .iloc, or assign widget.column.",
                stacklevel=2,
            )
        given = self._file.labels
        return pd.Series(list(given.values()), pd.Index(given, int, name="row"), name="label")

    def predict(self, name: str | None = None) -> pd.DataFrame:
        """Return the whole table under its own index, with your labels and `predict`'s columns."""
        return self._predicted(name or self._name)[0]

    def audit(self, on: bool = True) -> None:
        """Show rows drawn at random, from which `predict` learns its accuracy; or stop that."""
        self._change(self._file.answers, auditing=bool(on))

    def answer(self, label: str | int) -> None:
        """Give the row on show this label."""
        self._record(self.row, self._known(label))

    def skip(self) -> None:
        """Set the row on show aside. It is not asked again."""
        self._record(self.row, None)

    def correct(self, row: int, label: str | int | None) -> None:
        """Change the answer for the row at this position, and no other. None skips the row."""
        if row not in self._file.answers:
            raise ValueError(f"Row {row!r} has no answer to correct.")
        self._record(int(row), None if label is None else self._known(label))

    def undo(self) -> None:
        """Take back the latest label, skip or correction."""
        if not self._file.answers:
            raise ValueError("There is no answer to undo.")
        if self._corrections and len(self._corrections[-1]) == len(self._file.answers):
            self._change(self._corrections[-1])
            self._corrections.pop()
        else:
            self._change(dict(list(self._file.answers.items())[:-1]))

    def _target(self, name: str = "") -> Target:
        y = np.full(len(self._frame), UNLABELED)
        for row, label in self._file.labels.items():
            y[row] = self._classes.index(label)
        skipped = np.isin(np.arange(len(y)), list(self._file.answers)) & (y == UNLABELED)
        return Target(name, as_texts(self._classes), y, [], skipped)

    def _predicted(self, name: str) -> tuple[pd.DataFrame, str]:
        target = self._target(name)
        added, words = predictions(self._learning, target, self._classes, "after pressing Audit")
        frame = self._frame.assign(**{self._name: self.column.array})
        return joined(frame, added.set_axis(frame.index)), words

    def _known(self, label: Any) -> Any:
        if label not in self._classes:
            raise ValueError(f"Unknown label {label!r}: the classes are {self._classes}.")
        return self._classes[self._classes.index(label)]

    def _record(self, row: int | None, label: Any) -> None:
        if row is None:
            raise ValueError("There is no row to answer for.")
        before = self._file.answers
        self._change({**before, row: label})
        if row in before:
            self._corrections.append(before)
            self._show(corrected=row)

    def _change(self, answers: Answers, **facts: Any) -> None:
        saved = self._file.save(answers, **facts)  # before the screen shows it
        self._ask()
        if not saved:
            self._corrections = []
            raise ValueError(
                "Another widget has changed the label file, so that step was not saved. "
                "This one has now caught up."
            )

    def _ask(self, row: int | None = None) -> None:
        """Show this row, or else the learner's choice."""
        self.row: int | None = None  # stays so if the user's strategy or image function fails
        if len(self._file.answers) == len(self._frame):
            self._progress = "" if self._find is None else self._search()
        elif row is None:
            row = self._draw() if self._file.auditing else self._query()
        if row is not None and self._image is not None:
            self._item = view.picture(self._image(row))
        elif row is not None:
            self._item = view.fields(self._frame.iloc[[row]])
        self.row = row
        self._show()

    def _draw(self) -> int:
        target = self._target()
        order, audited, _ = self._learning.audit(target)
        answered = target.answered[order]
        count = counted(max(int(answered.argmin()), answered[: len(audited)].sum()), "row")
        self._progress = f"Auditing: {count} so far, drawn at random. Fifty give about ±13 points."
        return int(order[answered.argmin()])

    def _query(self) -> int:
        target = self._target()
        find = None if self._find is None else self._classes.index(self._find)
        self._progress = self._learning.progress(target) if find is None else self._search()
        return int(self._learning.next_rows(target, 1, find)[0])

    def _search(self) -> str:
        found = np.cumsum([0, *(label == self._find for label in self._file.labels.values())])
        return finds(self._find, list(enumerate(found))[(len(found) - 1) % ROUND :: ROUND])

    def _clicked(self, click: dict[str, Any]) -> None:
        if click["turn"] != self.screen["turn"]:
            return  # meant for a row that is no longer on show
        try:
            if click["action"] == "skip":
                self.skip()
            elif click["action"] == "undo":
                self.undo()
            elif click["action"] == "revisit":
                self._ask(int(click["value"]) if click["value"] else None)
            elif click["action"] == "predict":
                out = self._file.path.with_name(f"{self._file.path.stem}-predicted.csv")
                table, words = self._predicted(self._name)
                dialect = Dialect(decimal=self._learning.options.decimal or ".")
                notes = write_output(table, out, dialect, len(self._file.labels))
                self._show(news=" ".join([f"The predictions are in {out.name}.", words, *notes]))
            elif click["action"] == "audit":
                self.audit(not self._file.auditing)
            else:
                self.answer(self._classes[int(click["action"])])
        except Exception as error:  # Jupyter would hide it, and a full disk must not go unseen
            self._show(news=f"{type(error).__name__}: {error}")

    def _show(self, **news: Any) -> None:
        self.screen = {"turn": self.screen.get("turn", 0) + 1, "html": self._html(True, **news)}

    def _html(self, live: bool, **news: Any) -> str:
        return view.PAGE.render(
            news,
            live=live,
            row=self.row,
            item=self._item,
            height=self._height,
            names=self._frame.index,
            choices=view.choices(self._classes),
            file=self._file,
            notes=[self._progress, *self._notes],
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        still = f"<style>{view.STYLE}</style>{self._html(live=False)}"
        keep_for_reopening(f"{still}<p>Any later answers are in the label file.</p>")
        return data | {"text/plain": "<labeling widget>", "text/html": still}, metadata


def _checked_classes(classes: Iterable[Any]) -> list[Any]:
    names = [c.item() if isinstance(c, np.generic) else c for c in classes]
    storable = all(isinstance(c, str | int | float) and not pd.isna(c) for c in names)
    if isinstance(classes, str) or not storable or not 2 <= len(set(names)) == len(names):
        raise ValueError(f"classes must list two or more strings or numbers, each once: {names}.")
    limits.check_limit(len(names), limits.CLASSES, "classes")
    return names


def _read_frame(
    cells: pd.DataFrame, name: str, file: LabelFile, classes: list[Any], options: Keywords
) -> Table:
    """Read the table, and take its own labels into the file."""
    ids = [column for column in cells if loosely(column) == loosely(file.id_column or "")]
    ignored = [column for column in [*options.ignore, *ids] if column != name]
    given: dict[str, Any] = options.given() | {"classes": classes, "ignore": ignored}
    cells = cells.assign(**{name: column_texts(cells, name)})
    table = read_table(cells, name, verbose=True, style=Keywords, labeled=[*file.labels], **given)
    target = table.target
    known = dict(enumerate(target.classes)) | {target.number(label): label for label in classes}
    held = {row: known.get(target.y[row]) for row in np.flatnonzero(target.answered).tolist()}
    held = {row: label for row, label in held.items() if (row, label) not in file.answers.items()}
    new = {row: label for row, label in held.items() if file.takes(row, label)}
    if unknown := sorted({*new.values()} - {None, *classes}, key=str):
        raise ValueError(
            f"Column {quoted(name)} holds {listed(unknown)}: add that to classes, or name another "
            "column for the labels with target=."
        )
    if new and len(file.answers | new) == len(cells):  # it may well hold predictions
        raise ValueError(f"Every row has a label in {quoted(name)}: empty those still to label.")
    if new and file.save(file.answers | new):
        table.warnings.append(f"Took {counted(len(new), 'answer')} from the table into the file.")
    if other := sorted(held.keys() - new.keys()):
        where = rows_named(cells.index[other])
        table.warnings.append(f"{quoted(name)} differs from the file, which counts, in {where}.")
    return table
