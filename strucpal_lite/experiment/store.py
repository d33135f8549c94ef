"""A run's folder on disk.

    run.json      the format version and the settings; written first
    folds/        one file per finished fold, while the run is unfinished
    scores.npz    all folds, once they are all there

Every file is written atomically, and none needs pickle.
"""

import io
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock, Timeout

from ..files import PARTIAL, write_atomically
from .evaluation import Scores
from .results import Results
from .settings import differences

FORMAT_VERSION = 1
SETTINGS, SCORES, FOLDS, LOCK = "run.json", "scores.npz", "folds", ".lock"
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


def stack(settings: dict[str, Any], finished: Mapping[Task, Scores]) -> dict[str, Scores]:
    """Join the folds' scores into one `Scores` per data set."""
    shape = settings["protocol"]["seeds"], settings["protocol"]["folds"]
    stacked = {}
    for dataset in settings["datasets"]:
        folds = [finished[Task(dataset, *index)] for index in np.ndindex(shape)]
        arrays = (np.array(parts) for parts in zip(*folds, strict=True))
        stacked[dataset] = Scores(*(array.reshape(shape + array.shape[1:]) for array in arrays))
    return stacked


class RunFolder:
    """Reads and writes one run. Files are named by a data set's position, never by its name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings = _read_settings(path)
        self._position = {name: i for i, name in enumerate(self.settings["datasets"])}

    @property
    def is_complete(self) -> bool:
        return (self.path / SCORES).exists()

    def save_fold(self, task: Task, scores: Scores) -> None:
        self._fold_path(task).parent.mkdir(exist_ok=True)
        _save(self._fold_path(task), scores._asdict())

    def finished_folds(self) -> dict[Task, Scores]:
        finished = {}
        for task in tasks_of(self.settings):
            try:
                with np.load(self._fold_path(task)) as file:
                    finished[task] = Scores(*(file[name] for name in Scores._fields))
            except (FileNotFoundError, *UNREADABLE):
                continue  # it will be computed again
        return finished

    def complete(self, finished: Mapping[Task, Scores]) -> None:
        arrays: dict[str, Any] = {}
        for dataset, scores in stack(self.settings, finished).items():
            # Changes from one checkpoint to the next are small, and compress far better.
            steps = np.diff(scores.hits, axis=-1, prepend=0)
            narrow = steps.astype(np.min_scalar_type(-np.abs(steps).max() - 1))
            i = self._position[dataset]
            arrays |= {f"{i}/steps": narrow, f"{i}/sizes": scores.sizes}
            arrays[f"{i}/fallbacks"] = scores.fallbacks
        _save(self.path / SCORES, arrays)
        shutil.rmtree(self.path / FOLDS)

    def results(self) -> Results:
        if not self.is_complete:
            raise ValueError(
                f"The run in {self.path} is unfinished: {len(self.finished_folds())} of "
                f"{len(tasks_of(self.settings))} folds are done. Run the same command to resume it."
            )
        try:
            with np.load(self.path / SCORES) as file:
                scores = {
                    name: Scores(
                        file[f"{i}/steps"].cumsum(axis=-1, dtype=np.intp),
                        file[f"{i}/sizes"],
                        file[f"{i}/fallbacks"],
                    )
                    for name, i in self._position.items()
                }
        except UNREADABLE as error:
            raise ValueError(
                f"{self.path / SCORES} is damaged. Delete it and run the same command again."
            ) from error
        return Results(self.settings, scores)

    def _fold_path(self, task: Task) -> Path:
        return self.path / FOLDS / f"{self._position[task.dataset]}-{task.seed}-{task.fold}.npz"


@contextmanager
def claim(path: Path, settings: dict[str, Any]) -> Iterator[RunFolder]:
    """Lock a folder for a run: a new or empty one, or one that holds this very run."""
    path.mkdir(parents=True, exist_ok=True)
    if not (path / SETTINGS).exists() and any(not p.name.startswith(".") for p in path.iterdir()):
        raise ValueError(f"{path} holds other files. Choose a new or empty folder.")
    lock = FileLock(path / LOCK)  # the system releases it when the process dies
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{path} is in use by another run. Wait, or choose another.") from None
    try:
        if not (path / SETTINGS).exists():
            text = json.dumps({"format_version": FORMAT_VERSION, **settings}, indent=1)
            write_atomically(path / SETTINGS, f"{text}\n".encode())
        folder = RunFolder(path)
        stored = {key: folder.settings.get(key) for key in settings}
        if found := list(differences(stored, settings)):
            raise ValueError(
                f"{path} holds a run with other settings or data: {'; '.join(found[:3])}. "
                "Choose another folder."
            )
        for leftover in path.glob(f".*{PARTIAL}"):
            leftover.unlink()
        yield folder
    finally:
        lock.release()


def _read_settings(path: Path) -> dict[str, Any]:
    if not (path / SETTINGS).is_file():
        raise FileNotFoundError(f"{path} is not a results folder: it has no {SETTINGS}.")
    try:
        settings = json.loads((path / SETTINGS).read_bytes())
        version = settings["format_version"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path / SETTINGS} is damaged, or is not from this package.") from error
    if version != FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {version}, and this strucpal-lite reads version "
            f"{FORMAT_VERSION}. Upgrade strucpal-lite."
        )
    return settings


def _save(path: Path, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    write_atomically(path, buffer.getvalue())
