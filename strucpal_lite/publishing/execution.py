"""Run the chapters side by side, and keep their outputs until their code or the package changes.

MyST-NB would run them one after another. It still runs whatever is not in the cache by the time
it reads a page, so it is MyST-NB that reports a chapter that fails.
"""

import hashlib
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from strucpal_lite.publishing import chapters

PACKAGE = Path(__file__).parents[1]
MAX_KERNELS = 4  # a chapter may take 1 GB
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
# With the defaults, 60 s and 4 s, a busy machine loses a kernel or, silently, a cell's output.
PATIENCE = 600  # seconds
SHARP_FIGURES = "--InlineBackend.figure_formats=retina"

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", key_cache_on_package)
    app.connect("env-before-read-docs", run_chapters)
    app.connect("source-read", prepare_chapter)


def fingerprint(package: Path) -> str:
    """A hash of every file that can change what a chapter computes."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        name = path.relative_to(package)
        if path.is_file() and not {"__pycache__", "publishing"} & set(name.parts):
            digest.update(name.as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def key_cache_on_package(app: Sphinx, config: Config) -> None:
    """Jupyter's cache looks at a notebook's own code only, and would outlive a package edit."""
    cache = Path(app.outdir).parent / ".jupyter_cache" / f"package-{fingerprint(PACKAGE)}"
    for stale in set(cache.parent.glob("package-*")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)


def run_chapters(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Put the outputs of every chapter that Sphinx is about to read into the cache."""
    if app.config.nb_execution_mode != "cache":
        return
    cache = get_cache(app.config.nb_execution_cache_path)
    paths = [Path(env.doc2path(docname)) for docname in docnames]
    books = {p: with_outputs(app, p) for p in paths if p.suffix == ".ipynb"}
    pending = {path: book for path, book in books.items() if not _has_run(book)}
    if not pending:
        return
    logger.info("Running %d chapter(s)", len(pending))
    run = partial(_run, timeout=app.config.nb_execution_timeout)
    with ThreadPoolExecutor(min(joblib.cpu_count(), MAX_KERNELS)) as pool:
        for path, seconds in zip(pending, pool.map(run, pending.values()), strict=True):
            if seconds is not None:
                logger.info("%s: Executed notebook in %.0f s", path.name, seconds)
                cache.cache_notebook_bundle(
                    CacheBundleIn(pending[path], str(path)), check_validity=False, overwrite=True
                )


def prepare_chapter(app: Sphinx, docname: str, source: list[str]) -> None:
    """Hand MyST-NB the book's form of a chapter, which is the form in the cache."""
    if Path(app.env.doc2path(docname)).suffix == ".ipynb":
        source[0] = nbformat.writes(_for_book(nbformat.reads(source[0], as_version=4)))


def with_outputs(app: Sphinx, path: Path) -> NotebookNode:
    """The book's form of a chapter, with its outputs if it has run without an error."""
    notebook = _for_book(chapters.read(path))
    with suppress(KeyError):
        _, notebook = get_cache(app.config.nb_execution_cache_path).merge_match_into_notebook(
            notebook
        )
    return notebook


def _for_book(notebook: NotebookNode) -> NotebookNode:
    """Tidy first: a chapter saved from JupyterLab holds outputs and names its author's kernel."""
    return chapters.for_book(chapters.tidy(notebook))


def _has_run(notebook: NotebookNode) -> bool:
    return any(cell.get("execution_count") for cell in notebook.cells)


def _run(notebook: NotebookNode, timeout: int) -> float | None:
    """Execute a notebook in place, in an empty folder. Return the seconds, or None if it fails."""
    start = time.perf_counter()
    client = NotebookClient(
        notebook,
        timeout=timeout,
        startup_timeout=PATIENCE,
        iopub_timeout=PATIENCE,
        extra_arguments=[SHARP_FIGURES],
        record_timing=False,  # timings go into cell metadata, which is part of the cache's key
    )
    # A RuntimeError is a dead kernel, as when two that start together pick the same port.
    with TemporaryDirectory() as folder, suppress(CellExecutionError, RuntimeError):
        client.execute(cwd=folder, env=os.environ | ONE_THREAD, transport_encryption="auto")
        return time.perf_counter() - start
    return None
