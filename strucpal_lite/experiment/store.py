"""A run's folder on disk.

    run.json      the format version and the settings; written first
    folds/        one file per finished fold, while the run is unfinished
    scores.npz    all folds, once they are all there

Every file is written atomically, and none needs pickle. Format 1 kept each class's hits where
format 2 keeps confusion counts, the rows asked and the answers.
"""

import io
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock, Timeout

from ..checks import Ints
from ..files import PARTIAL, write_atomically
from .evaluation import NO_ANSWER, Record
from .results import Results

FORMAT_VERSION = 2
SETTINGS, SCORES, FOLDS, LOCK = "run.json", "scores.npz", "folds", ".lock"
STEPS = {"steps": "hits", "confusion-steps": "confusion"}  # stored as changes between checkpoints
UNREADABLE = (BadZipFile, EOFError, KeyError, ValueError)


class Task(NamedTuple):
    dataset: str
    seed: int
    fold: int

    def __str__(self) -> str:
        return f"{self.dataset}, seed {self.seed}, fold {self.fold}"


def tasks_of(settings: dict[str, Any]) -> list[Task]:
    protocol = settings["protocol"]
    return [
        Task(dataset, seed, fold)
        for dataset in settings["datasets"]
        for seed, fold in np.ndindex(protocol["seeds"], protocol["folds"])
    ]


def stack(settings: dict[str, Any], finished: Mapping[Task, Record]) -> dict[str, Record]:
    """Join the folds' records into one per data set."""
    shape = settings["protocol"]["seeds"], settings["protocol"]["folds"]

    def joined(arrays: list[Ints]) -> Ints:
        # A function for the starting rows may choose more on one fold than on another.
        width = max(array.shape[-1] for array in arrays)
        stacked = np.full((len(arrays), *arrays[0].shape[:-1], width), NO_ANSWER)
        for target, array in zip(stacked, arrays, strict=True):
            target[..., width - array.shape[-1] :] = array
        return stacked.reshape(shape + stacked.shape[1:])

    records = {}
    for dataset in settings["datasets"]:
        folds = [finished[Task(dataset, *index)] for index in np.ndindex(shape)]
        records[dataset] = {name: joined([fold[name] for fold in folds]) for name in folds[0]}
    return records


class RunFolder:
    """Reads and writes one run. Files are named by a data set's position, never by its name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = _read_settings(path)
        self._position = {name: i for i, name in enumerate(self.settings["datasets"])}

    @property
    def is_complete(self) -> bool:
        return (self.path / SCORES).exists()

    def save_fold(self, task: Task, record: Record) -> None:
        self._fold_path(task).parent.mkdir(exist_ok=True)
        _save(self._fold_path(task), record)

    def finished_folds(self) -> dict[Task, Record]:
        tasks = tasks_of(self.settings)
        if self.is_complete:
            joined = self._records()
            return {t: {k: v[t.seed, t.fold] for k, v in joined[t.dataset].items()} for t in tasks}
        finished = {}
        for task in tasks:
            # A fold that is missing or damaged will be computed again.
            with suppress(FileNotFoundError, *UNREADABLE), np.load(self._fold_path(task)) as file:
                finished[task] = dict(file)
        return finished

    def complete(self, finished: Mapping[Task, Record]) -> None:
        arrays = {}
        for dataset, record in stack(self.settings, finished).items():
            # Changes from one checkpoint to the next are small, and compress far better.
            record["confusion-steps"] = np.diff(record.pop("confusion"), axis=-1, prepend=0)
            for name, array in record.items():
                narrow = array.astype(np.min_scalar_type(-np.abs(array).max() - 1))
                arrays[f"{self._position[dataset]}/{name}"] = narrow
        _save(self.path / SCORES, arrays)
        shutil.rmtree(self.path / FOLDS, ignore_errors=True)

    def adopt(self, settings: dict[str, Any], checked: Mapping[Task, Record]) -> None:
        """Record new code as the run's own, once it has reproduced every saved fold."""
        if self.is_complete:
            self.complete(checked)
        else:
            for task, record in checked.items():
                self.save_fold(task, record)
        in_order = {name: settings["datasets"][name] for name in self._position}
        _write_settings(self.path, settings | {"datasets": in_order})

    def results(self) -> Results:
        if not self.is_complete:
            raise ValueError(
                f"The run in {self.path} is unfinished: {len(self.finished_folds())} of "
                f"{len(tasks_of(self.settings))} folds are done. Run the same command to resume it."
            )
        return Results(self.settings, self._records())

    def _records(self) -> dict[str, Record]:
        records: list[Record] = [{} for _ in self._position]
        try:
            with np.load(self.path / SCORES) as file:
                for key, array in file.items():
                    i, name = key.split("/")
                    array = array.astype(np.intp)
                    records[int(i)][STEPS.get(name, name)] = (
                        array.cumsum(-1) if name in STEPS else array
                    )
        except (*UNREADABLE, IndexError) as error:
            raise ValueError(
                f"{self.path / SCORES} is damaged. Delete it and run the same command again."
            ) from error
        return dict(zip(self._position, records, strict=True))

    def _fold_path(self, task: Task) -> Path:
        return self.path / FOLDS / f"{self._position[task.dataset]}-{task.seed}-{task.fold}.npz"


@contextmanager
def locked(out: str | PathLike[str] | None) -> Iterator[Path | None]:
    """Reserve a folder for one run, before any work is done: a new or empty one, or a run's."""
    if out is None:
        yield None
        return
    if (path := Path(out)).is_file():
        raise ValueError(f"{path} is a file. Choose a new or empty folder.")
    path.mkdir(parents=True, exist_ok=True)
    if (path / SETTINGS).exists():
        _read_settings(path)
    elif any(not p.name.startswith(".") for p in path.iterdir()):
        raise ValueError(f"{path} holds other files. Choose a new or empty folder.")
    lock = FileLock(path / LOCK)  # the system releases it when the process dies
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{path} is in use by another run. Wait, or choose another.") from None
    try:
        for leftover in path.glob(f".*{PARTIAL}"):
            leftover.unlink()
        yield path
    finally:
        lock.release()


def open_run(path: Path, settings: dict[str, Any]) -> RunFolder:
    """Open the run in a locked folder, or begin one with these settings."""
    if not (path / SETTINGS).exists():
        _write_settings(path, settings)
    return RunFolder(path)


def _write_settings(path: Path, settings: dict[str, Any]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **settings}, indent=1)
    _write(path / SETTINGS, f"{text}\n".encode())


def _read_settings(path: Path) -> dict[str, Any]:
    if not (path / SETTINGS).is_file():
        raise FileNotFoundError(f"{path} is not a results folder: it has no {SETTINGS}.")
    try:
        settings = json.loads((path / SETTINGS).read_bytes())
        version = settings["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path / SETTINGS} is damaged, or is not from this package.") from error
    if version not in (1, FORMAT_VERSION):
        raise ValueError(
            f"{path} has format version {version}, and this strucpal-lite reads up to version "
            f"{FORMAT_VERSION}. Upgrade strucpal-lite."
        )
    return settings


def _save(path: Path, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    _write(path, buffer.getvalue())


def _write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        advice = "Finished folds are kept, and the same command resumes. Could not write"
        raise OSError(error.errno, f"{error.strerror}. {advice}", error.filename) from error
