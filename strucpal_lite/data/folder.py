"""The data folder: one checked CSV file per real data set, downloaded from OpenML."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from threading import Thread

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from ..files import write_atomically
from .catalogue import CATALOGUE

DOWNLOAD_SECONDS = 120
SKIP_PARQUET = "OPENML_SKIP_PARQUET"


class DatasetUnavailable(OSError):
    """A data set is not in the data folder and could not be downloaded."""


def data_folder() -> Path:
    """Return ``$STRUCPAL_DATA``, or else this platform's cache folder for the package."""
    return Path(os.environ.get("STRUCPAL_DATA") or user_cache_path("strucpal-lite")).expanduser()


def kept(name: str, fetch: Callable[[], bytes], download: bool, remedy: str) -> Path:
    """Return a file of the data folder. One that is missing is fetched, if that may download."""
    if not (path := data_folder() / name).exists():
        if not download:
            raise DatasetUnavailable(f"There is no {path}. {remedy}")
        try:
            content = fetch()
        except (OSError, HTTPException) as error:
            problem = f"There is no {path}, and it could not be downloaded ({error})."
            raise DatasetUnavailable(f"{problem} {remedy}") from error
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return path


def read_table(name: str, download: bool) -> pd.DataFrame:
    """Return a catalogue entry as a table with the label last, fetching it first if need be."""
    remedy = "Run `strucpal fetch` with a network, or set STRUCPAL_DATA to a folder that holds it."
    path = kept(f"{name}.csv", lambda: _fetch(name), download, remedy)
    try:
        return _checked(name, pd.read_csv(path))
    except ValueError as error:
        raise ValueError(
            f"{path} is not the {name} data set: {error}. Delete it and run `strucpal fetch`."
        ) from None


def _fetch(name: str) -> bytes:
    # The client can hang on a stalled connection, so it runs in a thread that we can abandon.
    table: Future[pd.DataFrame] = Future()

    def download() -> None:
        try:
            table.set_result(_checked(name, _from_openml(CATALOGUE[name].openml_id)))
        except Exception as error:
            table.set_exception(error)

    try:
        with _openml_settings():
            Thread(target=download, daemon=True).start()
            return table.result(DOWNLOAD_SECONDS).to_csv(index=False).encode()
    except Exception as error:
        raise OSError(shorten(f"{type(error).__name__}: {error}", 160).removesuffix(":")) from error


@contextmanager
def _openml_settings() -> Iterator[None]:
    """Have the client fetch the ARFF file into an empty cache, then give the user theirs back.

    It never re-checks a cache, so one bad download would stay for ever. The parquet file, which
    it prefers, has no checksum and can stall for minutes.
    """
    from openml import config  # here, because importing it creates folders

    cache, skip = config.get_config_as_dict()["cachedir"], os.environ.get(SKIP_PARQUET)
    with TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        config.set_root_cache_directory(empty)
        os.environ[SKIP_PARQUET] = "true"
        try:
            yield
        finally:
            config.set_root_cache_directory(cache)
            if skip is None:
                del os.environ[SKIP_PARQUET]
            else:
                os.environ[SKIP_PARQUET] = skip


def _from_openml(openml_id: int) -> pd.DataFrame:
    from openml.datasets import get_dataset

    dataset = get_dataset(openml_id, download_data=True)
    X, y, _, _ = dataset.get_data(target=dataset.default_target_attribute)
    # Nominal columns hold numbers: we want those values, not pandas' category codes.
    return pd.concat([pd.DataFrame(X).astype(object).astype(float), y], axis=1)


def _checked(name: str, table: pd.DataFrame) -> pd.DataFrame:
    source = CATALOGUE[name]
    expected = (sum(source.class_sizes), source.n_features + 1)
    if table.shape != expected:
        raise ValueError(f"its shape is {table.shape}, not {expected}")
    if not np.isfinite(table.iloc[:, :-1].to_numpy(dtype=float)).all():
        raise ValueError("it has missing values")
    sizes = tuple(size for size in table.iloc[:, -1].value_counts().tolist() if size)
    if sizes != source.class_sizes:
        raise ValueError(f"its classes have {sizes} rows, not {source.class_sizes}")
    return table
