"""The file in which the labeling widget keeps its answers."""

import json
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock

from ...files import write_atomically
from .identity import Identity, id_key

FORMAT_VERSION = 2
LOCK_SECONDS = 5
FIELDS: dict[str, Any] = {"answers": list, "id_column": str | None}
FIELDS |= {"column_hashes": list | None, "undone": list | None}

Answers = dict[int, Any]  # row to label, in the order given; None for a skipped row
Json = dict[str, Any]


class LabelFile:
    """The `answers` for one table, and those for ids `absent` from it. Other keys are kept."""

    def __init__(
        self, path: Path, table: Identity, classes: list[Any], id_column: str | None
    ) -> None:
        if not path.parent.is_dir():
            raise FileNotFoundError(f"There is no folder {path.parent} to keep the labels in.")
        self.path = path.resolve()  # the notebook may change its directory later
        self._table, self._classes = table, classes
        self._take(self._load())
        self.id_column = self._stored.get("id_column") if id_column is None else str(id_column)
        if self.id_column is not None:
            table.ids(self.id_column)  # refuses one that is unfit
        if self.path.exists() and self._stored.get("id_column") != self.id_column:
            self.save(self.answers)  # now, before the table can change

    def takes(self, row: int, label: Any) -> bool:
        """A table's label must neither replace an answer, nor bring back one that was undone."""
        return self.answers.get(row) is None and self._entry(row, label) not in self._undone

    def save(self, new: Answers, **facts: Any) -> bool:
        """Write `new` and return True; or catch up with what another widget has written."""
        with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=LOCK_SECONDS):
            old = self.answers
            if self.path.exists():
                self._take(self._load())
            if self.answers != old:
                return False
            answers = list(self.absent)
            for row, label in new.items():
                kept = {k: v for k, v in self._rows.get(row, {}).items() if k not in ("row", "id")}
                answers.append(kept | self._entry(row, label))
            stored = self._stored | facts | {"format_version": FORMAT_VERSION, "answers": answers}
            if undone := [self._entry(*pair) for pair in old.items() if pair not in new.items()]:
                stored["undone"] = self._undone + undone
            stored["id_column"] = self.id_column
            stored.pop("data_sha256", None)
            hashes = stored.pop("column_hashes", None)  # of the first day: later columns may change
            if not self.id_column:
                stored["column_hashes"] = hashes or self._table.lasting_hashes()
            write_atomically(self.path, f"{json.dumps(stored, indent=1)}\n".encode())
        self._take(stored)
        return True

    def _entry(self, row: int, label: Any) -> Json:
        place = {"id": self._table.ids(self.id_column)[row]} if self.id_column else {"row": row}
        return {**place, "label": label}

    def _load(self) -> Json:
        if not self.path.exists():
            return {"format_version": FORMAT_VERSION, "id_column": None, "answers": []}
        try:
            stored = json.loads(self.path.read_bytes())
        except ValueError as error:
            self._refuse(f"is damaged, or is not a label file ({error})")
        if not isinstance(stored, dict) or "format_version" not in stored:
            self._refuse('is not a label file: it has no "format_version"')
        version = stored["format_version"]
        if type(version) is not int or not 0 < version <= FORMAT_VERSION:
            self._refuse(f"has format version {version!r}: if that is newer, upgrade strucpal-lite")
        if wrong := [key for key, kind in FIELDS.items() if not isinstance(stored.get(key), kind)]:
            self._refuse(f'is damaged: look at its "{wrong[0]}"')
        return stored

    def _take(self, stored: Json) -> None:
        n_rows = len(self._table.data)
        if column := stored.get("id_column"):
            rows = {its_id: row for row, its_id in enumerate(self._table.ids(column))}
        else:
            self._check_same_table(stored)
        entries: dict[int | str, Json] = {}
        field = "id" if column else "row"
        for number, entry in enumerate(stored["answers"], start=1):
            if not isinstance(entry, dict) or not {field, "label"} <= entry.keys():
                self._refuse(f'is damaged: answer {number} needs a "{field}" and a "label"')
            row, where = entry[field], f"answer {number} is for {field} {entry[field]!r}"
            if column:
                row = rows.get(id_key(str(row)), str(row))
            elif type(row) is not int or not 0 <= row < n_rows:
                self._refuse(f"is damaged: {where}, but the rows are 0 to {n_rows - 1}")
            if row in entries:
                self._refuse(f"is damaged: {where}, as an earlier one is")
            if entry["label"] is not None and entry["label"] not in self._classes:
                self._refuse(f"holds the label {entry['label']!r}: add it to classes")
            entries[row] = entry
        self._stored, self._rows, self._undone = stored, entries, stored.get("undone") or []
        self.answers = {row: entries[row]["label"] for row in entries if isinstance(row, int)}
        self.labels = {row: label for row, label in self.answers.items() if label is not None}
        self.absent = [entries[name] for name in entries if isinstance(name, str)]
        self.auditing = stored.get("auditing") is True

    def _check_same_table(self, stored: Json) -> None:
        if "data_sha256" in stored:
            key, same = "data_sha256", stored["data_sha256"] == self._table.whole_hash()
        else:
            key, hashes = "column_hashes", map(str, stored.get("column_hashes") or [])
            same = set(hashes) <= set(self._table.column_hashes.values())
        if not same:
            self._refuse(
                "holds labels for other data, or for these rows in another order. To carry them "
                "over, open it once with the table as it was and an id_column. If these are the "
                f'same rows in the same order, delete its "{key}"'
            )

    def _refuse(self, why: str) -> NoReturn:
        raise ValueError(f"{self.path} {why}. It is left as it is.") from None
