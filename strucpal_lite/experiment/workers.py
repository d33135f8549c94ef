"""Running folds on this machine's cores, or on a Dask cluster. Workers never touch the disk."""

import os
import threading
import time
import traceback
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from ..checks import Ints, check_jobs
from .design import Design
from .evaluation import Record, evaluate
from .protocol import Protocol, make_split
from .store import Task

CONNECT_SECONDS = 10


class Job(NamedTuple):
    """All that the folds of one data set need."""

    X: Any
    y: Ints
    designs: Sequence[Design]  # one for all seeds, or one for each
    protocol: Protocol


class Failure(NamedTuple):
    reason: str
    traceback: str


Outcomes = Generator[tuple[Task, Record | Failure], None, None]


def run_task(job: Job, task: Task) -> tuple[Task, Record | Failure]:
    """Run one fold. An error is returned, so that it cannot take the other folds with it."""
    try:
        with one_thread():
            split = make_split(job.X, job.y, job.protocol, task.seed, task.fold)
            return task, evaluate(split, job.designs[task.seed % len(job.designs)], job.protocol)
    except Exception as error:
        return task, _failure(error)


def one_thread() -> Any:
    """Limit BLAS to one thread: folds already fill the cores, and sums keep one order."""
    return _controller().limit(limits=1)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()  # finding the libraries is slow, so once per process


def on_local_cores(jobs: int, return_as: str) -> Parallel:
    """Return workers that hand back each result as it is done, and end with this process."""
    check_jobs(jobs)
    return Parallel(
        jobs,
        backend="loky",
        return_as=return_as,
        batch_size=1,
        max_nbytes=None,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for that itself."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":  # elsewhere the parent's number does not change
        threading.Thread(target=watch, daemon=True).start()


def on_cores(work: Mapping[str, Job], tasks: Sequence[Task], jobs: int) -> Outcomes:
    parallel, waiting = on_local_cores(jobs, "generator_unordered"), set(tasks)
    try:
        with closing(parallel(delayed(run_task)(work[t.dataset], t) for t in tasks)) as outcomes:
            for task, outcome in outcomes:
                waiting.remove(task)
                yield task, outcome
    except BrokenExecutor as error:  # joblib gives up all tasks when it loses one process
        lost = _failure(error)._replace(reason="a worker process died, perhaps for lack of memory")
        yield from ((task, lost) for task in waiting)


def on_cluster(work: Mapping[str, Job], tasks: Sequence[Task], address: str) -> Outcomes:
    """joblib's Dask backend would wait for ever for a fold that kills its workers."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise ValueError('A scheduler needs Dask: install the "dask" extra.') from None

    def on_worker(job: Job, task: Task) -> tuple[Task, Record | Failure]:
        one_thread()  # for good: a worker's threads would otherwise lift each other's limit
        return run_task(job, task)

    with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        # Each job is sent once, as a task, which the scheduler can repeat if a worker dies.
        sent = {name: client.submit(partial(Job, *job), pure=False) for name, job in work.items()}
        futures = {
            client.submit(partial(on_worker, task=t), sent[t.dataset], pure=False): t for t in tasks
        }
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except Exception as error:  # it killed several workers, or the scheduler is gone
                yield futures[future], _failure(error)


def _failure(error: Exception) -> Failure:
    return Failure(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))
